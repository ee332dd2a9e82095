"""Filters and closed loops as they run."""
