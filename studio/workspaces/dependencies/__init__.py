"""Dependencies: which columns of a table depend on which, and what evidence about some says of the others."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "dependencies",
    "Dependencies",
    "graph-outline",
    order=62,
    group="Explore",
    figures=("dependencies",),
    page="dependencies.md",
)
