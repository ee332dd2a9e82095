"""A whole clustering of some columns, as the workspace and the command run it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers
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
        """Of every row, with shape (clusters, rows)."""
        clusters, count = self.clusters, len(self.columns[0].values)
        blocks = (slice(first, first + BLOCK_ROWS) for first in range(0, count, BLOCK_ROWS))
        found = np.hstack([clusters.assign(clusters.space.points(self.columns, block)) for block in blocks])
        found[:, self.rows] = clusters.memberships
        return found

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


def analyse(columns: Sequence[Column], options: ClusterOptions, seed: int = 0) -> Iterator[Analysis | None]:
    """None for each count that is surveyed, and then each iteration. The last one is the result."""
    require(columns, "Choose at least one column to cluster")
    space, total = Space.of(columns, options.scale), len(columns[0].values)
    order = np.random.default_rng(seed).permutation(total)
    rows = np.sort(order[:FITTED_ROWS])
    points, few = space.points(columns, rows), space.points(columns, np.sort(order[:SURVEYED_ROWS]))
    notes = [
        f"'{column.name}' does not vary, and plays no part."
        for column in columns
        if not space.has(column.name)
    ]
    if len(rows) < total:
        notes.append(
            f"Fitted to a random sample of {len(rows):,} of the {total:,} rows. Every row gets memberships."
        )
    if gaps := int(np.isnan(points).any(axis=1).sum()):
        notes.append(
            f"In {counted(gaps, 'row')}, a gap is read as the value that the row's clusters suggest."
        )
    if options.fuzzifier is None:
        options = replace(options, fuzzifier=safe_fuzzifier(points))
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
