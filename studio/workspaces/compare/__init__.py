"""Compare: two systems side by side, with the difference of their surfaces."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec("compare", "Compare", "compare", order=12, group="Design", page="explain.md")
