"""From a project's table and experts to what a forecast needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.arrays import Floats, Integers
from ..engine.errors import UserError, require
from ..engine.forecasting.investing import Reading, assumed_reading
from ..engine.forecasting.market import Market
from ..engine.forecasting.revision import RevisionOptions
from ..engine.forecasting.strategies import Comparison, compare
from ..engine.forecasting.vocabulary import forecast_vocabulary
from ..engine.model import System
from ..engine.options import make_options
from ..engine.rule_script import RuleScript
from ..engine.sentences import counted
from .files import about, decode, read_bytes, replacing
from .project import Design, Project
from .sessions.forecast import EXPERT_FIELDS, ExpertField, ForecastSession
from .tables import Table, write_csv
from .tables.cells import quote

MAX_SERIES = 200
MAX_RULE_BYTES = 1_000_000
_CLOSE = re.compile(r"(adj\w*\W?[ _]?)?(close|closing price|close/last|price)\W*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Record:
    """A table read as a market, with what was assumed."""

    market: Market
    reading: Reading
    # For each held-out row, its position in the table.
    held_out_rows: Integers
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Forecast:
    table: Table
    record: Record
    comparison: Comparison

    def times(self) -> tuple[str, list[str]]:
        """What tells the held-out rows apart, and its value in each."""
        table, rows = self.table, self.record.held_out_rows
        if table.timeline is None:
            return "line", [str(line) for line in table.lines[rows]]
        times = list(table.grid.by_name[table.timeline.column])
        return table.timeline.column, [times[row] for row in rows]

    def save(self, path: Path) -> None:
        """Write each held-out row's return, what each strategy forecast for it, and the return curves."""
        comparison = self.comparison
        strategies = [outcome.investment for outcome in comparison.outcomes.values()]
        header, values = zip(
            self.times(),
            (f"{comparison.market.target} return", comparison.baselines[0].returns),
            *((f"{one.name}: forecast", one.signals) for one in strategies),
            *((f"{one.name}: summed return", one.curve) for one in comparison.investments),
            strict=True,
        )
        with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, header, zip(*values, strict=True))


def series_names(table: Table) -> list[str]:
    """The columns of numbers that neither count the rows nor are ignored."""
    return [
        column.name
        for column in table.columns
        if column.role in ("target", "number") and table.grid.by_name[column.name].kind == "numbers"
    ]


def usual_target(table: Table) -> str | None:
    """The target that the user chose, or else the closing price, or else the last series."""
    names = series_names(table)
    chosen = [name for name, role in table.chosen_roles if role == "target" and name in names]
    # A download of quotes ends with the volume.
    closes = [name for name in names if _CLOSE.fullmatch(name)]
    return next(reversed(chosen or closes or names), None)


def target_of(table: Table, column: str | None) -> str:
    require(table.has_rows, f"{table.name}: {table.problem}")
    if name := column or usual_target(table):
        return table.grid.column(name).name
    raise UserError(f"{table.name}: There is no column of numbers to forecast")


def read_record(table: Table, session: ForecastSession) -> Record:
    target = target_of(table, session.column)
    names = list(dict.fromkeys([*series_names(table), target]))
    require(len(names) <= MAX_SERIES, f"A forecast reads at most {MAX_SERIES} series; ignore some columns")
    values, order = {name: table.series(name) for name in names}, _time_order(table)
    reading = session.reading or assumed_reading(values[target])
    notes = [f"The values are read as {reading}."] * (session.reading is None)
    notes += ["The rows carry no time, so the first is taken to be the earliest."] * (table.timeline is None)
    if reading == "prices":
        if len(wrong := np.flatnonzero(values[target] <= 0)):
            raise UserError(
                f"{table.name}: Line {table.lines[order[wrong[0]]]}: {values[target][wrong[0]]:g} in the column "
                f"{quote(target)} is no price; correct or empty that cell, or read the values as returns"
            )
        values = {name: np.where(series > 0, series, np.nan) for name, series in values.items()}
    notes += _gap_notes(values, target, "price above 0" if reading == "prices" else "return")
    with about(table.name):
        market = Market.of(values, target, reading, session.held_out)
    return Record(market, reading, order[market.rows[market.cut :]], tuple(notes))


