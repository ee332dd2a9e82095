"""Anderson's irises, learned by FuNe."""

from ..tables import read_table
from . import FOLDER, Example
from ._learning import class_profiles, trained

EXAMPLE = Example(
    "For and against",
    "Weighted rules, by FuNe",
    "Click a flower near a boundary, and read under Why which rules speak for and against each species.",
    place=("Learn classes", 4),
    build=lambda: trained(read_table(FOLDER / "iris.csv"), "fune"),
    thumbnail=lambda: class_profiles("iris.csv", 3),
)
