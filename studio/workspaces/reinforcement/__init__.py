"""Learning by trial: NEFCON and GARIC on the cart-pole."""

from ..base import WorkspaceSpec

WORKSPACE = WorkspaceSpec(
    "reinforcement",
    "Learn by trial",
    "sync",
    order=51,
    group="Control",
    figures=("survival",),
    page="learning-by-trial.md",
)
