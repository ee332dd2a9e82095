"""Fuzzy graphs: a function as boxes, each of which concludes one term of the output."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..dataset import Dataset
from ..learning import Learner, Step
from ..model import System
from ..options import option
from .hyperbox_parts.goals import Levels
from .hyperbox_parts.training import BoxOptions, plan_line, train_boxes
from .shared_parts.reporting import Reporter, refuse_start


@dataclass(frozen=True)
class Options(BoxOptions):
    terms: int = option(7, "Output terms", "More terms follow the target more closely.", low=2, high=25)


def train(
    data: Dataset, options: Options, seed: int, start: System | None, validation: Dataset | None
) -> Iterator[Step]:
    refuse_start("fuzzy-graph", start)
    report = Reporter(data, validation)
    yield from train_boxes(
        "Fuzzy graph", report, lambda whole, target, _: Levels(whole, target, options.terms), options, seed
    )


def plan(data: Dataset, options: Options, start: System | None) -> str:
    refuse_start("fuzzy-graph", start)
    return plan_line(data, options, options.terms)


LEARNER = Learner(
    name="fuzzy-graph",
    title="Fuzzy graph",
    summary="A coarse map of a function: boxes in the inputs' own units, each with a level of the output.",
    tasks=("numbers",),
    options=Options,
    train=train,
    sizes=({},),
    plan=plan,
)
