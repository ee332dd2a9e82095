"""Design: sets, rules and surface together, so that a drag visibly moves the result."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "design", "Design", "vector-polyline-edit", order=10, figures=("sets", "surface", "surface-3d")
)