def _time_order(table: Table) -> Integers:
    """The rows in time. Dates that repeat give no order, so then the file's own must be one series' order."""
    has_labels = any(len(column.categories) > 1 for column in table.columns)
    for cells in table.grid.columns if table.timeline is None else ():
        if cells.kind != "dates" or not cells.times:
            continue
        steps = np.diff(cells.times.seconds)
        if has_labels and len(np.unique(cells.times.seconds)) <= 0.6 * table.row_count:
            raise UserError(
                f"{table.name}: {quote(cells.name)} gives one time to several rows; a forecast needs a row "
                "for each time, and a column for each series"
            )
        if len(back := np.flatnonzero(steps < 0)):
            raise UserError(
                f"{table.name}: Line {table.lines[back[0] + 1]}: {quote(cells.name)} goes back in time, and not "
                "every row has a time of its own; sort the rows from the earliest to the latest"
            )
    return table.time_order


def _gap_notes(values: dict[str, Floats], target: str, wanted: str) -> list[str]:
    return [
        f"{quote(name)} has no {wanted} in {counted(gaps, 'row')}: "
        + ("left out." if name == target else "counted as no change.")
        for name, series in values.items()
        if (gaps := int(np.count_nonzero(~np.isfinite(series))))
    ]


def read_rules(path: Path, series: list[str]) -> System:
    """An expert's rules from a text file, one a line, in the standard words for these series."""
    with about(path):
        vocabulary = forecast_vocabulary(path.stem, series)
        text, _ = decode(read_bytes(path, MAX_RULE_BYTES))
        lines = ("" if line.lstrip().startswith("#") else line for line in text.splitlines())
        rules, mistakes = RuleScript(vocabulary).read("\n".join(lines))
        if mistakes:
            raise UserError(f"line {mistakes[0].line + 1}: {mistakes[0].message}")
        require(rules, "the file holds no rule")
        return replace(vocabulary, rules=tuple(rules))


def session_of(project: Project) -> ForecastSession:
    return project.forecast or ForecastSession()


def table_of(project: Project) -> Table | None:
    key = session_of(project).table
    return None if key is None else project.tables.get(key)


def experts_of(project: Project) -> list[System]:
    keys = dict.fromkeys(getattr(session_of(project), name) for name in EXPERT_FIELDS)
    return [project.systems[key] for key in keys if key in project.systems]


def options_of(project: Project) -> RevisionOptions:
    return make_options(RevisionOptions, session_of(project).settings)


def comparing(project: Project) -> Iterator[Forecast | None]:
    """Yield None at each point to stop at, and the strategies' comparison last."""
    if (table := table_of(project)) is None:
        raise UserError("The project has nothing to forecast; choose a table in Explore, under Forecast")
    record = read_record(table, session_of(project))
    for comparison in compare(record.market, experts_of(project), options_of(project)):
        yield comparison and Forecast(table, record, comparison)


def with_session(project: Project, **changes: Any) -> Project:
    return replace(project, forecast=replace(session_of(project), **changes))


def with_record(project: Project, key: int) -> Project:
    """Forecast another table. Experts on series that it lacks stay in the project, but are not asked."""
    names, session = set(series_names(project.tables[key])), session_of(project)
    strangers = [
        field
        for field in EXPERT_FIELDS
        if (design := project.designs.get(getattr(session, field)))
        and not {variable.name for variable in design.system.inputs} <= names
    ]
    return with_session(
        project, table=key, column=None, reading=None, held_out=None, **dict.fromkeys(strangers)
    )


def with_expert(project: Project, field: ExpertField, system: System) -> Project:
    return with_session(project.with_design(Design(system)), **{field: project.next_key})
