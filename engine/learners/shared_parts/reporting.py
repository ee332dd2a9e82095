"""The rows to learn from, and the steps that a learner reports."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...dataset import Dataset
from ...errors import require
from ...learning import Step
from ...model import Model, System
from ...scoring import error
from ..nefclass_parts.axes import sample_rows

# Each step is scored on every row, so a large table gets fewer of them.
FRAMES, FRAMES_IF_LARGE, LARGE = 16, 3, 20_000


def refuse_start(learner: str, start: System | None) -> None:
    require(start is None, f"{learner} builds its own sets and rules: start it from the data alone")


class Reporter:
    def __init__(self, data: Dataset, validation: Dataset | None) -> None:
        self.validation = validation
        self.notes: list[str] = []
        if len(data.targets) > 1 and any(target.categories for target in data.targets):
            self.notes.append(f"Only the first target, '{data.targets[0].name}', is learned.")
            data = replace(data, targets=data.targets[:1])
        self.data = data
        self.frames = FRAMES if len(data) <= LARGE else FRAMES_IF_LARGE
        self._lowest: tuple[float, Model] | None = None

    def sample(self, limit: int, seed: int) -> tuple[Dataset, Floats]:
        """About `limit` rows, and their weights, which average 1. A rare class keeps more than its share."""
        data = self.data
        strata = data.targets[0].values if data.task == "classes" else np.zeros(len(data))
        rows, weights = sample_rows(strata.astype(int), limit, seed)
        if len(rows) < len(data):
            self.notes.append(f"Learned from a random sample of {len(rows):,} of the {len(data):,} rows.")
        return data.take(rows), weights / weights.mean()

    def step(self, system: Model, phase: str, progress: float) -> Step:
        """Stopping hands over the system with the lowest training error so far; the last step, its own."""
        wrong = error(system, self.data)
        if self._lowest is None or wrong <= self._lowest[0] or progress == 1:
            self._lowest = wrong, system
        unseen = None if self.validation is None else error(system, self.validation)
        return Step(system, wrong, unseen, self._lowest[1], phase, progress, tuple(self.notes))
