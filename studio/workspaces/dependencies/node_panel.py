"""One node's table and what stands out in it or, with none selected, the whole network's clearest findings."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ....engine.graphical.findings import degree_text, findings, strongest
from ....engine.graphical.network import DependencyNetwork
from ....engine.graphical.queries import Beliefs, Evidence
from ....widgets.controls import Choice, boxed, column, label, row
from ....widgets.text_table import MAX_WRAPPED_ROWS, TextTable


class NodePanel(QWidget):
    # A node's position, or None for the whole network.
    node_chosen = Signal(object)
    # A node, and its observed value or None.
    value_chosen = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[DependencyNetwork | None, int | None] = None, None
        self._subjects: list[int] = []
        self.node = Choice("Node")
        self.node.chosen.connect(self.node_chosen)
        self.evidence = Choice("Evidence")
        self.evidence.chosen.connect(lambda value: self.value_chosen.emit(self.node.value, value))
        self.findings = TextTable("What stands out")
        self.findings.horizontalHeader().hide()
        self.findings.picked.connect(lambda place: self.node_chosen.emit(self._subjects[place]))
        self.nothing = label(style="muted", wrap=True)
        self.table_title = label(style="heading", wrap=True)
        self.table = TextTable("The node's table")
        self.notes = TextTable("Notes")
        self.notes.horizontalHeader().hide()
        self._evidence_row = boxed(row(label("Evidence"), (self.evidence, 1)))
        self.setLayout(
            column(
                row(label("Node", "heading"), (self.node, 1)),
                self._evidence_row,
                label("What stands out", "heading"),
                self.nothing,
                (self.findings, 4),
                self.table_title,
                (self.table, 5),
                (self.notes, 2),
            )
        )

    def show_node(self, network: DependencyNetwork, index: int | None) -> None:
        if self._shown[0] is network and self._shown[1] == index:
            return
        self._shown = network, index
        self.node.offer([(None, "The whole network"), *enumerate(node.name for node in network.nodes)])
        self.node.select(index)
        if index is None:
            found = strongest(network, range(len(network.nodes)))
        else:
            found = findings(network, index) + strongest(network, network.graph.succ[index])
        found = found[:MAX_WRAPPED_ROWS]
        self._subjects = [finding.node for finding in found]
        self.findings.show_rows([""], len(found), lambda place: [found[place].sentence])
        has_edges = network.edges if index is None else network.graph.degree[index]
        self.nothing.setText(
            "No combination stands out clearly." if has_edges else "No dependency was found."
        )
        self.nothing.setVisible(not found)
        self._evidence_row.setVisible(index is not None)
        self.table.setVisible(index is not None)
        self.notes.setVisible(index is None and bool(network.notes))
        self.table_title.setVisible(index is not None or bool(network.notes))
        if index is None:
            self.table_title.setText("Notes")
            self.notes.show_rows([""], len(network.notes), lambda place: [network.notes[place]])
        else:
            self._show_table(network, index)

    def show_beliefs(self, found: Beliefs, evidence: Evidence) -> None:
        network, index = self._shown
        if network and index is not None:
            values, degrees = network.nodes[index].values, found[index] if found else None
            if degrees is not None and index not in evidence:
                values = [f"{v}  ({degree_text(network, d)})" for v, d in zip(values, degrees, strict=True)]
            self.evidence.offer([(None, "none"), *enumerate(values)])
            self.evidence.select(evidence.get(index))

    def _show_table(self, network: DependencyNetwork, index: int) -> None:
        node = network.nodes[index]
        degrees = network.local_model(index).reshape(len(node.values), -1)
        rows = network.joint(index).reshape(degrees.shape).sum(axis=0)
        parents = ", ".join(network.nodes[parent].name for parent in node.parents)
        link = "Possibility, together with" if network.is_possibilistic else "Probability, given"
        self.table_title.setText(f"{link} {parents}" if parents else link.split(",")[0])
        header = ["When", *node.values, *([] if network.is_possibilistic else ["Rows"])]

        def cells(place: int) -> list[str]:
            when = ", ".join(value for _, value in network.combination(index, place)) if parents else "always"
            figures = (degree_text(network, degree) for degree in degrees[:, place].tolist())
            return [when, *figures, f"{rows[place]:,.0f}"][: len(header)]

        self.table.show_rows(header, math.prod(network.shape(index)[1:]), cells, [parents, *node.values])
        # Many values scroll sideways, and must not squeeze the combinations out.
        sections = self.table.horizontalHeader()
        sections.setSectionResizeMode(0, sections.ResizeMode.Interactive)
        spare = self.width() - 20 - (sections.length() - sections.sectionSize(0))
        sections.resizeSection(0, max(spare, 110))
        if self.table.wordWrap():
            self.table.resizeRowsToContents()
