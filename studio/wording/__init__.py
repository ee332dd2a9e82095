"""Results in words and rows of text, the same in the window and on the command line."""
