"""Transfer functions as engineers write them, such as 2(s + 3) / (s (0.5s + 1)^2)."""

import re

import numpy as np

from ..arrays import Floats
from ..errors import UserError, require

MAX_LENGTH, MAX_ORDER, MAX_NESTING = 1000, 16, 30
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|\S")
_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "·": "*", "×": "*", "²": "^2 ", "³": "^3 ", "{": "(", "}": ")", "[": "(", "]": ")"}
)
# The coefficients of a numerator and a denominator, from the highest power down.
Ratio = tuple[Floats, Floats]


def read_transfer_function(text: str) -> Ratio:
    """The denominator starts with 1, and the numerator is padded to its length."""
    try:
        require(len(text) <= MAX_LENGTH, f"it can have at most {MAX_LENGTH:,} characters")
        with np.errstate(all="ignore"):
            top, bottom = _Reader(text).whole()
            require(bottom.any(), "it divides by zero")
            require(
                len(top) <= len(bottom),
                "the numerator has a higher power of s than the denominator, which no real plant has",
            )
            top, bottom = np.pad(top, (len(bottom) - len(top), 0)) / bottom[0], bottom / bottom[0]
        require(np.isfinite([top, bottom]).all(), "its numbers are too large")
        return top, bottom
    except UserError as error:
        raise UserError(f"The transfer function: {error}") from None


def _ratio(top: Floats, bottom: Floats) -> Ratio:
    top, bottom = (np.trim_zeros(part, "f") if part.any() else np.zeros(1) for part in (top, bottom))
    require(max(len(top), len(bottom)) <= MAX_ORDER + 1, f"its order can be at most {MAX_ORDER}")
    return top, bottom


def _product(first: Ratio, second: Ratio) -> Ratio:
    return _ratio(np.convolve(first[0], second[0]), np.convolve(first[1], second[1]))


class _Reader:
    def __init__(self, text: str) -> None:
        # Read as brackets, MATLAB's [1 -2] would quietly come to -1.
        require(
            not re.search(r"\[[-+.\de\s,−]*\]", text, re.IGNORECASE),
            "write powers of s in place of a list of coefficients, like 1/(s^2 + 3s + 2)",
        )
        text = text.lower().translate(_SPELLINGS).replace("**", "^").rpartition("=")[2]
        require(
            not re.search(r"exp|e\s*\^", text), "leave out the exponential, and give its time as the delay"
        )
        require("," not in text, "write decimals with a point, and the whole in s, like 1/(0.5s + 1)")
        # The next token is the last, and the empty one stands for the end.
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        self._depth = 0

    def whole(self) -> Ratio:
        result = self._sum()
        if self._tokens[-1]:
            raise self._unexpected()
        return result

    def _unexpected(self) -> UserError:
        found = f"'{self._tokens[-1]}' is out of place" if self._tokens[-1] else "it ends too early"
        return UserError(f"{found}; write it like 2/(s(0.5s + 1))")

    def _take(self, *tokens: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in tokens else ""

    def _sum(self) -> Ratio:
        top, bottom = self._term()
        while self._tokens[-1] in ("+", "-"):
            more, under = self._term()
            if np.array_equal(bottom, under):
                top, bottom = _ratio(np.polyadd(top, more), bottom)
            else:
                crossed = np.polyadd(np.convolve(top, under), np.convolve(more, bottom))
                top, bottom = _ratio(crossed, np.convolve(bottom, under))
        return top, bottom

    def _term(self) -> Ratio:
        result = self._factors()
        while sign := self._take("*", "/"):
            top, bottom = self._factors()
            result = _product(result, (top, bottom) if sign == "*" else (bottom, top))
        return result

    def _factors(self) -> Ratio:
        """Factors side by side bind before a division, so 1/s(s + 1) has both below the line."""
        sign = -1 if self._take("+", "-") == "-" else 1
        result = self._power()
        while self._tokens[-1] in ("s", "("):
            result = _product(result, self._power())
        return sign * result[0], result[1]

    def _power(self) -> Ratio:
        base = self._atom()
        if not self._take("^"):
            return base
        power = self._take(*map(str, range(MAX_ORDER + 1)))
        require(power, f"a power is a whole number from 0 to {MAX_ORDER}")
        result = np.ones(1), np.ones(1)
        for _ in range(int(power)):
            result = _product(result, base)
        return result

    def _atom(self) -> Ratio:
        if self._take("s"):
            return np.array([1.0, 0.0]), np.ones(1)
        if self._take("("):
            self._depth += 1
            require(self._depth <= MAX_NESTING, f"brackets can nest at most {MAX_NESTING} deep")
            inner = self._sum()
            if not self._take(")"):
                raise self._unexpected()
            self._depth -= 1
            return inner
        if not re.match(r"\.?[0-9]", self._tokens[-1]):
            raise self._unexpected()
        return np.array([float(self._tokens.pop())]), np.ones(1)
