"""The chaotic Mackey-Glass series, forecast six steps ahead by ANFIS."""

import numpy as np

from ..tables import read_table
from . import FOLDER, Example
from ._learning import as_heights, trained

DATA = FOLDER / "mackey-glass.csv"

EXAMPLE = Example(
    "Mackey-Glass",
    "Forecasting a chaotic series",
    "Open the Network tab and click rows to watch the five layers work. Residuals shows the error over time.",
    place=("Learn numbers", 2),
    build=lambda: trained(read_table(DATA)),
    thumbnail=lambda: as_heights(np.loadtxt(DATA, delimiter=",", skiprows=1, usecols=-1, max_rows=240)),
)
