"""From a table and the user's choices to a dependency network."""

import hashlib
import json
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from ..engine.dataset import Column
from ..engine.errors import require
from ..engine.graphical.learning import Progress, learn
from .sessions.dependencies import DependenciesSession
from .tables import ColumnSummary, Table

# A table's notes on its target and its folds, neither of which a network has.
_ABOUT_TRAINING = (
    "The target is ",
    "Left out of training",
    "The rows follow ",
    "The rows are sorted ",
    "The times in ",
)


def usable_columns(table: Table, session: DependenciesSession) -> list[ColumnSummary]:
    """The columns that can take part, in the session's order."""
    places = {name: place for place, name in enumerate(session.order)}
    usable = (column for column in table.columns if column.role != "ignored")
    return sorted(usable, key=lambda column: places.get(column.name, len(places)))


def holds_numbers(table: Table, column: ColumnSummary) -> bool:
    """Whether a column is read as numbers. The last is read like any other, though a learner may see classes."""
    if column.role == "target" and not table.chosen_task:
        return table.grid.by_name[column.name].kind == "numbers"
    return not column.categories


def learning(table: Table, session: DependenciesSession) -> Iterator[Progress]:
    require(table.has_rows, f"{table.name}: {table.problem}")
    columns, names = [], [column.name for column in usable_columns(table, session)]
    coded = [name for name in names if name in session.categories]
    if coded and table.chosen_task:
        # The task belongs to the present target, which must not pass to another column.
        coded += [target.name for target in table.targets if table.chosen_task == "classes"]
        table = table.with_task(None)
    for name in coded:
        table = table.with_role(name, "category")
    table = table.without_lags() if table.lags else table
    summaries = {column.name: column for column in table.columns}
    for place, name in enumerate(names):
        if name not in session.ignored:
            summary, cells = summaries[name], table.grid.by_name[name]
            require(
                not summary.problem, summary.problem.replace("learn classes", "make the column a category")
            )
            categories = () if holds_numbers(table, summary) else summary.categories
            columns.append(Column(name, cells.codes(categories) if categories else cells.numbers, categories))
            yield Progress("Reading columns", place / len(names))
    notes = [note for note in table.notes if not note.startswith(_ABOUT_TRAINING)]
    yield from learn(columns, session.options, notes)


def fingerprint(table: Table, session: DependenciesSession) -> str:
    """A checksum of all that `learning` reads."""
    choices = vars(session.options), session.order, session.ignored, session.categories
    text = json.dumps([str(table.grid.digest), table.chosen_roles, table.chosen_task, *choices])
    return hashlib.sha256(text.encode()).hexdigest()


def learned(table: Table, session: DependenciesSession) -> DependenciesSession:
    network = deque(learning(table, session), maxlen=1)[0].network
    return replace(session, network=network, learned_from=fingerprint(table, session))
