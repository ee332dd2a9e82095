"""The Design workspace: its panels, and the probe that they share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout, QTabWidget

from ....engine.edits.variables import change_output_kind, change_variable, new_system
from ....engine.explanations import Explanation, explain
from ....engine.model import System
from ....engine.reach import reachable_range
from ....engine.sentences import number
from ....projects.project import Design
from ....widgets.controls import boxed, button, column, empty_view, label, panel, scrolling, split
from ....widgets.inference_form import InferenceForm
from ....widgets.probe_form import ProbeForm
from ...document import Document
from ...engine_thread import EngineThread
from ..base import Workspace
from .rules_panel import RulesPanel
from .surface_panel import SurfacePanel
from .variables_panel import VariablesPanel


class DesignWorkspace(Workspace):
    def __init__(self, document: Document, engine: EngineThread) -> None:
        super().__init__(document, engine)
        self.variables = VariablesPanel(document, engine)
        self.surface = SurfacePanel(document, engine)
        self.rules = RulesPanel(document)
        self.probe = ProbeForm()
        self.inference = InferenceForm()
        self.answer = label(style="figure", wrap=True)
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reach = label(style="muted", wrap=True)
        self.new_system = button("New system", self._start, primary=True)
        self._reach_of: tuple[System, int] | None = None

        self.side = QTabWidget()
        self.side.addTab(boxed(column((self.probe, 1), self.answer, self.reach, spacing=2)), "Probe")
        self.side.addTab(scrolling(self.inference), "Inference")
        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        left = split(down, (panel(self.variables), 390), (panel(self.rules), 280))
        right = split(down, (panel(self.surface), 390), (panel(self.side), 280))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(
            empty_view("This project has no system yet. Draw one, or learn one in Train.", self.new_system)
        )
        self._pages.addWidget(split(across, (left, 720), (right, 440)))

        self.variables.variable_selected.connect(self.refresh)
        self.surface.live.output_choice.chosen.connect(self.refresh)
        self.probe.moved.connect(document.move_probe)
        self.probe.refused.connect(self.complained)
        self.inference.refused.connect(self.complained)
        self.inference.system_changed.connect(
            lambda changes: self._edit(lambda system: replace(system, **changes))
        )
        self.inference.output_changed.connect(self._change_output)
        self.inference.kind_chosen.connect(self._change_kind)

    def refresh(self) -> None:
        system = self.document.system
        self._pages.setCurrentIndex(system is not None)
        if system is None:
            return
        probe = self.document.probe
        self.variables.refresh(system)
        self.rules.refresh(system)
        self.surface.refresh()
        self.probe.set_probe(system.inputs, probe)
        self.engine.live(self, lambda: explain(system, probe), lambda found: self._show_answer(system, found))
        position = self.variables.position
        if position is not None and position < len(probe):
            self.variables.editor.set_probe(probe[position])
        if not self.document.is_previewing:
            self.inference.set_system(system, self._output(system))
            self._find_reach(system)

    def _output(self, system: System) -> int | None:
        """The output selected among the variables, or else the one that the surface shows."""
        output = (self.variables.position or 0) - len(system.inputs)
        return (
            None if not system.outputs else output if output >= 0 else self.surface.live.output_choice.value
        )

    def _show_answer(self, system: System, explanation: Explanation) -> None:
        current = self.document.system
        if current is None or (len(system.rules), len(system.outputs)) != (
            len(current.rules),
            len(current.outputs),
        ):
            return
        self.rules.table.set_strengths(explanation.strengths)
        shown = self._output(current) or 0
        answers = explanation.answers
        self.answer.setText("\n".join(answers if len(answers) <= 3 else answers[shown : shown + 1]))
        if (self.variables.position or 0) >= len(current.inputs) and current.outputs:
            value = explanation.outputs[shown]
            self.variables.editor.set_probe(value if isinstance(value, float) else None)

    def _find_reach(self, system: System) -> None:
        output = self._output(system)
        if output is None or system.outputs[output].kind == "classes":
            self.reach.clear()
        elif self._reach_of is None or self._reach_of[0] is not system or self._reach_of[1] != output:
            self._reach_of = system, output

            def show(reach: tuple[float, float] | None) -> None:
                ends = (
                    f"{system.outputs[output].name} can reach about {number(reach[0])} to {number(reach[1])}"
                    if reach
                    else ""
                )
                self.reach.setText(ends)

            self.engine.live(self.reach, lambda: reachable_range(system, output), show)

    def _start(self) -> None:
        self.document.edit("New system", lambda project: project.with_design(Design(new_system())))

    def _edit(self, change: Callable[[System], System]) -> None:
        with self.reporting():
            if system := self.document.settled.system:
                self.document.edit_system("Change the inference", change(system))
        self.refresh()

    def _change_output(self, changes: dict[str, Any]) -> None:
        self._edit(
            lambda system: change_variable(
                system, len(system.inputs) + (self._output(system) or 0), **changes
            )
        )

    def _change_kind(self, kind: Any) -> None:
        self._edit(lambda system: change_output_kind(system, self._output(system) or 0, kind))


create = DesignWorkspace
