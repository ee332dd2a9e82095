"""The gear shift: a sport factor that moves an automatic gearbox's shift points."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "gear_shift",
    "Gear shift",
    "sync",
    order=52,
    group="Control",
    figures=("sport-factor", "shift-points"),
    page="gear-shift.md",
)
