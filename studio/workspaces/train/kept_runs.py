"""The runs that a project keeps: which one is in view, and what it takes to open or repeat one."""

from dataclasses import replace

from ....engine.errors import UserError
from ....engine.runs import Run
from ....engine.sweep import recipe_label
from ....projects.project import Design, Project
from ....projects.tables import Table
from ... import run_wording as words
from ...document import Document
from ...run_tables import as_read_by


def current_run(project: Project) -> int | None:
    """The key of the run that learned the current system; failing that, of the latest."""
    if project.design and project.design.run in project.runs:
        return project.design.run
    return max(project.runs, default=None)


def run_name(run: Run) -> str:
    details = (run.start and f"from {run.start.name}", run.seed and f"seed {run.seed}", words.ending(run))
    return ", ".join((recipe_label(run.recipe), *filter(None, details)))


def table_of(project: Project, key: int) -> Table:
    """The run's table, read as the run read it."""
    kept = project.runs[key]
    if kept.table is None:
        raise UserError("The table of this run is no longer in the project")
    return as_read_by(project.tables[kept.table], kept.run)


def open_run(document: Document, key: int) -> None:
    """Make the run's system the current one, and bring it back if it was deleted."""
    project = document.settled
    kept = project.runs[key]
    if project.design and project.design.run == key:
        return
    found = next((number for number, design in project.designs.items() if design.run == key), None)
    if found is None:
        document.edit("Open a run", lambda now: now.with_design(Design(kept.run.system, kept.table, key)))
    else:
        document.look(lambda now: replace(now, current_design=found))
