"""The guided learner's course: rounds of growing, pruning and tuning, from one or more starts."""

from collections.abc import Generator, Iterator

import numpy as np

from ...arrays import Floats, Integers
from ...dataset import Dataset
from ...learning import Step
from .conflicts import settle_conflicts
from .knots import STEPS, Ruler, tune
from .preparation import Preparation
from .rule_base import Examples, RuleBase
from .search import Search
from .sets import Entry, Sets, partition

ROUNDS = 2
TUNING_STEPS_SHOWN = 10


def row_limit(data: Dataset) -> int:
    """How many rows the search reads. Wide tables and many classes make each row dearer."""
    breadth = len(data.inputs) + 2 * len(data.targets[0].categories)
    return int(np.clip(500_000 // breadth, 4_000, 20_000))


def rule_cap(data: Dataset, asked: int | None) -> int:
    return asked or max(12, 2 * len(np.unique(data.targets[0].values)))


class Guide:
    def __init__(self, preparation: Preparation, penalty: float, rule_cap: int) -> None:
        self.preparation, self.penalty, self.rule_cap = preparation, penalty, rule_cap
        self.scaffold, self.examples = preparation.scaffold, preparation.examples
        self.class_count = len(self.scaffold.outputs[0].terms)
        self.rulers = {
            owner: Ruler.of(self.examples.values[owner])
            for owner, axis in enumerate(self.scaffold.axes)
            if not axis.variable.categories
        }

    def run(self, terms: int | None) -> Iterator[Step]:
        base, _ = yield from self._attempt(terms or 2)
        yield self.scaffold.result(settle_conflicts(self.scaffold, base, self.examples))

    def _start(self, terms: int) -> RuleBase:
        def numeric(owner: int) -> list[Entry]:
            values = self.examples.values[owner]
            known = values[~np.isnan(values)]
            places = np.quantile(known if len(known) else [0, 1], np.linspace(0.1, 0.9, terms))
            return partition(owner, self.rulers[owner].spread(places))

        sets = Sets.of(self.preparation.entries(numeric))
        sets.average_gaps(self.examples.values, self.examples.weights, np.flatnonzero(~sets.pinned))
        return settle_conflicts(self.scaffold, RuleBase(sets, tuple(self.scaffold.given)), self.examples)

    def _candidates(self, sets: Sets) -> Integers:
        varying = (owner for owner, axis in enumerate(self.scaffold.axes) if axis.varies)
        return np.array(sorted(index for owner in varying for index in sets.of_variable(owner)), dtype=int)

    def _attempt(self, terms: int) -> Generator[Step, None, tuple[RuleBase, float]]:
        base, examples, cost = self._start(terms), self.examples, 0.0
        for done in range(ROUNDS):
            search = Search(base, examples, self._candidates(base.sets), self.class_count, self.penalty)
            for now in search.grow(self.rule_cap):
                yield self.scaffold.step(now, now, "Growing rules", (done + 0.2) / ROUNDS)
            for now in search.prune():
                yield self.scaffold.step(now, now, "Pruning", (done + 0.5) / ROUNDS)
            base, cost = search.base, search.cost
            for step, (now, loss) in enumerate(tune(base, examples, self.rulers, self.class_count)):
                if loss + self.penalty * now.condition_count < cost:
                    base, cost = now, loss + self.penalty * now.condition_count
                if step and step % (STEPS // TUNING_STEPS_SHOWN) == 0:
                    yield self.scaffold.step(
                        now, base, "Tuning sets", (done + 0.5 + step / STEPS / 2) / ROUNDS
                    )
            base = base.copy()
            base.sets.average_gaps(examples.values, examples.weights, np.flatnonzero(~base.sets.pinned))
        return base, cost
