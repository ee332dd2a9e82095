"""What the plots show of a model, worked out without Qt."""
