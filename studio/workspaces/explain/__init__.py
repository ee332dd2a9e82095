"""Explain: why the system gives this answer at the probe."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "explain",
    "Explain",
    "help-circle-outline",
    order=11,
    figures=("diagram",),
    group="Design",
    page="explain.md",
)
