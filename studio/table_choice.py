"""Which table a workspace reads: one of the project's, or a file that joins them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ..projects.project import Project
from ..projects.tables import SUFFIXES, Table, reading_table
from ..widgets.controls import Choice, row, tool
from . import dialogs
from .workspaces.base import Workspace


class TableChoice(QWidget):
    """`use` gives the project in which the workspace reads the table under a key."""

    def __init__(self, workspace: Workspace, use: Callable[[Project, int], Project]) -> None:
        super().__init__()
        self._workspace, self._use = workspace, use
        self._key: int | None = None
        self.choice = Choice("Data")
        self.choice.chosen.connect(self._choose)
        self.open_button = tool("folder-open-outline", "Open a table", self.ask_for_file)
        self.setLayout(row((self.choice, 1), self.open_button))

    def show_table(self, project: Project, key: int | None) -> None:
        offered = [(k, table.name) for k, table in project.tables.items() if table.has_rows or k == key]
        self._key = key if key in project.tables else None
        self.choice.offer([(None, "Choose a table")] * (self._key is None) + offered)
        self.choice.select(self._key)

    def ask_for_file(self) -> None:
        if path := dialogs.file_to_open(self, "Open data", {"Data": SUFFIXES}):
            self.read(path)

    def read(self, path: Path) -> None:
        self._workspace.noted.emit(f"Reading {path.name}…")
        job = self._workspace.engine.start(reading_table(path))
        job.finished.connect(self._add)
        job.failed.connect(self._workspace.complained)

    def _choose(self, key: int | None) -> None:
        if key is not None and key != self._key:
            self._workspace.document.edit("Choose a table", lambda project: self._use(project, key))

    def _add(self, table: Table) -> None:
        def add(project: Project) -> Project:
            key = next((key for key, known in project.tables.items() if known == table), project.next_key)
            return self._use(project.with_table(table, key), key)

        self._workspace.noted.emit(" ".join(table.grid.notes))
        self._workspace.document.edit(f"Open {table.name}", add)
