"""What a run gave: its rules with their support, and its scores beside the baselines."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ....engine.model import System
from ....engine.neural.text import BRACKETS, unit_equations
from ....engine.runs import Run
from ....engine.sentences import sentence
from ....widgets.confusion_table import ConfusionTable
from ....widgets.controls import Message, boxed, button, column, label, row, split, tooltip
from ....widgets.text_table import TextTable
from ... import run_wording as words
from .kept_runs import run_name

MAX_NOTES = 4


class Results(QWidget):
    # The name of the workspace in which to open the run's system.
    open_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Run | None, str] = None, ""
        self.headline, self.details = label(style="title"), label(style="muted", wrap=True)
        self.design_button = button("Edit in Design", lambda: self.open_requested.emit("design"))
        self.inspect_button = button(
            "Inspect its decisions", lambda: self.open_requested.emit("inspect"), primary=True
        )
        self.notes = Message()
        self.rules = TextTable("Rules", wide=1)
        self.scores = TextTable("Scores")
        self.confusion = ConfusionTable()
        self._scores_heading, self._confusion_heading = label(style="heading"), label(style="heading")
        self._flagged = label(style="muted", wrap=True)
        self._matrix = boxed(
            column(
                self._confusion_heading,
                (self.confusion, 1),
                label("Actual classes down, predicted ones across.", "muted"),
            )
        )
        scores = boxed(column(self._scores_heading, (self.scores, 1), self._flagged))
        scores.setMaximumWidth(380)
        lower = row((scores, 2), (self._matrix, 3), spacing=18)
        lower.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setLayout(
            column(
                row((self.headline, 1), self.design_button, self.inspect_button),
                self.details,
                self.notes,
                (split(Qt.Orientation.Vertical, (self.rules, 290), (boxed(lower), 220)), 1),
            )
        )

    def show_run(self, run: Run, table: str, remark: str = "", pending: bool = False) -> None:
        """`pending`: the run is still being scored on unseen rows."""
        remark = "Scoring on unseen rows…" if pending else remark
        if run is self._shown[0] and remark == self._shown[1]:
            return
        self._shown = run, remark
        task, validation, training = run.task, run.validation, run.training
        score = validation.score if validation else training
        where = "unseen rows" if validation else "the training rows"
        self.headline.setText(f"{words.measured(task, score.error)} on {where}" if score else run.learner)
        source = f"{run_name(run)} on {table}" if table else run_name(run)
        self.details.setText(
            "  ·  ".join(filter(None, (source, words.size(run.system), validation and validation.method)))
        )
        notes = [*filter(None, [remark, words.unscored(run) * (not pending)]), *run.notes]
        more = [f"… and {len(notes) - MAX_NOTES} more notes; point here to read them."] * (
            len(notes) > MAX_NOTES
        )
        self.notes.say("\n".join(notes[:MAX_NOTES] + more))
        self.notes.setToolTip(tooltip("\n".join(notes[:40]) if more else ""))
        self.inspect_button.setText(
            "Inspect its decisions" if task == "classes" else "Inspect its predictions"
        )
        self.design_button.setVisible(isinstance(run.system, System))
        if isinstance(run.system, System):
            self._show_rules(run, run.system)
        else:
            units = unit_equations(run.system)
            self.rules.show_rows(
                ("", f"Unit. {BRACKETS}"), len(units), lambda index: (str(index + 1), units[index])
            )
        self._show_scores(run)
        self._flagged.setText(words.flagged(run, score.flagged) if score else "")
        self._matrix.setVisible(bool(score and score.confusion))
        if score and score.confusion:
            self._confusion_heading.setText(f"Confusion matrix on {where}")
            self.confusion.set_matrix(score.confusion)

    def _show_rules(self, run: Run, system: System) -> None:
        def cells(index: int) -> list[str]:
            rule = system.rules[index]
            marks = ", ".join(["yours"] * (rule.origin != "learned") + ["locked"] * rule.locked)
            text = sentence(system, rule) + (f"  ({marks})" if marks else "")
            if index >= len(run.rule_scores):
                return [str(index + 1), text, "", ""]
            score = run.rule_scores[index]
            return [str(index + 1), text, f"{score.support:,}", words.rule_figure(score)]

        right = (
            "The share of those rows that it gets right"
            if run.task == "classes"
            else "The error on those rows"
        )
        support = (
            "The training rows in which no other rule fires more strongly; for FuNe, it fires at least half"
        )
        tips = ("", "", support, right)
        self.rules.show_rows(("", "Rule", "Support", words.heading(run.task)), len(system.rules), cells, tips)

    def _show_scores(self, run: Run) -> None:
        rows = []
        if run.validation:
            rows.append((run.learner, run.validation.score.error))
            rows += [(baseline.name, baseline.error) for baseline in run.validation.baselines]
        if run.training:
            rows.append((f"{run.learner} on its training rows", run.training.error))
        self._scores_heading.setText(
            "Beside plain baselines, on the same rows" if run.validation else "Score"
        )
        self.scores.show_rows(
            ("Method", words.heading(run.task)),
            len(rows),
            lambda index: (rows[index][0], words.figure(run.task, rows[index][1])),
            bold=0,
        )
