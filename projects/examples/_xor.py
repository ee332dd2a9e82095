"""Exclusive or: the smallest problem that no straight line solves."""

import numpy as np

from ...engine.arrays import Floats
from ..tables import Table, table_from_columns


def xor_table() -> Table:
    """Two noisy switches, and a lamp that is on if exactly one of them is."""
    switches = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (15, 1))
    a, b = (switches + np.random.default_rng(0).normal(0, 0.08, switches.shape)).round(2).T
    return table_from_columns(
        "xor", {"a": a, "b": b, "lamp": np.where(switches.sum(axis=1) == 1, "on", "off")}
    )


def rising(place: float, steepness: float) -> Floats:
    """For a thumbnail: a unit's activation."""
    return 0.5 + 0.5 * np.tanh(steepness * (np.linspace(0, 1, 120) - place))
