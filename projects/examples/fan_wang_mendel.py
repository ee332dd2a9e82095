"""An operator's habits as Mamdani rules, read off the log by Wang and Mendel's method."""

import numpy as np

from . import Example
from ._fan import fan_curves, fan_table
from ._learning import trained

EXAMPLE = Example(
    "Fan log",
    "Rules by Wang-Mendel",
    "Read the rules in Design. The sets are evenly spaced: drag one and watch the error, or let NEFPROX tune them "
    "in Train.",
    place=("Learn numbers", 4),
    build=lambda: trained(fan_table(), "wang-mendel", terms=3, output_terms=5),
    thumbnail=lambda: np.round(4 * fan_curves()) / 4,
)
