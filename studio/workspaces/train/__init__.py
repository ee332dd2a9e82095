"""Train: from a table to a fuzzy system, with its scores beside plain baselines."""

from ....projects.tables import SUFFIXES
from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "train", "Train", "school-outline", order=20, suffixes=SUFFIXES, figures=("training",), page="training.md"
)
