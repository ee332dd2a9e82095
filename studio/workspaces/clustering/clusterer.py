"""Keeps the clusters in step with the table and the choices, on the engine thread."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QObject, Signal

from ....engine.clustering.analysis import Analysis
from ....projects.clustering import chosen_columns, clustering
from ....projects.sessions.clustering import ClusteringSession
from ....projects.tables import Table
from ...engine_thread import EngineThread, Job

# An iteration becomes a frame once a membership has moved this far. Frames stop at either limit.
VISIBLE_CHANGE = 0.02
MAX_FRAMES, MAX_FRAME_BYTES = 120, 200_000_000


def _frames(run: Iterator[Analysis | None]) -> Iterator[Analysis | None]:
    """The iterations that look different, and the result. None in place of the others offers a stop."""
    before, count = None, 0
    for state in run:
        if state and state.validity is None and before:
            now = state.clusters
            size = now.memberships.nbytes + now.covariances.nbytes
            moved = np.abs(now.memberships - before.memberships).max() >= VISIBLE_CHANGE
            if not moved or count >= min(MAX_FRAMES, MAX_FRAME_BYTES // size):
                state = None
        if state:
            before, count = state.clusters, count + 1
        yield state


class Clusterer(QObject):
    changed = Signal()

    def __init__(self, engine: EngineThread, parent: QObject) -> None:
        super().__init__(parent)
        self._engine = engine
        self.job: Job | None = None
        self.reset()

    def reset(self) -> None:
        if self.job:
            self.job.abandon()
        self.job, self.problem = None, ""
        self.frames: list[Analysis] = []
        self._asked: object = None

    @property
    def result(self) -> Analysis | None:
        return self.frames[-1] if self.frames and self.frames[-1].validity else None

    def follow(self, table: Table | None, session: ClusteringSession) -> None:
        asked = table and (table, chosen_columns(table, session), session.options, session.seed)
        if asked == self._asked:
            return
        self.reset()
        self._asked = asked
        if table:
            self.job = self._engine.start(_frames(clustering(table, session)))
            self.job.progressed.connect(self._advance)
            self.job.finished.connect(lambda _: self._end(""))
            self.job.failed.connect(self._end)

    def _advance(self, states: list[Analysis | None]) -> None:
        if any(states):
            self.frames += filter(None, states)
            self.changed.emit()

    def _end(self, problem: str) -> None:
        self.job, self.problem = None, problem
        self.changed.emit()
