"""Expert pooling: whom to trust, and how much, by Cooke's classical method."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "pooling",
    "Expert pooling",
    "account-group-outline",
    order=65,
    group="Explore",
    figures=("calibration", "pooled", "pooled-returns"),
    page="pooling.md",
)
