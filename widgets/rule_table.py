"""The rules as a table: a row per rule, a drop-down per variable, and a bar for its strength at the probe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from ..engine.edits.rules import with_condition, with_consequent
from ..engine.model import Compound, Condition, Consequent, Rule, System
from ..engine.sentences import hedge_words, sentence, term_name
from .controls import caption, read_number, swatch, tooltip
from .plot import shortened
from .theme import colours, faded, series_colour

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
ANY = "–"


class Field(NamedTuple):
    """What a column shows. `variable` counts inputs or outputs."""

    kind: Literal["strength", "input", "connective", "output", "weight", "origin", "locked", "enabled"]
    title: str
    variable: int = 0


def _fields(system: System) -> list[Field]:
    # In a wide table, inputs that no rule tests go last, so that the rules stay in view.
    tested = {c.variable for rule in system.rules for c in rule.conditions if c.source == "input"}
    inputs = [Field("input", variable.name, index) for index, variable in enumerate(system.inputs)]
    idle = [field for field in inputs if len(inputs) > 4 and tested and field.variable not in tested]
    return [
        Field("strength", "Firing"),
        *(field for field in inputs if field not in idle),
        Field("connective", "Join"),
        *(Field("output", f"→ {output.name}", index) for index, output in enumerate(system.outputs)),
        Field("weight", "Weight"),
        Field("enabled", "On"),
        Field("locked", "Lock"),
        Field("origin", "Origin"),
        *idle,
    ]


class RuleModel(QAbstractTableModel):
    # The changed rules by their positions.
    edited = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.system = System()
        self.fields: list[Field] = []
        self.strengths: Sequence[float] = ()

    def set_system(self, system: System) -> bool:
        """Follow the system; say whether the columns have changed."""
        same_rules = system.rules is self.system.rules
        same_names = [v.name for v in system.variables] == [v.name for v in self.system.variables]
        fields = self.fields if same_rules and same_names and self.fields else _fields(system)
        rearranged = fields != self.fields
        if rearranged or len(system.rules) != len(self.system.rules):
            self.beginResetModel()
            self.system, self.fields, self.strengths = system, fields, ()
            self.endResetModel()
        self.system = system
        return rearranged

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.system.rules)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        if section >= len(self.fields):
            return None
        field = self.fields[section]
        tips = {"strength": "Firing strength at the probe", "locked": "Learners keep a locked rule as it is"}
        return {
            Role.DisplayRole: field.title,
            Role.ToolTipRole: tooltip(tips.get(field.kind, field.title)),
        }.get(Role(role))

    def flags(self, index: Index) -> Qt.ItemFlag:
        kind, flags = (
            self.fields[index.column()].kind,
            Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable,
        )
        if kind in ("locked", "enabled"):
            return flags | Qt.ItemFlag.ItemIsUserCheckable
        return flags | Qt.ItemFlag.ItemIsEditable if kind == "weight" else flags

    def statements(self, rule: Rule, field: Field) -> list[tuple[int, str]]:
        """The terms that a rule names in one column, each with its text."""
        if field.kind == "input":
            variable = self.system.inputs[field.variable]
            mine = [c for c in rule.conditions if (c.source, c.variable) == ("input", field.variable)]
            return [
                (c.term, hedge_words(c.hedges) + ("" if "any" in c.hedges else term_name(variable, c.term)))
                for c in mine
            ]
        output = self.system.outputs[field.variable]
        mine = [c for c in rule.consequents if c.output == field.variable]
        return [
            (c.term, hedge_words(c.hedges) + "not " * c.negated + term_name(output, c.term)) for c in mine
        ]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        rule, field = self.system.rules[index.row()], self.fields[index.column()]
        if role == Role.ToolTipRole:
            return tooltip(sentence(self.system, rule))
        if role == Role.ForegroundRole:
            return QColor(colours().muted) if field.kind == "origin" or not rule.enabled else None
        if role not in (Role.DisplayRole, Role.EditRole, Role.DecorationRole, Role.CheckStateRole):
            return None
        match field.kind, role:
            case "input" | "output", Role.DisplayRole:
                return ", ".join(text for _, text in self.statements(rule, field)) or ANY
            case "input" | "output", Role.DecorationRole:
                return next((swatch(series_colour(term)) for term, _ in self.statements(rule, field)), None)
            case "connective", Role.DisplayRole:
                return rule.antecedent.connective.upper() if rule.is_flat else "( )"
            case "weight", Role.DisplayRole | Role.EditRole:
                return f"{rule.weight:.10g}"
            case "origin", Role.DisplayRole:
                return rule.origin
            case "locked" | "enabled", Role.CheckStateRole:
                return Qt.CheckState.Checked if getattr(rule, field.kind) else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        rule, kind = self.system.rules[index.row()], self.fields[index.column()].kind
        if role == Role.CheckStateRole:
            self.edited.emit({index.row(): replace(rule, **{kind: not getattr(rule, kind)})})
        elif (weight := read_number(value)) is None or weight < 0:
            self.refused.emit(f"A weight is a number, 0 or more, not '{value}'")
        elif value != self.data(index):
            self.edited.emit({index.row(): replace(rule, weight=weight)})
        return True

    def choices(self, rule: Rule, field: Field) -> list[tuple[str, int | None, Rule]]:
        """What a cell's drop-down offers: a name, the term whose colour it has, and the rule as it would be."""
        if field.kind == "connective" and rule.is_flat:
            parts = rule.antecedent.parts
            return [(c.upper(), None, replace(rule, antecedent=Compound(c, parts))) for c in ("and", "or")]
        place, offered = field.variable, []
        if field.kind == "input" and rule.is_flat:
            variable = self.system.inputs[place]
            offered.append(("any (don't care)", None, with_condition(rule, place, None)))
            for negated, term in product((False, True), range(len(variable.terms))):
                changed = with_condition(rule, place, Condition(place, term, ("not",) if negated else ()))
                offered.append(("not " * negated + term_name(variable, term), term, changed))
        elif field.kind == "output":
            output = self.system.outputs[place]
            offered.append(("nothing", None, with_consequent(rule, place, None)))
            for negated, term in product(
                (False, True) if output.has_area else (False,), range(len(output.terms))
            ):
                changed = with_consequent(rule, place, Consequent(place, term, negated))
                offered.append(("not " * negated + term_name(output, term), term, changed))
        return offered


