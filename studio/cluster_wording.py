"""A clustering in words and rows of text, for the workspace and the command."""

import numpy as np

from ..engine.clustering.analysis import Analysis
from ..engine.clustering.options import ClusterOptions
from ..engine.clustering.validity import suggested
from ..engine.dataset import Column
from ..engine.sentences import counted, number


def headline(analysis: Analysis, options: ClusterOptions) -> str:
    return f"{counted(len(analysis.clusters), 'cluster')} by {options.title}"


def suggestion(analysis: Analysis) -> str:
    if len(analysis.survey) < 2:
        return "There are too few distinct rows to compare counts."
    return f"The validity measures suggest {counted(suggested(analysis.survey), 'cluster')}."


def agreement(analysis: Analysis, classes: Column) -> str:
    counts = analysis.class_counts(classes)
    matching, alone = counts.max(axis=1).sum(), counts.sum(axis=0).max()
    return (
        f"{matching:,} of {counts.sum():,} rows have their cluster's most frequent {classes.name}; "
        f"with one cluster, {alone:,} would."
    )


def centre_rows(analysis: Analysis, classes: Column | None) -> list[list[str]]:
    """A header, and for each cluster its share of the rows, its main class and its centre."""
    clusters = analysis.clusters
    sizes = np.bincount(clusters.memberships.argmax(axis=0), minlength=len(clusters))
    columns = [["cluster", *(str(place + 1) for place in range(len(clusters)))]]
    if classes:
        counts = analysis.class_counts(classes)
        mostly = (
            f"{classes.categories[c.argmax()]} ({c.max() / c.sum():.0%})" if c.any() else "" for c in counts
        )
        columns.append([f"main {classes.name}", *mostly])
    columns.append(["rows", *(f"{size:,}" for size in sizes)])
    for name, places in analysis.centres().items():
        columns.append([name, *(place if isinstance(place, str) else number(place) for place in places)])
    return [list(cells) for cells in zip(*columns, strict=True)]
