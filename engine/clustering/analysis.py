"""A whole clustering of some columns, as the workspace and the command run it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..dataset import Column
from ..errors import require
from ..learning import last
from ..sentences import counted
from .algorithms import Clusters, distinct_rows, iterate, safe_fuzzifier
from .options import ClusterOptions
from .space import Space
from .validity import Validity, suggested, validity

FITTED_ROWS, SURVEYED_ROWS, BLOCK_ROWS = 10_000, 1500, 50_000
MOST_SURVEYED = 10
SURVEY_ITERATIONS, SURVEY_TOLERANCE = 60, 1e-3
ELLIPSE_POINTS, ELLIPSE_DEVIATIONS = 72, 2.0


@dataclass(frozen=True, eq=False)
class Analysis:
    """The state of a run. `clusters` are fitted to `rows`, which are all rows unless the table is large."""

    columns: tuple[Column, ...]
    rows: Integers
    clusters: Clusters
    # The counts that were tried beforehand, and once it is done, the measures of this result.
    survey: tuple[Validity, ...] = ()
    validity: Validity | None = None
    notes: tuple[str, ...] = ()

    def all_memberships(self) -> Floats:
        """Of every row, with shape (clusters, rows). A row without any value has NaN."""
        clusters, count = self.clusters, len(self.columns[0].values)
        blocks = (slice(first, first + BLOCK_ROWS) for first in range(0, count, BLOCK_ROWS))
        found = np.hstack([clusters.assign(clusters.space.points(self.columns, block)) for block in blocks])
        found[:, self.rows] = clusters.memberships
        return np.where(_has_a_value(self.columns), found, np.nan)

    def column(self, name: str) -> Column:
        """In the fitted rows."""
        return next(column for column in self.columns if column.name == name).take(self.rows)

    def by_separation(self) -> list[str]:
        """The columns that count: numbers and then text, each by how well they tell the clusters apart."""
        clusters = self.clusters
        centres = clusters.centres[:, : len(clusters.space.numeric)]
        between = clusters.shares @ (centres - clusters.shares @ centres) ** 2
        within = clusters.shares @ np.diagonal(clusters.covariances, axis1=1, axis2=2)
        order = np.argsort(-between / within, kind="stable")
        ends = np.cumsum(
            [len(clusters.space.numeric), *(len(c) for c, _ in clusters.space.symbolic.values())]
        )
        spreads = map(np.sum, np.split(clusters.centres.var(axis=0), ends)[1:])
        apart = dict(zip(clusters.space.symbolic, spreads, strict=False))
        return [
            *(clusters.space.numeric[axis] for axis in order),
            *sorted(apart, key=lambda name: -apart[name]),
        ]

    def ellipses(self, x: str, y: str) -> Floats:
        """Each cluster's outline over two numeric columns, in their units, with shape (clusters, 2, points)."""
        space = self.clusters.space
        axes = [space.numeric.index(x), space.numeric.index(y)]
        variances, directions = np.linalg.eigh(self.clusters.covariances[:, axes][:, :, axes])
        angles = np.linspace(0, 2 * np.pi, ELLIPSE_POINTS)
        radii = ELLIPSE_DEVIATIONS * np.sqrt(np.maximum(variances, 0))
        rims = (directions * radii[:, None]) @ np.array([np.cos(angles), np.sin(angles)])
        return (self.clusters.centres[:, axes, None] + rims) * space.units[axes, None] + space.origins[
            axes, None
        ]

    def class_counts(self, classes: Column) -> Integers:
        """How many of the fitted rows of each class each cluster leads in, with shape (clusters, classes)."""
        codes, leading = classes.values[self.rows], self.clusters.memberships.argmax(axis=0)
        counts, known = np.zeros((len(self.clusters), len(classes.categories)), dtype=int), np.isfinite(codes)
        np.add.at(counts, (leading[known], codes[known].astype(int)), 1)
        return counts

    def centres(self) -> dict[str, list[float] | list[str]]:
        """For each column that counts, each cluster's centre in its units, or its leading category."""
        space, centres = self.clusters.space, self.clusters.centres
        first = len(space.numeric)
        found = dict(
            zip(space.numeric, (centres[:, :first] * space.units + space.origins).T.tolist(), strict=True)
        )
        names = {column.name: column.categories for column in self.columns}
        for name, (codes, _) in space.symbolic.items():
            found[name] = [
                names[name][code] for code in codes[centres[:, first : first + len(codes)].argmax(axis=1)]
            ]
            first += len(codes)
        return {name: found[name] for name in names if name in found}


def _has_a_value(columns: Sequence[Column]) -> Booleans:
    return np.any([np.isfinite(column.values) for column in columns], axis=0)


def analyse(columns: Sequence[Column], options: ClusterOptions, seed: int = 0) -> Iterator[Analysis | None]:
    """None for each count that is surveyed, and then each iteration. The last one is the result."""
    require(columns, "Choose at least one column to cluster")
    order = np.random.default_rng(seed).permutation(np.flatnonzero(_has_a_value(columns)))
    require(len(order), "The chosen columns are empty")
    space, total = Space.of(columns, options.scale), len(order)
    rows = np.sort(order[:FITTED_ROWS])
    points, few = space.points(columns, rows), space.points(columns, np.sort(order[:SURVEYED_ROWS]))
    notes = [
        f"'{column.name}' does not vary, and plays no part."
        for column in columns
        if not space.has(column.name)
    ]
    if empty := len(columns[0].values) - total:
        notes.append(f"No cluster takes the {counted(empty, 'row')} with no value in these columns.")
    if len(rows) < total:
        notes.append(
            f"Fitted to a random sample of {len(rows):,} of the {total:,} rows. Every row gets memberships."
        )
    if gaps := int(np.isnan(points).any(axis=1).sum()):
        notes.append(
            f"In {counted(gaps, 'row')}, a gap is read as the value that the row's clusters suggest."
        )
    if options.fuzzifier is None:
        options = replace(options, fuzzifier=safe_fuzzifier(space, points, options))
        if options.fuzzifier != 2 and points.any():
            notes.append(
                f"The fuzzifier is {options.fuzzifier:g}: with these columns, 2 would blur the clusters."
            )

    survey = []
    brief = replace(options, iterations=min(options.iterations, SURVEY_ITERATIONS))
    for count in range(2, min(MOST_SURVEYED, distinct_rows(few), max(math.isqrt(total), 2)) + 1):
        survey.append(validity(last(iterate(space, few, count, brief, seed, SURVEY_TOLERANCE)), few))
        yield None
    count = min(options.clusters or suggested(survey), distinct_rows(points))
    if count < (options.clusters or 2):
        notes.append(
            f"The table has only {counted(count, 'distinct row')}, and so {counted(count, 'cluster')}."
        )

    state = None
    for clusters in iterate(space, points, count, options, seed):
        yield (state := Analysis(tuple(columns), rows, clusters, tuple(survey), notes=tuple(notes)))
    assert state is not None
    measures = validity(state.clusters, points)
    if not state.clusters.converged:
        notes.append(f"The memberships were still changing after {counted(options.iterations, 'iteration')}.")
    if measures.xie_beni > 100:
        notes.append("Some centres nearly coincide. Try fewer clusters, or a lower fuzzifier.")
    yield replace(state, validity=measures, notes=tuple(notes))
