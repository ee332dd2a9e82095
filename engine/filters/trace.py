"""The recent past of a run, in memory of a fixed size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .program import MAX_TERMS
from .session import SavedRun, Tally

# The candidates are kept for as many samples as a plot shows at most.
TRACED_SAMPLES = 5000
SAVED_NUMBERS = 100_000
SAVED_CANDIDATES = 1000


@dataclass(frozen=True, eq=False)
class Batch:
    """Some samples of a run."""

    channels: tuple[str, ...]
    names: tuple[str, ...]
    # Shape (samples, channels, names).
    values: Floats
    # Shape (last samples, channels, 2, MAX_TERMS): centres and activations, NaN beyond the population.
    candidates: Floats
    tally: Tally


class _Ring:
    def __init__(self, capacity: int, like: Floats) -> None:
        self._rows = np.empty((capacity, *like.shape[1:]), like.dtype)
        self._added = 0

    def __len__(self) -> int:
        return min(self._added, len(self._rows))

    def add(self, rows: Floats) -> None:
        rows = rows[max(len(rows) - len(self._rows), 0) :]
        self._rows[(self._added + np.arange(len(rows))) % max(len(self._rows), 1)] = rows
        self._added += len(rows)

    def last(self, count: int, skipped: int = 0) -> Floats:
        """Up to `count` rows, before the newest `skipped`."""
        end = self._added - skipped
        return self._rows[np.arange(max(end - count, self._added - len(self)), end) % max(len(self._rows), 1)]


@dataclass(frozen=True, eq=False)
class Stretch:
    """Some samples of one channel: their numbers k, each series, and the candidates of the last few."""

    steps: Floats
    series: dict[str, Floats]
    candidates: Floats


class Trace:
    """Keeps the last `capacity` samples, starting with one batch."""

    def __init__(self, first: Batch, capacity: int) -> None:
        self.channels, self.names, self.tally = first.channels, first.names, first.tally
        self._values = _Ring(capacity, first.values)
        self._candidates = _Ring(min(capacity, TRACED_SAMPLES), first.candidates)
        self.add(first)

    def __len__(self) -> int:
        return len(self._values)

    def add(self, batch: Batch) -> None:
        self._values.add(batch.values)
        self._candidates.add(batch.candidates)
        self.tally = batch.tally

    def last(self, count: int, channel: int = 0, skipped: int = 0) -> Stretch:
        values = self._values.last(count, skipped)[:, channel]
        steps = np.arange(self.tally.samples - len(values), self.tally.samples, dtype=float) - skipped
        series = dict(zip(self.names, np.ascontiguousarray(values.T), strict=True))
        return Stretch(steps, series, self._candidates.last(count, skipped)[:, channel])

    def table(self) -> tuple[list[str], Iterator[list[float]]]:
        """A header, and a row for each sample that is kept."""
        prefixes = [f"{channel} " for channel in self.channels] if len(self.channels) > 1 else [""]
        header = ["k", *(prefix + name for prefix in prefixes for name in self.names)]
        rows = enumerate(self._values.last(len(self)), self.tally.samples - len(self))
        return header, ([step, *values.ravel().tolist()] for step, values in rows)

    def saved(self) -> SavedRun:
        count = SAVED_NUMBERS // (len(self.channels) * len(self.names))
        rows = self._values.last(count).reshape(-1, len(self.names))
        traced = self._candidates.last(min(count, SAVED_CANDIDATES // len(self.channels)))
        pairs = traced.astype(float).round(4).swapaxes(2, 3).reshape(-1, 2 * MAX_TERMS)
        return SavedRun(
            self.channels,
            self.names,
            tuple(map(tuple, np.where(np.isfinite(rows), rows.astype(object), np.array(None)).tolist())),
            tuple(tuple(row[~np.isnan(row)].tolist()) for row in pairs),
            self.tally,
        )

    @classmethod
    def of(cls, saved: SavedRun) -> "Trace":
        values = np.array(saved.rows, dtype=float).reshape(-1, len(saved.channels), len(saved.names))
        pairs = np.full((len(saved.candidates), 2 * MAX_TERMS), np.nan, np.float32)
        for row, numbers in zip(pairs, saved.candidates, strict=True):
            row[: len(numbers)] = numbers
        candidates = pairs.reshape(-1, len(saved.channels), MAX_TERMS, 2).swapaxes(2, 3)
        return cls(Batch(saved.channels, saved.names, values, candidates, saved.tally), len(values))
