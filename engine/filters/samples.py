"""Check samples once, where they enter a filter."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import UserError, require

# Squares of larger samples would overflow.
LARGEST_SAMPLE = 1e100


def as_samples(values: Any) -> Floats:
    """A fresh array of floats, in which None, NaN and infinity are gaps (NaN)."""
    try:
        samples = np.array(values, dtype=float, order="C")
    except (TypeError, ValueError):
        raise UserError("A filter takes numbers, with None or NaN for a gap") from None
    samples[np.isinf(samples)] = np.nan
    require(not (np.abs(samples) > LARGEST_SAMPLE).any(), f"A filter takes samples up to {LARGEST_SAMPLE:g}")
    return samples
