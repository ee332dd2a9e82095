"""Wolberg's breast cancer cases, learned by NEFCLASS as it was published."""

from ..tables import read_table
from . import FOLDER, Example
from ._learning import class_profiles, trained

DATA = FOLDER / "wisconsin-breast-cancer.csv"

EXAMPLE = Example(
    "Wisconsin, classic",
    "Rules, tuning, then pruning",
    "In Train, press Train and move the slider under Monitor: the sets are tuned, and then pruning shortens the rules.",
    place=("Learn classes", 1),
    build=lambda: trained(read_table(DATA), "nefclass-classic"),
    thumbnail=lambda: class_profiles(DATA.name, 1),
)
