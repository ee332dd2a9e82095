"""What learners of several kinds have in common."""
