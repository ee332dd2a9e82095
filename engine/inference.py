"""Inference: a pure function of a system and an array."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from . import formula
from .arrays import Floats
from .defuzzifiers import Conclusion, defuzzify
from .firing import Firing
from .flags import Flag
from .model import Output, System
from .operators import T_CONORMS, hedged
from .shapes import ClassLabel, Formula, Polynomial

BLOCK_ROWS = 8192
TIE_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Inference:
    """Values and flags, both with shape (rows, outputs). A class is its position among the output's terms."""

    values: Floats
    flags: NDArray[np.uint8]


def infer(system: System, rows: Floats) -> Inference:
    """Evaluate encoded rows, with shape (rows, inputs)."""
    values = np.empty((len(rows), len(system.outputs)))
    flags = np.empty(values.shape, dtype=np.uint8)
    for start in range(0, len(rows), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        _, result = trace(system, rows[block])
        values[block], flags[block] = result.values, result.flags
    return Inference(values, flags)


def trace(system: System, rows: Floats) -> tuple[Firing, Inference]:
    """Evaluate one block of rows, and keep the degrees, strengths and activations that led to the result."""
    firing = Firing(system, rows)
    values = np.empty((len(rows), len(system.outputs)))
    flags = np.zeros(values.shape, dtype=np.uint8)
    for index in system.output_order:
        output = system.outputs[index]
        concluded = conclusions(firing, index)
        activations = firing.activations[index] = _activations(firing, output, concluded)
        unknown, silent = np.isnan(activations).any(axis=0), (activations == 0).all(axis=0)
        if output.kind == "classes":
            value, flag = _winner(firing, index, activations)
        elif output.has_area:
            value, flag = defuzzify(output, concluded, len(rows), system.samples)
        else:
            value, flag = _weighted(firing, output, activations), np.zeros(len(rows), dtype=np.uint8)
        flag[silent] |= Flag.NO_RULE.value
        flag[firing.missing.any(axis=1)] |= Flag.MISSING_INPUT.value
        flag[firing.out_of_range.any(axis=1)] |= Flag.OUT_OF_RANGE.value
        if output.kind != "classes":
            value[silent] = np.nan if output.fallback is None else output.fallback
        value[unknown] = np.nan
        values[:, index] = firing.outputs[index] = np.clip(value, *output.range) if output.clamp else value
        flags[:, index] = flag
    return firing, Inference(values, flags)


def conclusions(firing: Firing, output: int) -> list[Conclusion]:
    """What each rule says of one output."""
    return [
        Conclusion(
            index, consequent.term, consequent.negated, hedged(firing.strength(index), consequent.hedges)
        )
        for index, rule in enumerate(firing.system.rules)
        for consequent in rule.consequents
        if consequent.output == output and rule.enabled
    ]


def _activations(firing: Firing, output: Output, concluded: list[Conclusion]) -> Floats:
    """How strongly each term is concluded, with shape (terms, rows)."""
    activations = np.zeros((len(output.terms), len(firing.rows)))
    for conclusion in concluded:
        activations[conclusion.term] = T_CONORMS[output.aggregation](
            activations[conclusion.term], conclusion.strength
        )
    for index, term in enumerate(output.terms):
        if isinstance(term.shape, ClassLabel) and term.shape.scored_by is not None:
            activations[index] = firing.outputs[term.shape.scored_by]
    return activations


def term_value(firing: Firing, output: Output, term: int) -> Floats:
    """What a term of a weighted output stands for in each row."""
    system = firing.system
    match output.terms[term].shape:
        case Polynomial() as polynomial:
            fills = np.array([np.nan if v.fill is None else v.fill for v in system.inputs])
            return polynomial.value(np.where(firing.missing, fills, firing.rows))
        case Formula(text=text):
            scope = {system.outputs[index].name: value for index, value in firing.outputs.items()}
            scope |= {variable.name: firing.rows[:, index] for index, variable in enumerate(system.inputs)}
            return np.broadcast_to(formula.evaluate(text, scope), len(firing.rows))
        case _:
            return np.full(len(firing.rows), output.peaks[term])


def _weighted(firing: Firing, output: Output, activations: Floats) -> Floats:
    total = np.zeros(len(firing.rows))
    with np.errstate(all="ignore"):
        for term, activation in enumerate(activations):
            total += np.where(activation > 0, activation * term_value(firing, output, term), 0)
        return total if output.defuzzifier == "weighted-sum" else total / activations.sum(axis=0)


def _winner(firing: Firing, index: int, degrees: Floats) -> tuple[Floats, NDArray[np.uint8]]:
    """The class with the highest degree.

    Among tied classes the best guess goes to the rule whose conditions hold best on average, then to the
    more frequent class. Uncovered rows often belong to a rare class, so frequency alone would not do.
    """
    output = firing.system.outputs[index]
    flags = np.zeros(len(firing.rows), dtype=np.uint8)
    if not output.terms:
        return np.full(len(firing.rows), np.nan), flags
    leading = degrees >= degrees.max(axis=0) - TIE_TOLERANCE
    tied = leading.sum(axis=0) > 1
    flags[tied & degrees.any(axis=0)] = Flag.TIED.value
    closeness = np.zeros(degrees.shape)
    for rule in firing.system.rules if tied.any() else ():
        for consequent in rule.consequents:
            if consequent.output == index and rule.enabled and rule.conditions:
                mean = reduce(np.add, map(firing.degree, rule.conditions)) / len(rule.conditions)
                closeness[consequent.term] = np.fmax(closeness[consequent.term], mean)
    closeness[~leading] = -1
    leading &= closeness >= closeness.max(axis=0) - TIE_TOLERANCE
    frequencies = np.array(
        [[term.shape.frequency] for term in output.terms if isinstance(term.shape, ClassLabel)]
    )
    return np.where(leading, frequencies, -1).argmax(axis=0).astype(float), flags
