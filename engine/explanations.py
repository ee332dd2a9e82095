"""Why a system gave its answer for one row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats
from .encoding import decode
from .flags import Flag, describe
from .inference import trace
from .model import Condition, System
from .sentences import number, sentence


@dataclass(frozen=True)
class FiredRule:
    # The rule's position in the system.
    index: int
    strength: float
    sentence: str


@dataclass(frozen=True)
class Explanation:
    # One entry per output: its value (a class as its label), its flags, and how strongly each term is concluded.
    outputs: tuple[Any, ...]
    flags: tuple[Flag, ...]
    activations: tuple[tuple[float, ...], ...]
    # For each input, the degree of each term.
    degrees: tuple[tuple[float, ...], ...]
    # One firing strength per rule, and the rules that fired, strongest first.
    strengths: tuple[float, ...]
    fired: tuple[FiredRule, ...]
    answers: tuple[str, ...]

    def __str__(self) -> str:
        rules = (f"  {rule.strength:.3f}  {rule.sentence}" for rule in self.fired)
        return "\n".join((*self.answers, *rules))


def explain(system: System, row: Floats) -> Explanation:
    """Explain one encoded row."""
    firing, result = trace(system, row.reshape(1, -1))
    strengths = firing.strengths()[:, 0]
    outputs = tuple(
        value.item() if isinstance(value, np.generic) else value for value in decode(system, result.values)[0]
    )
    flags = tuple(Flag(int(flag)) for flag in result.flags[0])
    return Explanation(
        outputs=outputs,
        flags=flags,
        activations=tuple(tuple(firing.activations[index][:, 0].tolist()) for index in range(len(outputs))),
        degrees=tuple(
            tuple(float(firing.degree(Condition(index, term))[0]) for term in range(len(variable.terms)))
            for index, variable in enumerate(system.inputs)
        ),
        strengths=tuple(strengths.tolist()),
        fired=tuple(
            FiredRule(int(index), float(strengths[index]), sentence(system, system.rules[index]))
            for index in np.argsort(-strengths, kind="stable")
            if strengths[index] > 0
        ),
        answers=tuple(
            _answer(o.name, *found) for o, *found in zip(system.outputs, outputs, flags, strict=True)
        ),
    )


def _answer(name: str, value: Any, flags: Flag) -> str:
    shown = number(value, 6) if isinstance(value, float) else value or "missing"
    return f"{name} is {shown}" + (f" ({describe(flags)})" if flags else "")
