"""A project's filter: its knowledge bases and its record, found by their keys."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ...engine.errors import UserError, require
from ...engine.filters.knowledge import decision_base, parameter_base
from ...engine.filters.running import Running, Settings, start
from ...engine.filters.session import FilterSession
from ...engine.filters.trace import Trace
from ...engine.model import System
from ..project import Design, Project
from ..tables import Table

Base = Literal["parameters", "decision"]
STANDARD_BASES: dict[Base, System] = {"parameters": parameter_base(), "decision": decision_base()}


def session_of(project: Project) -> FilterSession:
    return project.filter or FilterSession()


def with_session(project: Project, **changes: object) -> Project:
    """A saved run goes when the filter is set up for another."""
    before = session_of(project)
    after = replace(before, **changes)
    return replace(project, filter=after if after.set_up == before.set_up else replace(after, saved=None))


def settings_of(project: Project) -> Settings:
    session = session_of(project)

    def system(base: Base) -> System:
        return project.systems.get(getattr(session, base), STANDARD_BASES[base])

    return Settings(session, system("parameters"), system("decision"))


def with_base(project: Project, base: Base, system: System) -> Project:
    """Add a system to the project as one of the filter's knowledge bases. The current system stays."""
    added = with_session(project.with_design(Design(system)), **{base: project.next_key})
    return replace(added, current_design=project.current_design or added.current_design)


def with_bases(project: Project) -> Project:
    """The project with both knowledge bases among its systems, where they can be edited."""
    for base, system in STANDARD_BASES.items():
        if getattr(session_of(project), base) not in project.designs:
            project = with_base(project, base, system)
    return project


def signal_columns(table: Table) -> list[str]:
    return [cells.name for cells in table.grid.columns if cells.kind == "numbers"]


def usual_signal(table: Table, inputs: Collection[str] = ()) -> str:
    """The last column of numbers that is neither an input nor set aside by the user."""
    aside = {*inputs, *(name for name, role in table.chosen_roles if role in ("ignored", "category"))}
    names = [name for name in signal_columns(table) if name not in aside]
    require(names, f"{table.name}: there is no column of numbers to filter")
    return names[-1]


def with_record(project: Project, key: int) -> Project:
    return with_session(project, table=key, columns=(usual_signal(project.tables[key]),), inputs=())


def start_run(project: Project) -> Running:
    settings = settings_of(project)
    session = settings.session
    if session.table is None:
        return start(settings)
    table = project.tables.get(session.table)
    if table is None or not table.has_rows:
        raise UserError(table.problem if table else "The filter's table is not in the project")
    names = session.columns + (session.inputs if session.method == "eann" else ())
    return start(settings, {name: table.series(name) for name in names})


def run_through(project: Project, samples: int) -> Trace:
    """Run a record or an experiment to its end, or a plant for so many samples."""
    running = start_run(project)
    return Trace(running.advance(running.length or samples), running.capacity)


def run_columns(project: Project, trace: Trace) -> dict[str, Any]:
    """A run's series by their headings, after the record's times if it has any."""
    columns, table = trace.columns(), project.tables.get(session_of(project).table or 0)
    if table is None or table.timeline is None or trace.tally.samples > table.row_count:
        return columns
    times = np.array(list(table.grid.by_name[table.timeline.column]), object)
    return {table.timeline.column: times[table.time_order[columns["k"]]]} | columns


def with_run_saved(project: Project, trace: Trace) -> Project:
    return with_session(project, saved=trace.saved())
