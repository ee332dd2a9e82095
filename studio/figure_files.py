"""Saving a plot: as a picture, or as its numbers."""

from pathlib import Path

from ..engine.errors import require
from ..projects.files import replacing
from ..projects.tables import write_csv
from ..widgets.figure import Figure

KINDS = {"PNG picture": [".png"], "SVG drawing": [".svg"], "The numbers as CSV": [".csv"]}


def save_figure(figure: Figure, path: Path) -> None:
    suffix = path.suffix.lower()
    require([suffix] in KINDS.values(), f"{path}: a plot saves as .png, .svg or .csv")
    with replacing(path) as temporary:
        if suffix == ".csv":
            with temporary.open("w", encoding="utf-8", newline="") as stream:
                write_csv(stream, *figure.numbers())
        else:
            temporary.write_bytes(figure.png() if suffix == ".png" else figure.svg())
