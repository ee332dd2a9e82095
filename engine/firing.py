"""From inputs to the firing strengths of rules."""

from functools import reduce

import numpy as np

from .arrays import Floats
from .model import Compound, Condition, Rule, System
from .operators import T_CONORMS, T_NORMS, hedged


class Firing:
    """Degrees and strengths for one block of encoded rows, each computed once, when first asked for.

    Inference fills in `outputs` and `activations` as it goes, for the rules that read them.
    """

    def __init__(self, system: System, rows: Floats) -> None:
        self.system = system
        self.missing = ~np.isfinite(rows)
        low, high = np.array([variable.range for variable in system.inputs]).reshape(-1, 2).T
        rows = np.where(self.missing, np.nan, rows)
        self.out_of_range = (rows < low) | (rows > high)
        clamped = np.array([variable.clamp for variable in system.inputs], dtype=bool)
        self.rows = np.asfortranarray(np.where(clamped, np.clip(rows, low, high), rows))
        self.outputs: dict[int, Floats] = {}
        self.activations: dict[int, Floats] = {}
        self._degrees: dict[Condition, Floats] = {}
        self._strengths: dict[int, Floats] = {}

    def degree(self, condition: Condition) -> Floats:
        if condition not in self._degrees:
            term = self.system.variable_of(condition).terms[condition.term]
            match condition.source:
                case "input":
                    degree = term.degree(self.rows[:, condition.variable])
                case "output":
                    degree = term.degree(self.outputs[condition.variable])
                case "activation":
                    degree = self.activations[condition.variable][condition.term]
            self._degrees[condition] = hedged(degree, condition.hedges)
        return self._degrees[condition]

    def strength(self, index: int) -> Floats:
        """The firing strength of a rule, its weight included."""
        if index not in self._strengths:
            rule = self.system.rules[index]
            strength = self._truth(rule.antecedent, rule) if rule.enabled else np.zeros(len(self.rows))
            self._strengths[index] = strength if rule.weight == 1 else rule.weight * strength
        return self._strengths[index]

    def strengths(self) -> Floats:
        """All firing strengths, with shape (rules, rows)."""
        count = len(self.system.rules)
        return np.array([self.strength(index) for index in range(count)]).reshape(count, len(self.rows))

    def _truth(self, part: Condition | Compound, rule: Rule) -> Floats:
        if isinstance(part, Condition):
            return self.degree(part)
        degrees = [self._truth(inner, rule) for inner in part.parts]
        if not degrees:
            return np.ones(len(self.rows))
        match part.connective:
            case "and":
                return reduce(T_NORMS[rule.conjunction or self.system.conjunction], degrees)
            case "or":
                return reduce(T_CONORMS[rule.disjunction or self.system.disjunction], degrees)
            case "not":
                return 1 - degrees[0]
