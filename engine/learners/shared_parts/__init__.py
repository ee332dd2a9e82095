"""What the learners of clusters, of hyperboxes and FuNe have in common."""
