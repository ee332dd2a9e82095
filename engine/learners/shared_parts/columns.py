"""From columns to the variables of a system, and to plain coordinates."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...dataset import Column, Dataset
from ...model import Output, Term, Variable
from ...shapes import ClassLabel
from ..anfis_parts.scaling import Axis

# Of a text column's categories, this many are told apart. The rarer ones count as one.
MAX_CATEGORIES = 24


def input_variable(column: Column, terms: tuple[Term, ...] = ()) -> Variable:
    if column.categories:
        return Variable(column.name, terms=terms, categories=column.categories)
    return Variable(column.name, Axis.of(column).range, terms)


def class_output(target: Column, scored: bool = False) -> Output:
    """If `scored`, each class takes its degree from an output of its own; those follow this one."""
    shares = np.bincount(target.values.astype(int), minlength=len(target.categories)) / len(target.values)
    terms = tuple(
        Term(name, ClassLabel(float(shares[code]), 1 + code if scored else None))
        for code, name in enumerate(target.categories)
    )
    return Output(target.name, (0, max(len(terms) - 1, 1)), terms, kind="classes")


def varies(column: Column) -> bool:
    return Axis.of(column).distinct > 1


def known(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def frequent_categories(column: Column) -> Integers:
    """The codes that occur, the most frequent first."""
    counts = np.bincount(known(column.values).astype(int))
    return np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MAX_CATEGORIES)]


def resolution(values: Floats) -> float:
    """The smallest step between a column's values: 1 for counts, and next to nothing for measurements."""
    steps = np.diff(np.unique(known(values)))
    return float(steps.min()) if len(steps) else 0.0


@dataclass(frozen=True, eq=False)
class Coordinates:
    """A column as numbers without gaps: itself, or for text a 0 or 1 for each frequent category."""

    # What stands in a gap: the median, or the most frequent category.
    fill: float
    categories: Integers | None

    @classmethod
    def of(cls, column: Column) -> "Coordinates":
        if not column.categories:
            return cls(float(np.median(known(column.values))), None)
        codes = frequent_categories(column)
        return cls(float(codes[0]), codes[:1] if len(codes) == 2 else codes)

    def read(self, values: Floats) -> Floats:
        """With shape (coordinates, rows)."""
        filled = np.where(np.isfinite(values), values, self.fill)
        return filled[None] if self.categories is None else (filled == self.categories[:, None]).astype(float)


_SIZES = ("very small", "small", "fairly small", "medium", "fairly large", "large", "very large")
_CHOSEN_SIZES = {
    2: (1, 5),
    3: (1, 3, 5),
    4: (0, 1, 5, 6),
    5: (0, 1, 3, 5, 6),
    6: (0, 1, 2, 4, 5, 6),
    7: range(7),
}


def size_names(count: int) -> list[str]:
    """Names for terms in the order of their positions."""
    if count in _CHOSEN_SIZES:
        return [_SIZES[place] for place in _CHOSEN_SIZES[count]]
    return [f"level {number}" for number in range(1, count + 1)]


def output_names(data: Dataset) -> list[str]:
    """Of the outputs that rules conclude: the targets, or a score for each class."""
    if data.task == "numbers":
        return [target.name for target in data.targets]
    taken, names = {column.name for column in data.inputs + data.targets}, []
    for label in data.targets[0].categories:
        name = f"{label} score"
        while name in taken:
            name += "'"
        names.append(name)
    return names
