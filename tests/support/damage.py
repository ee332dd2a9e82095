"""Seeded damage to a text, for fuzzing the parsers."""

import re

ODD_PIECES = [
    "", "\n", "nan", "inf", "-inf", "1e999", "1e308", "-1e308", "1e-320", "0", "-1", "0.99", "1.2", "9" * 30,
    "(", ")", "(*", "[", "]", "'", ",", ";", ":", "=", ":=", "..", "#", "%", "|", "\0", "é", "٣", "²", "not", "any",
    "none", "NC", "x", "Function x", "Linear", "Constant", "SINGLETONS", "Tsukamoto", "WeightedSum", "COGS",
]  # fmt: skip


def damaged(text, rng):
    """The text with a few of its words or lines lost, repeated or replaced."""
    pieces = text.splitlines(keepends=True) if rng.random() < 0.25 else re.findall(r"[\w.]+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(pieces))
        pieces[place] = rng.choice(["", rng.choice(pieces), rng.choice(ODD_PIECES), pieces[place] * 2])
    return "".join(pieces[: rng.randrange(len(pieces))] if rng.random() < 0.05 else pieces)
