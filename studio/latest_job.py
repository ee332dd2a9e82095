"""A job of which only the latest counts, for results that follow from the project."""

from collections.abc import Callable, Iterator
from typing import Any

from .engine_thread import EngineThread, Job


class LatestJob:
    """`result` is the last thing that the job yielded. It stays in view until the next job has ended."""

    def __init__(self, engine: EngineThread, ended: Callable[[], object]) -> None:
        self._engine, self._ended = engine, ended
        self._job: Job | None = None
        self.reset()

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def reset(self) -> None:
        self._abandon()
        self.result: Any = None
        self.problem = ""
        self._question: object = None

    def ask(self, question: object, work: Callable[[], Iterator[Any]]) -> None:
        """Start the work, unless `question`, all that its result depends on, is the same as the last time."""
        if question != self._question:
            self._abandon()
            self._question, self._job = question, self._engine.start(work())
            self._job.finished.connect(self._end)
            self._job.failed.connect(lambda problem: self._end(None, problem))

    def _end(self, result: Any, problem: str = "") -> None:
        self._job, self.result, self.problem = None, result, problem
        self._ended()

    def _abandon(self) -> None:
        if self._job:
            self._job.abandon()
        self._job = None
