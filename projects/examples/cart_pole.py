"""NEFCON learns to balance a pole, starting with no rules."""

import numpy as np

from ...engine.arrays import Floats
from ...engine.control.nefcon import NefconOptions
from ...engine.learning import last
from ..project import Project, View
from ..studies.controlling import (
    episodes_of,
    examination,
    lesson_so_far,
    with_lesson,
    with_session,
    with_source,
)
from . import Example


def build() -> Project:
    project = with_source(with_session(Project(view=View("reinforcement")), nefcon=NefconOptions(episodes=5)))
    lesson = lesson_so_far(list(episodes_of(project)))
    learned = with_lesson(project, last(examination(project, lesson)))
    return with_session(learned, nefcon=NefconOptions())


def thumbnail() -> Floats:
    times = np.linspace(0, 1, 80)
    return np.array([0.5 + 0.5 * np.exp(-3 * times) * np.cos(25 * times), np.clip(0.55 + 9 * times**2, 0, 1)])


EXAMPLE = Example(
    "Cart-pole",
    "Learning to balance by trial",
    "Incremental learning balances at once. To watch slower progress, choose decremental or GARIC, and press Learn.",
    place=("Filter and control", 4),
    build=build,
    thumbnail=thumbnail,
)
