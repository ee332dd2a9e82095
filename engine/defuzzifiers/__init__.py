"""From the sets that rules conclude to one crisp value."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..operators import T_CONORMS, T_NORMS
from ..variables import Output


@dataclass(frozen=True, eq=False)
class Conclusion:
    """One rule's verdict on one output, with its strength in each row."""

    rule: int
    term: int
    negated: bool
    strength: Floats


def aggregate(output: Output, concluded: list[Conclusion], row_count: int, places: Floats) -> Floats:
    """The aggregated set at the given places, with shape (rows, places)."""
    total = np.zeros((row_count, len(places)))
    for conclusion in concluded:
        degree = output.terms[conclusion.term].degree(places)
        implied = T_NORMS[output.implication](
            conclusion.strength[:, None], 1 - degree if conclusion.negated else degree
        )
        total = T_CONORMS[output.aggregation](total, implied)
    return total


def defuzzify(
    output: Output, concluded: list[Conclusion], row_count: int, samples: int | None
) -> tuple[Floats, NDArray[np.uint8]]:
    places = np.linspace(*output.range, samples or 101)
    total = aggregate(output, concluded, row_count, places)
    with np.errstate(invalid="ignore"):
        return total @ places / total.sum(axis=1), np.zeros(row_count, dtype=np.uint8)
