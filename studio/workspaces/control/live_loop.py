"""A closed loop that runs again on every change, drags included."""

import time
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QObject, Signal

from ....engine.control.loop import Loop
from ....engine.control.quality import remarks
from ....engine.control.simulation import Response, Simulation, matched_pid, simulate_pid
from ....engine.errors import UserError
from ....engine.kernels import wait_for_kernels
from ....engine.model import System
from ...engine_thread import EngineThread

# A run that needs longer than this shows what it has, and lets other live work in before it goes on.
TURN_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class Runs:
    fuzzy: Response
    pid: Response
    remarks: list[str]


class LiveLoop(QObject):
    computed = Signal(object)
    refused = Signal(str)

    def __init__(self, engine: EngineThread, parent: QObject) -> None:
        super().__init__(parent)
        self._engine = engine
        self._asked: tuple[System, System, Loop] | None = None
        # These belong to the live lane.
        self._latest: Response | None = None
        self._matched: tuple[System, Loop, Response] | None = None
        self._simulate_pid = lru_cache(maxsize=1)(simulate_pid)

    def forget(self) -> None:
        self._asked = None

    def run(self, system: System, settled: System, loop: Loop) -> None:
        """`settled` is the system before the drag, if there is one. The PID stays matched to that."""
        asked = self._asked
        if not (asked and asked[0] is system and asked[1] is settled and asked[2] == loop):
            self._asked = system, settled, loop
            self._take_turn(self._asked, None)

    def _take_turn(self, asked: tuple[System, System, Loop], begun: Simulation | None) -> None:
        system, settled, loop = asked

        def compute() -> tuple[Runs, Simulation] | UserError:
            try:
                # The last frame is a good guess in a drag. At rest there is none, so the result is always the same.
                guess = self._latest.rows if self._latest and system is not settled else None
                simulation = begun or Simulation(system, loop, guess)
                pid = self._pid(settled, loop)
            except UserError as error:
                return error
            deadline = time.monotonic() + TURN_SECONDS
            for _ in simulation:
                if time.monotonic() >= deadline:
                    break
            self._latest = response = simulation.response
            return Runs(
                response, pid, remarks(response) if response.has_ended else ["Still running…"]
            ), simulation

        def show(result: tuple[Runs, Simulation] | UserError) -> None:
            if self._asked is None:
                return
            if isinstance(result, UserError):
                self.refused.emit(str(result))
                return
            self.computed.emit(result[0])
            # Drags are likely to follow, so the kernel starts loading now rather than in the middle of one.
            wait_for_kernels(timeout=0)
            if not result[0].fuzzy.has_ended and asked is self._asked:
                self._take_turn(asked, result[1])

        self._engine.live(self, compute, show)

    def _pid(self, system: System, loop: Loop) -> Response:
        if not (self._matched and self._matched[0] is system and self._matched[1] == loop):
            self._matched = system, loop, self._simulate_pid(loop, matched_pid(system, loop))
        return self._matched[2]
