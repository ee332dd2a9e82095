"""The data and the probe point that belong to a project's current system."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..engine.arrays import Floats
from ..engine.dataset import Dataset
from ..engine.errors import UserError
from ..engine.surfaces import typical_row
from ..projects.project import Project


def attached_data(project: Project) -> Dataset | None:
    table = project.attached_table
    with suppress(UserError):
        return table.dataset() if table and table.has_rows else None
    return None


# The medians of a large table are too slow to take again in every frame of a drag.
_typical_row = lru_cache(maxsize=1)(typical_row)


def probe_of(project: Project) -> Floats:
    """Where the user put the probe; at first, the attached data's typical row or the middle of each range."""
    inputs = project.system.inputs if project.system else ()
    if len(project.view.probe) == len(inputs):
        return np.array(project.view.probe, dtype=float)
    return _typical_row(
        tuple(replace(variable, terms=()) for variable in inputs), attached_data(project)
    ).copy()
