"""The monitor: both error curves, the rule count, and the system at any step."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from ....engine.dataset import Dataset, Task
from ....engine.learning import Step
from ....engine.model import System
from ....engine.runs import Moment, Run
from ....engine.sentences import counted, number, sentence
from ....engine.training import Progress, moment
from ....widgets.controls import boxed, button, column, label, row, split
from ....widgets.history_plot import HistoryPlot
from ....widgets.text_table import TextTable
from ... import run_wording as words
from ...engine_thread import EngineThread
from .step_view import StepView

TWIN = (
    "The model learns from all rows. The validation curve is that of a twin, which learns alongside it from "
    "four fifths of the rows and is scored on the rest."
)


def show_errors(plot: HistoryPlot, task: Task, history: Sequence[Moment]) -> None:
    errors = np.array([(m.training_error, m.validation_error) for m in history], dtype=float).reshape(-1, 2)
    training, validation = errors.T * (100 if task == "classes" else 1)
    curves = {"training": training, "validation (twin)": validation}
    plot.set_curves(words.ERRORS[task], [m.phase for m in history], curves)


class Monitor(QWidget):
    adopt_requested = Signal(int)
    replay_requested = Signal()

    def __init__(self, engine: EngineThread) -> None:
        super().__init__()
        # Whether the user has taken the slider back, so that new steps no longer move it.
        self.is_held = False
        self._task: Task = "classes"
        self._history: list[Moment] = []
        self._steps: tuple[Step, ...] = ()
        self._run: Run | None = None
        self._data: Dataset | None = None
        self._listed: System | None = None
        self.errors, self.counts = HistoryPlot(), HistoryPlot(counts=True)
        self.rules = TextTable("Rules at this step")
        self.step_view = StepView(engine)
        self.slider = QSlider(Qt.Orientation.Horizontal, accessibleName="Step")
        self.slider.valueChanged.connect(self._slide)
        for plot in (self.errors, self.counts):
            plot.step_chosen.connect(self.slider.setValue)
        self.status = label()
        self.status.setMinimumWidth(100)
        self.adopt_button = button(
            "Adopt this step",
            lambda: self.adopt_requested.emit(self.slider.value()),
            tip="Make the system of this step the current one",
        )
        self.replay_button = button(
            "Replay the steps",
            self.replay_requested.emit,
            tip="A project keeps the curves alone. Do the run again to see and adopt the system of each step.",
        )
        curves = boxed(column((self.errors, 9), (self.counts, 5), (self.rules, 6), spacing=4))
        self.setLayout(
            column(
                (split(Qt.Orientation.Horizontal, (curves, 430), (self.step_view, 400)), 1),
                row(label("Step"), (self.slider, 1), self.adopt_button, self.replay_button),
                self.status,
                label(TWIN, "muted", wrap=True),
                spacing=4,
            )
        )

    def show_progress(self, progress: Progress) -> None:
        if progress.steps is self._steps:
            return
        if not self._steps or progress.steps[0] is not self._steps[0]:
            self._history, self.is_held = [], False
        self._history += map(moment, progress.steps[len(self._history) :])
        self._steps, self._run, self._data, self._task = (
            progress.steps,
            None,
            progress.data,
            progress.data.task,
        )
        self._show_history(len(self._history) - 1)

    def show_run(self, run: Run) -> None:
        """A run whose steps are gone: its curves, and its result."""
        if run is not self._run:
            self._steps, self._run, self._data, self._task = (), run, None, run.task
            self._history, self.is_held = list(run.history), False
            self._show_history(len(run.history) - 1 if run.step is None else run.step)

    def set_busy(self, busy: bool) -> None:
        for control in (self.adopt_button, self.replay_button):
            control.setEnabled(not busy)

    def _show_history(self, position: int) -> None:
        history = self._history
        show_errors(self.errors, self._task, history)
        self.counts.set_curves(
            "rules", [m.phase for m in history], {"rules": np.array([m.rules for m in history], float)}
        )
        self.counts.set_key([])
        self.adopt_button.setVisible(bool(self._steps))
        self.replay_button.setVisible(not self._steps)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(len(history) - 1, 0))
            if not self.is_held:
                self.slider.setValue(position)
        self._show_step()

    def _slide(self, position: int) -> None:
        self.is_held = position < self.slider.maximum()
        self._show_step()

    def _show_step(self) -> None:
        position = self.slider.value()
        for plot in (self.errors, self.counts):
            plot.set_cursor(position)
        self.status.setText(self._described(position) if self._history else "")
        if self._steps:
            system, best = self._steps[position].system, self._steps[-1].best
        elif self._run:
            system = best = self._run.system
        else:
            return
        self.step_view.show_step(system, best, self._data)
        if system is not self._listed:
            self._listed = system
            header = ["Rules at this step" if self._steps else "Rules of the result"]
            self.rules.show_rows(
                header, len(system.rules), lambda index: [sentence(system, system.rules[index])]
            )

    def _described(self, position: int) -> str:
        now = self._history[position]
        errors = [
            f"{name} {f'error {error:.1%}' if self._task == 'classes' else f'RMSE {number(error)}'}"
            for name, error in (("training", now.training_error), ("validation", now.validation_error))
            if error is not None
        ]
        size = f"{counted(now.rules, 'rule')}, {counted(now.conditions, 'condition')}"
        return "  ·  ".join((f"Step {position + 1} of {len(self._history)}", now.phase, size, *errors))
