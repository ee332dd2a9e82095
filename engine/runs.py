"""A training run: what was asked, what happened and what came of it."""

from dataclasses import dataclass

from .model import System
from .options import Value


@dataclass(frozen=True)
class Run:
    learner: str
    settings: dict[str, Value | None]
    seed: int
    system: System
