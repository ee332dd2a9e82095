"""Why an output deserves a second look."""

from enum import IntFlag


class Flag(IntFlag):
    NO_RULE = 1
    OUT_OF_RANGE = 2
    MISSING_INPUT = 4
    TIED = 8
    NOT_UNIQUE = 16
    FALLBACK = 32
    UNDEFINED = 64


_WORDS = {
    Flag.NO_RULE: "no rule fires",
    Flag.OUT_OF_RANGE: "input out of range",
    Flag.MISSING_INPUT: "input missing",
    Flag.TIED: "classes tied",
    Flag.NOT_UNIQUE: "maximum not unique",
    Flag.FALLBACK: "fallback used",
    Flag.UNDEFINED: "result undefined",
}


def describe(flags: int) -> str:
    return "; ".join(words for flag, words in _WORDS.items() if int(flags) & flag)
