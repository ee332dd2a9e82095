"""Showing and editing rules, and how they infer."""