class _Cells(QStyledItemDelegate):
    def __init__(self, model: RuleModel, parent: QWidget) -> None:
        super().__init__(parent)
        self.rules = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        kind, box, look = (
            self.rules.fields[index.column()].kind,
            option.rect.adjusted(4, 3, -4, -3),
            colours(),
        )
        painter.save()
        if kind == "strength" and index.row() < len(self.rules.strengths):
            strength = self.rules.strengths[index.row()]
            painter.fillRect(box, faded(look.muted, 0.12))
            if strength > 0:
                painter.fillRect(
                    box.adjusted(0, 0, round((min(strength, 1) - 1) * box.width()), 0),
                    faded(look.accent, 0.5),
                )
            painter.setPen(QColor(look.text if strength > 0 else look.muted))
            painter.drawText(
                box, Qt.AlignmentFlag.AlignCenter, f"{strength:.2f}" if strength == strength else "?"
            )
        elif kind in ("input", "output", "connective"):
            painter.setPen(QColor(look.muted))
            painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, "▾")
        painter.restore()


class RuleTable(QTableView):
    delete_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rules = RuleModel()
        self.menu = QMenu(self)
        self.setModel(self.rules)
        self.setItemDelegate(_Cells(self.rules, self))
        self.setAccessibleName("Rules")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setHighlightSections(False)
        self.clicked.connect(self._open_cell)

    def set_system(self, system: System) -> None:
        names_before = [[term.name for term in variable.terms] for variable in self.rules.system.variables]
        if self.rules.set_system(system) or names_before != [
            [t.name for t in v.terms] for v in system.variables
        ]:
            self._fit_columns()
        self.viewport().update()

    def set_strengths(self, strengths: Sequence[float]) -> None:
        self.rules.strengths = strengths
        self.viewport().update()

    def _fit_columns(self) -> None:
        width, system = self.fontMetrics().horizontalAdvance, self.rules.system
        for column, field in enumerate(self.rules.fields):
            needed = {
                "strength": 62,
                "connective": width("AND") + 28,
                "origin": width("learned") + 14,
            }.get(field.kind, 0)
            if field.kind in ("input", "output"):
                variable = (system.inputs if field.kind == "input" else system.outputs)[field.variable]
                names = [term_name(variable, term) for term in range(min(len(variable.terms), 30))]
                needed = max(map(width, names), default=0) + 50
            self.setColumnWidth(column, min(max(needed, width(field.title) + 16), 210))

    @property
    def selected_rules(self) -> list[int]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)})

    def _open_cell(self, index: Index) -> None:
        rule, field = self.rules.system.rules[index.row()], self.rules.fields[index.column()]
        if field.kind == "weight":
            self.edit(index)
        elif choices := self.rules.choices(rule, field):
            self.menu.clear()
            for name, term, changed in choices:
                action = QAction(caption(shortened(name)), self.menu)
                if term is not None:
                    action.setIcon(swatch(series_colour(term)))
                action.triggered.connect(partial(self._pick, index.row(), changed))
                self.menu.addAction(action)
                if changed == rule:
                    self.menu.setActiveAction(action)
            self.menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
        elif field.kind in ("input", "connective"):
            self.rules.refused.emit(
                "This rule is more than a row of drop-downs can hold. Edit its text, below."
            )

    def _pick(self, row: int, rule: Rule) -> None:
        self.rules.edited.emit({row: rule})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_requested.emit()
        elif (
            event.key() == Qt.Key.Key_Return and index.isValid() and self.state() == QTableView.State.NoState
        ):
            self._open_cell(index)
        else:
            super().keyPressEvent(event)
