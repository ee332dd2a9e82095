"""The mathematics of fuzzy systems: no Qt, no files."""
