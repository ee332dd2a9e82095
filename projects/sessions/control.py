"""What a project keeps of Control: each system's loop, learning by trial, and the gear shift."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from ...engine.control.driving import Style
from ...engine.control.garic import GaricOptions
from ...engine.control.loop import Loop
from ...engine.control.nefcon import NefconOptions
from ...engine.errors import require
from ...engine.model import System
from . import Session

Method = Literal["nefcon", "garic"]


@dataclass(frozen=True)
class Lesson:
    """What is kept of learning by trial. Survival is counted in steps."""

    # For each episode: its phase, how long it lasted, and how long the controller then lasted in its check.
    phases: tuple[str, ...]
    practice: tuple[int, ...]
    checked: tuple[float, ...]
    # The best controller, as it was learned.
    result: System | None = None
    # From the same unseen starts: the result, the given rules if there were any, and no force at all.
    tested: tuple[int, ...] = ()
    given: tuple[int, ...] = ()
    unaided: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        require(
            0 < len(self.phases) == len(self.practice) == len(self.checked),
            "A lesson needs a phase and two survivals for each episode",
        )


@dataclass(frozen=True)
class ControlSession(Session):
    design_fields = ("fuzzy_error", "given_rules", "learned", "gearbox")

    # By the key of the design that they close around.
    loops: dict[int, Loop] = field(default_factory=dict)
    method: Method = "nefcon"
    nefcon: NefconOptions = field(default_factory=NefconOptions)
    garic: GaricOptions = field(default_factory=GaricOptions)
    # What NEFCON and GARIC start from. None is the one that comes with each.
    fuzzy_error: int | None = None
    given_rules: int | None = None
    # The latest lesson, and the design that it gave.
    lesson: Lesson | None = None
    learned: int | None = None
    gearbox: int | None = None
    style: Style = "changing"

    def without(self, key: int) -> Self:
        loops = {design: loop for design, loop in self.loops.items() if design != key}
        return replace(super().without(key), loops=loops)
