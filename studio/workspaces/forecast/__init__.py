"""Forecast: experts' weighted rules meet a series, in three ways, on one held-out period."""

from ....projects.tables import SUFFIXES
from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "forecast",
    "Forecast",
    "finance",
    order=63,
    group="Explore",
    suffixes=SUFFIXES,
    figures=("returns",),
    page="forecasting.md",
)
