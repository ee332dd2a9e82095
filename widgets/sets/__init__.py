"""Showing and editing a variable's sets."""
