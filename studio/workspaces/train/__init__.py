"""Train: from a table to a fuzzy system, with its scores beside plain baselines."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "train", "Train", "school-outline", order=20, figures=("training",), page="training.md"
)
