"""Clustering: fuzzy groups among a table's rows, and the rules that describe them."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "clustering",
    "Clustering",
    "chart-bubble",
    order=61,
    group="Explore",
    figures=("clusters", "validity", "projections", "projection-loss"),
    page="clustering.md",
)
