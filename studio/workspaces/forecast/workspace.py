"""The choices on the left; the strategies' returns above, and the chosen strategy's rules below."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from ....engine.forecasting.strategies import DEFAULT_STRATEGY, Strategy
from ....projects import forecasting
from ....projects.project import Design
from ....projects.sessions.forecast import EXPERT_FIELDS, ExpertField
from ....widgets.controls import (
    Message,
    boxed,
    button,
    column,
    empty_view,
    label,
    panel,
    row,
    scrolling,
    split,
)
from ....widgets.return_plot import ReturnPlot
from ....widgets.text_table import TextTable
from ... import dialogs
from ... import forecast_wording as wording
from ...document import Document
from ...engine_thread import EngineThread
from ...latest_job import LatestJob
from ..base import Workspace
from .experts import ExpertRules
from .figures import show_returns
from .rule_changes import RuleChanges, show_rows
from .setup_panel import SetupPanel

ADVICE = (
    "Forecast a series' next return from experts' rules and from data.\n"
    "Open a table of prices or returns, with a column for each series."
)
RULE_WORDS = (
    "A series is decreasing, stable or increasing; the forecast is decrease, no change or increase. "
    "WITH takes a number, or very low, low, medium, high or very high certainty."
)
NO_EXPERTS = "With no experts, the rules are induced from the data. Press + under Experts to write your own."
TIPS = (
    "Click a strategy to see its rules",
    "The held-out returns, each times the sign of its forecast, summed",
    "The share of right directions",
    "The root mean squared error of the forecast return",
)


class ForecastWorkspace(Workspace):
    def __init__(self, document: Document, engine: EngineThread) -> None:
        super().__init__(document, engine)
        self.job = LatestJob(engine, self._follow)
        self.reset()
        self.setup = SetupPanel(self)
        self.setup.expert_added.connect(self._write_rules)
        self.message, self.verdict, self.status = Message(), label(wrap=True), label(style="muted")
        self.plot, self.strategies, self.changes = ReturnPlot(), TextTable("Strategies"), RuleChanges()
        self.strategies.picked.connect(self._pick)
        self.keep_button = button(
            "Add as a system", self._keep, tip="Add this strategy's rules to the project"
        )
        self.save_button = button("Save forecasts…", self._save, tip="The held-out rows' forecasts, as CSV")
        self.changes.setCornerWidget(boxed(row(self.status, self.keep_button, self.save_button)))
        self.rules = {field: ExpertRules(document, engine, field) for field in EXPERT_FIELDS}
        self._rule_words = label(style="muted", wrap=True)
        editors = (part for page in self.rules.values() for part in (page.heading, (page, 1)))
        self._rules_page = boxed(column(*editors, self._rule_words, spacing=3))
        self.changes.addTab(self._rules_page, "Experts' rules")
        self.open_button = button("Open a table…", self.setup.table.ask_for_file, primary=True)
        scores = split(Qt.Orientation.Horizontal, (self.plot, 480), (self.strategies, 440))
        self._scores = panel((scores, 1), self.verdict)
        self._pages = QStackedWidget()
        self._pages.addWidget(panel(empty_view(ADVICE, self.open_button)))
        self._pages.addWidget(panel(QWidget()))
        self._pages.addWidget(split(Qt.Orientation.Vertical, (self._scores, 360), (panel(self.changes), 280)))
        results = boxed(column(self.message, (self._pages, 1)))
        parts = split(Qt.Orientation.Horizontal, (panel(scrolling(self.setup)), 246), (results, 920))
        parts.setStretchFactor(1, 1)
        self.setLayout(column(parts))

    @property
    def forecast(self) -> forecasting.Forecast | None:
        return self.job.result

    def reset(self) -> None:
        self.job.reset()
        self._strategy: Strategy = DEFAULT_STRATEGY
        self._shown: object = None

    def open_file(self, path: Path) -> None:
        self.setup.table.read(path)

    def settle(self) -> None:
        for page in self.rules.values():
            page.flush()

    def refresh(self) -> None:
        project = self.document.settled
        table, experts = forecasting.table_of(project), forecasting.experts_of(project)
        if table is None:
            self.job.reset()
        else:
            self.job.ask((table, project.forecast, experts), lambda: forecasting.comparing(project))
        forecast, is_busy = self.forecast, self.job.is_busy
        self.setup.refresh(forecast.record if forecast else None)
        self.message.error(self.job.problem)
        self._pages.setCurrentIndex(0 if table is None else 2 if forecast or experts else 1)
        self.status.setText("Learning…" if is_busy else "")
        for part in (self.keep_button, self.save_button):
            part.setEnabled(bool(forecast) and not is_busy)
        for page in self.rules.values():
            page.refresh()
        self._rule_words.setText(RULE_WORDS if experts else NO_EXPERTS)
        if self._shown != (forecast, self._strategy):
            self._shown = forecast, self._strategy
            self._show(forecast) if forecast else self._clear()

    def _show(self, forecast: forecasting.Forecast) -> None:
        comparison = forecast.comparison
        strategy = comparison.shown(self._strategy)
        outcome, place = comparison.outcomes[strategy], list(comparison.outcomes).index(strategy)
        show_returns(self.plot, forecast, strategy)
        show_rows(self.strategies, wording.strategy_rows(comparison), TIPS, place)
        self.strategies.selectRow(place)
        self.verdict.setText(f"{wording.strategy_verdict(comparison, strategy)} {wording.NO_PROMISE}")
        self.changes.show_changes(comparison.start, outcome.fusion, wording.weight_rows(outcome.weights))
        self.setup.notes.setText("\n\n".join((*forecast.record.notes, *outcome.fusion.notes)))

    def _clear(self) -> None:
        self.plot.show_investments((), 0, "held-out row", "")
        show_rows(self.strategies, ((), ()))
        self.changes.show_nothing()
        for text in (self.verdict, self.setup.notes):
            text.clear()

    def _pick(self, place: int) -> None:
        if self.forecast and place < len(strategies := list(self.forecast.comparison.outcomes)):
            self._strategy = strategies[place]
        # A click on a baseline gives the selection back to the strategy that is shown.
        self._shown = None
        self.refresh()

    def _write_rules(self, field: ExpertField) -> None:
        self.changes.setCurrentWidget(self._rules_page)
        self.rules[field].editor.setFocus()

    def _keep(self) -> None:
        assert self.forecast
        comparison = self.forecast.comparison
        system = comparison.outcomes[comparison.shown(self._strategy)].fusion.system
        self.document.edit("Add a strategy's rules", lambda project: project.with_design(Design(system)))
        self.noted.emit(f"Added '{system.name}' to the project. Click it on the left to edit it.")

    def _save(self) -> None:
        forecast = self.forecast
        if forecast and (
            path := dialogs.file_to_save(self, "Save forecasts", {"CSV": [".csv"]}, "forecasts")
        ):
            with self.reporting():
                forecast.save(path)
                self.noted.emit(f"Saved {path}")


create = ForecastWorkspace
