"""What the network is learned from, and how."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QSpinBox, QWidget

from ....engine.graphical.measures import MEASURES
from ....engine.options import describe_options
from ....projects.dependencies import usable_columns
from ....projects.project import Project
from ....projects.sessions.dependencies import DependenciesSession
from ....projects.tables.untargeted import holds_labels
from ....widgets.controls import Choice, boxed, column, label, row, tool, tooltip
from ...table_choice import TableChoice

SEARCHES = (("k2", "K2"), ("tree", "Optimal spanning tree"))


class SetupPanel(QWidget):
    # The name of an undo step, and the session after it.
    edited = Signal(str, object)

    def __init__(self, table: TableChoice) -> None:
        super().__init__()
        self._session = DependenciesSession()
        self._names: list[str] = []
        self._numeric: set[str] = set()
        self.table = table
        self.search = Choice("Search", SEARCHES)
        self.measure = Choice("Measure", ((name, _title(name)) for name in MEASURES))
        self.search.chosen.connect(partial(self._set_option, "search"))
        self.measure.chosen.connect(partial(self._set_option, "measure"))
        self.kind = label(style="muted")
        self.parents, self.bins = self._counter("parents"), self._counter("bins")
        self.columns = QListWidget()
        self.columns.setAccessibleName("Columns, in K2's order")
        self.columns.setSpacing(2)
        self.columns.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.columns.model().rowsMoved.connect(
            lambda: self._reorder(self._listed()), Qt.ConnectionType.QueuedConnection
        )
        self.columns.itemChanged.connect(self._tick)
        self.columns.currentRowChanged.connect(self._show_column)
        self.up = tool("arrow-up", "Move this column earlier", partial(self._move, -1))
        self.down = tool("arrow-down", "Move this column later", partial(self._move, 1))
        self.as_categories = QCheckBox("Its numbers are categories")
        self.as_categories.setToolTip(
            tooltip("Keep each number of the selected column as a value, with no bins")
        )
        self.as_categories.clicked.connect(self._set_categories)
        self.order_hint = label("Put causes above their effects.", "muted", wrap=True)
        self._choices = boxed(
            column(
                label("Search and measure", "heading"),
                self.search,
                self.measure,
                self.kind,
                row(label("Most parents"), None, self.parents),
                row(label("Bins for numbers"), None, self.bins),
                row(label("Columns", "heading"), None, self.up, self.down, spacing=0),
                self.order_hint,
                (self.columns, 1),
                self.as_categories,
                spacing=5,
            )
        )
        self.setLayout(column(label("Data", "heading"), self.table, (self._choices, 1)))

    def show_session(self, project: Project, session: DependenciesSession) -> None:
        self._session, options = session, session.options
        table = project.tables.get(session.table or 0)
        self.table.show_table(project, session.table)
        self._choices.setEnabled(bool(table and table.has_rows))
        self.search.select(options.search)
        self.measure.select(options.measure)
        self.kind.setText("Possibilistic" if MEASURES[options.measure].is_possibilistic else "Probabilistic")
        for counter, value in ((self.parents, options.parents), (self.bins, options.bins)):
            with QSignalBlocker(counter):
                counter.setValue(value)
        self.parents.setEnabled(options.search == "k2")
        self.order_hint.setText(
            "Put causes above their effects."
            if options.search == "k2"
            else "Edges point away from the first."
        )
        usable = usable_columns(table, session) if table else []
        self._names = [summary.name for summary in usable]
        self._numeric = {summary.name for summary in usable if table and not holds_labels(table, summary)}
        self.bins.setEnabled(bool(self._numeric))
        self._show_columns()

    def _show_columns(self) -> None:
        current = self._current
        with QSignalBlocker(self.columns):
            if self._names != self._listed():
                self.columns.clear()
                self.columns.addItems(self._names)
                self.columns.setCurrentRow(self._names.index(current) if current in self._names else -1)
            for place, name in enumerate(self._names):
                item, is_out = self.columns.item(place), name in self._session.ignored
                item.setToolTip(tooltip(name))
                item.setCheckState(Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked)
        self._show_column()

    def _show_column(self) -> None:
        place = self.columns.currentRow()
        self.up.setEnabled(place > 0)
        self.down.setEnabled(0 <= place < len(self._names) - 1)
        self.as_categories.setVisible(bool(self._numeric))
        self.as_categories.setEnabled(self._current in self._numeric)
        self.as_categories.setChecked(self._current in self._session.categories)

    @property
    def _current(self) -> str:
        return self.columns.currentItem().text() if self.columns.currentRow() >= 0 else ""

    def _listed(self) -> list[str]:
        return [self.columns.item(place).text() for place in range(self.columns.count())]

    def _counter(self, name: str) -> QSpinBox:
        option = next(each for each in describe_options(type(self._session.options)) if each.name == name)
        counter = QSpinBox(minimum=int(option.low), maximum=int(option.high))
        counter.setKeyboardTracking(False)
        counter.setAccessibleName(option.label)
        counter.setToolTip(tooltip(option.help))
        counter.valueChanged.connect(partial(self._set_option, name))
        return counter

    def _set_option(self, name: str, value: object) -> None:
        options = replace(self._session.options, **{name: value})
        self.edited.emit(f"Set the network's {name}", replace(self._session, options=options))

    def _move(self, step: int) -> None:
        names, place = list(self._names), self.columns.currentRow()
        names.insert(place + step, names.pop(place))
        self._reorder(names)

    def _reorder(self, names: list[str]) -> None:
        self.edited.emit("Reorder the columns", replace(self._session, order=tuple(names)))

    def _tick(self, item: QListWidgetItem) -> None:
        name, is_out = item.text(), item.checkState() == Qt.CheckState.Unchecked
        session = replace(self._session, ignored=_toggled(self._session.ignored, name, is_out))
        self.edited.emit(f"Leave out {name}" if is_out else f"Take in {name}", session)

    def _set_categories(self, checked: bool) -> None:
        session = replace(
            self._session, categories=_toggled(self._session.categories, self._current, checked)
        )
        self.edited.emit(f"Read {self._current} as {'categories' if checked else 'numbers'}", session)


def _toggled(names: tuple[str, ...], name: str, included: bool) -> tuple[str, ...]:
    return tuple(sorted({*names, name} if included else set(names) - {name}))


def _title(measure: str) -> str:
    return measure if measure == "g-function" else measure.replace("-", " ").capitalize()
