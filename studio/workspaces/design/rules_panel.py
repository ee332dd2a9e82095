"""The rule base: its table, and the selected rule as text that can be edited."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ....engine.edits import rules as edits
from ....engine.errors import UserError
from ....engine.model import Rule, System
from ....engine.rule_text import RuleText
from ....engine.sentences import counted
from ....widgets.controls import Message, TextField, column, label, row, tool
from ....widgets.rule_table import RuleTable
from ...document import Document


class RulesPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.table = RuleTable()
        self.message = Message()
        self.text = TextField("The rule as text")
        self.count = label(style="muted")
        self.add = tool("plus", "Add a rule", self._add, "Rule")
        self.duplicate = tool(
            "content-duplicate", "Duplicate the selected rules", self._duplicate, "Duplicate"
        )
        self.delete = tool("trash-can-outline", "Delete the selected rules", self._delete, "Delete")
        heading = row(label("Rules", "heading"), self.count, None, self.add, self.duplicate, self.delete)
        self.setLayout(column(heading, (self.table, 1), self.message, self.text, spacing=4))
        self.table.rules.edited.connect(self._change)
        self.table.rules.refused.connect(self.message.error)
        self.table.delete_requested.connect(self._delete)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.text.entered.connect(self._read_text)
        document.history.indexChanged.connect(self.message.hide)

    def refresh(self, system: System) -> None:
        self.table.set_system(system)
        summary = f"{counted(len(system.rules), 'rule')}, {counted(system.condition_count, 'condition')}"
        self.count.setText(summary if system.rules else "None yet: add one, then click its cells")
        if not self.document.is_previewing:
            self._show_selection()

    def _show_selection(self) -> None:
        system, selected = self.table.rules.system, self.table.selected_rules
        self.duplicate.setEnabled(bool(selected))
        self.delete.setEnabled(bool(selected))
        self.text.show_text(RuleText(system).write(system.rules[selected[0]]) if len(selected) == 1 else "")
        self.text.setPlaceholderText(
            "Type a new rule: IF a is very low AND (b is high OR c is not low) THEN y is big"
        )

    def _edit(self, text: str, change: Callable[[System], System], select_last: bool = False) -> None:
        try:
            changed = change(self.document.settled.system or System())
        except UserError as error:
            self.message.error(str(error))
            return
        self.message.hide()
        self.document.edit_system(text, changed)
        if select_last:
            self.table.selectRow(len(changed.rules) - 1)

    def _change(self, changed: dict[int, Rule]) -> None:
        self._edit("Change a rule", lambda system: edits.change_rules(system, changed))

    def _add(self) -> None:
        self._edit("Add a rule", edits.add_rule, select_last=True)

    def _duplicate(self) -> None:
        self._edit(
            "Duplicate rules", lambda system: edits.duplicate_rules(system, self.table.selected_rules), True
        )

    def _delete(self) -> None:
        self._edit("Delete rules", lambda system: edits.delete_rules(system, self.table.selected_rules))

    def _read_text(self, text: str) -> None:
        selected = self.table.selected_rules

        def change(system: System) -> System:
            if len(selected) != 1:
                return edits.append_rules(system, [RuleText(system).read(text)])
            return edits.change_rules(
                system, {selected[0]: RuleText(system).read(text, system.rules[selected[0]])}
            )

        if text.strip():
            self._edit("Type a rule", change)
