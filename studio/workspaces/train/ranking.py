"""Models on the same folds, as a plot and a table. A click on either opens one."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ....engine.learning import learners
from ....widgets.controls import column, label, split
from ....widgets.text_table import TextTable
from ....widgets.tradeoff_plot import Point, TradeoffPlot
from ... import run_wording as words
from .trainer import Contest

TIPS = ("", "The mean over the folds. A neural network counts its weights.", "")


class Ranking(QWidget):
    # A position among the contest's verdicts.
    opened = Signal(int)

    def __init__(self, orientation: Qt.Orientation) -> None:
        super().__init__()
        self._verdicts: object = None
        # The position of the verdict behind each point, which is also each of the table's first rows.
        self._order: list[int] = []
        self.method = label(style="muted", wrap=True)
        self.plot, self.table = TradeoffPlot(), TextTable("Models by their score")
        self.plot.point_clicked.connect(self._open)
        self.table.picked.connect(self._open)
        self.setLayout(column(self.method, (split(orientation, (self.plot, 480), (self.table, 360)), 1)))

    def show_contest(self, contest: Contest, name: Callable[[int], str], rows: str) -> None:
        """`name` words the verdict at a position, and `rows` says which rows the folds divide."""
        verdicts, task = contest.state.verdicts, contest.task
        if verdicts is self._verdicts:
            return
        self._verdicts, self._order = verdicts, contest.state.order
        scored = [
            (index, verdicts[index], score) for index in self._order if (score := verdicts[index].validation)
        ]
        baselines = scored[0][2].baselines if scored else ()
        scale = 100 if task == "classes" else 1
        self.plot.set_points(
            words.ERRORS[task],
            [
                Point(name(index), v.recipe.learner, v.conditions, scale * s.score.error)
                for index, v, s in scored
            ],
            {baseline.name: scale * baseline.error for baseline in baselines},
            list(dict.fromkeys((*learners(), *(verdict.recipe.learner for verdict in verdicts)))),
        )
        cells = [
            (name(index), f"{v.conditions:.1f}", words.figure(task, s.score.error)) for index, v, s in scored
        ]
        cells += [
            (f"{baseline.name} (baseline)", "", words.figure(task, baseline.error)) for baseline in baselines
        ]
        cells += [
            (f"{name(index)}: {v.refusal}", "", "refused") for index, v in enumerate(verdicts) if v.refusal
        ]
        self.table.show_rows(
            ("Model", "Conditions", words.heading(task)), len(cells), cells.__getitem__, TIPS, bold=0
        )
        self.method.setText(
            f"All on the same folds of {rows}: {scored[0][2].method}. Click a model to open it."
            if scored
            else ""
        )

    def _open(self, position: int) -> None:
        if position < len(self._order):
            self.opened.emit(self._order[position])
