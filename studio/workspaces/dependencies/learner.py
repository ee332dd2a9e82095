"""Keeps the project's network in step with its table and its choices, on the engine thread."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ....engine.graphical.learning import Progress
from ....engine.graphical.network import DependencyNetwork
from ....projects.dependencies import fingerprint, learning
from ....projects.project import Project
from ....projects.sessions.dependencies import DependenciesSession
from ...document import Document
from ...engine_thread import EngineThread, Job


def on_table(project: Project, key: int) -> Project:
    """Start on another table, with the same search and measure."""
    session = project.dependencies or DependenciesSession()
    return (
        project
        if session.table == key
        else replace(project, dependencies=DependenciesSession(key, session.options))
    )


class Learner(QObject):
    """A network follows from the choices, so its arrival is no undo step of its own."""

    # `phase`, `share`, `problem` or `job` has changed.
    changed = Signal()

    def __init__(self, document: Document, engine: EngineThread, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._engine = document, engine
        self.reset()

    def reset(self) -> None:
        self.job: Job | None = None
        self.phase, self.share, self.problem = "", 0.0, ""
        # The fingerprint that is being learned, or that failed or was stopped.
        self._tried = ""

    @property
    def wanted(self) -> str:
        """The fingerprint that the network should have; empty with no rows to learn from."""
        project = self._document.settled
        session = project.dependencies or DependenciesSession()
        table = project.tables.get(session.table or 0)
        return fingerprint(table, session) if table and table.has_rows else ""

    def follow(self) -> None:
        """Learn if the network is out of date."""
        session, wanted = self._document.settled.dependencies, self.wanted
        if wanted == self._tried:
            return
        self._abandon()
        if session and wanted and wanted != session.learned_from:
            self.learn()

    def learn(self) -> None:
        project, wanted = self._document.settled, self.wanted
        session = project.dependencies
        assert session and session.table

        def keep(network: DependencyNetwork | None) -> None:
            # The choices may have changed while the workspace was out of sight.
            if self.wanted == wanted and (now := self._document.settled.dependencies):
                self._tried = "" if network else wanted
                kept = replace(now, network=network, learned_from=wanted if network else "")
                if now.learned_from == wanted:
                    self._document.edit("Learn again", lambda project: replace(project, dependencies=kept))
                else:
                    self._document.look(lambda project: replace(project, dependencies=kept))
            else:
                self._tried = ""

        self._start(
            learning(project.tables[session.table], session), lambda last: keep(last and last.network)
        )
        self._tried = wanted

    def stop(self) -> None:
        if self.job:
            self.job.stop()

    def _abandon(self) -> None:
        if self.job:
            self.job.abandon()
        self.reset()

    def _start(self, work: Iterator[Any], keep: Callable[[Any], None]) -> None:
        def advance(steps: list[Progress]) -> None:
            self.phase, self.share = steps[-1].phase, steps[-1].share
            self.changed.emit()

        def end(last: Any, problem: str = "") -> None:
            self.job, self.problem = None, problem
            keep(last)
            self.changed.emit()

        self._abandon()
        self.job, self.phase = self._engine.start(work), "Starting"
        self.job.progressed.connect(advance)
        self.job.finished.connect(end)
        self.job.failed.connect(lambda problem: end(None, problem))
