"""The workspace: the choices on the left, the network in the middle, and the selected node on the right."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStackedWidget, QWidget

from ....engine.errors import UserError
from ....engine.graphical.network import DependencyNetwork
from ....engine.graphical.queries import Beliefs, Evidence, beliefs, shortfall
from ....engine.sentences import counted
from ....projects.sessions.dependencies import DependenciesSession
from ....widgets.controls import Message, boxed, button, column, empty_view, label, panel, row, split, tool
from ....widgets.dependency_graph import DependencyGraph
from ...document import Document
from ...engine_thread import EngineThread
from ...table_choice import TableChoice
from ..base import Workspace
from .figures import neighbourhood
from .learner import Learner, on_table
from .node_panel import NodePanel
from .setup_panel import SetupPanel

ADVICE = (
    "Find out which columns of a table depend on which.\nOpen a file, or choose one of the project's tables."
)
HINT = "Click a name to see its table, or a value to set it as evidence."


class DependenciesWorkspace(Workspace):
    def __init__(self, document: Document, engine: EngineThread) -> None:
        super().__init__(document, engine)
        self.learner = Learner(document, engine, self)
        self.learner.changed.connect(self._follow)
        self.reset()
        self.setup = SetupPanel(TableChoice(self, on_table))
        self.setup.edited.connect(self._edit)
        self.graph = DependencyGraph()
        self.graph.node_clicked.connect(self._select)
        self.graph.value_clicked.connect(self._toggle)
        self.details = NodePanel()
        self.details.node_chosen.connect(self._find)
        self.details.value_chosen.connect(self._observe)
        self._details_panel = panel(self.details)
        parts = split(
            Qt.Orientation.Horizontal,
            (panel(self.setup), 220),
            (self._middle(), 572),
            (self._details_panel, 368),
        )
        parts.setStretchFactor(1, 1)
        self.setLayout(column(parts))

    def _middle(self) -> QWidget:
        self.summary, self.given = label(style="heading"), label(style="muted", wrap=True)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress_bar = QProgressBar(maximum=1000, textVisible=False)
        self.progress_bar.setFixedSize(110, 12)
        self.stop_button = button("Stop", self.learner.stop, tip="Stop, and keep the edges found so far")
        self.learn_button = button("Learn", self._learn, primary=True)
        self.neighbours = tool(
            "target",
            "Show only the selected node, its parents and its children",
            self.refresh,
            "Neighbours",
            True,
        )
        self.zoom_in = tool("magnify-plus-outline", "Zoom in", lambda: self.graph.zoom(1.4))
        self.zoom_out = tool("magnify-minus-outline", "Zoom out", lambda: self.graph.zoom(1 / 1.4))
        self.fit_button = tool("fit-to-screen-outline", "Fit the network into view", self.graph.fit)
        self._tools = boxed(row(self.neighbours, self.zoom_out, self.zoom_in, self.fit_button, spacing=0))
        self.clear_button = button("Clear evidence", lambda: self._set_evidence("Clear the evidence", {}))
        self.open_button = button("Open a table…", self.setup.table.ask_for_file, primary=True)
        self.message = Message()
        self.pages = QStackedWidget()
        for page in (empty_view(ADVICE, self.open_button), QWidget(), self.graph):
            self.pages.addWidget(page)
        self._evidence_row = boxed(row((self.given, 1), self.clear_button))
        top = row((self.summary, 1), self.progress_bar, self.stop_button, self.learn_button, self._tools)
        return panel(top, (self.pages, 1), self.message, self._evidence_row)

    @property
    def session(self) -> DependenciesSession:
        return self.document.settled.dependencies or DependenciesSession()

    def reset(self) -> None:
        self.learner.reset()
        # The selected node, by name.
        self._selected = ""
        self._asked: tuple[DependencyNetwork | None, Evidence] = None, {}
        self._answered: DependencyNetwork | None = None
        self._beliefs: Beliefs = ()
        self._refusal = ""

    def open_file(self, path: Path) -> None:
        self.setup.table.read(path)

    def refresh(self) -> None:
        learner, session = self.learner, self.session
        learner.follow()
        network, is_busy = session.network, learner.job is not None
        self.setup.show_session(self.document.settled, session)
        for part in (self.progress_bar, self.stop_button):
            part.setVisible(is_busy)
        for part in (self._tools, self._evidence_row, self._details_panel):
            part.setVisible(network is not None)
        self.progress_bar.setValue(round(1000 * learner.share))
        is_unfinished = network.is_unfinished if network else not learner.problem
        self.learn_button.setVisible(bool(learner.wanted) and is_unfinished and not is_busy)
        self.pages.setCurrentIndex(2 if network else 1 if is_busy or learner.wanted else 0)
        self.summary.setText(f"{learner.phase}…" if is_busy else _summary(network) if network else "")
        if network:
            self._show_network(network, session.observed)
        if problem := learner.problem or (self._refusal if network else ""):
            self.message.error(problem)
        else:
            self.message.say(" ".join(network.warnings) if network else "")

    def _show_network(self, network: DependencyNetwork, evidence: Evidence) -> None:
        selected = network.positions.get(self._selected)
        is_narrowed = selected is not None and self.neighbours.isChecked()
        self.graph.set_network(network, neighbourhood(network, selected or 0) if is_narrowed else None)
        self.graph.select(selected)
        self.details.show_node(network, selected)
        if self._asked[0] is not network or self._asked[1] != evidence:
            self._ask(network, evidence)
        for view in (self.graph.set_beliefs, self.details.show_beliefs):
            view(self._beliefs if self._answered is network else (), evidence)
        facts = [
            f"{network.nodes[at].name} is {network.nodes[at].values[value]}" for at, value in evidence.items()
        ]
        more = f" and {len(facts) - 3} more" if facts[3:] else ""
        self.given.setText(f"Given that {' and '.join(facts[:3])}{more}." if facts else HINT)
        self.clear_button.setEnabled(bool(facts))

    def _ask(self, network: DependencyNetwork, evidence: Evidence) -> None:
        def compute() -> tuple[Beliefs, str]:
            try:
                found = beliefs(network, evidence)
            except UserError as error:
                return (), str(error)
            return found, shortfall(found)

        def show(answer: tuple[Beliefs, str]) -> None:
            if self._asked is question:
                self._answered, (self._beliefs, self._refusal) = network, answer
                self._follow()

        self._asked = question = network, evidence
        self.engine.live(self, compute, show)

    def _edit(self, text: str, session: DependenciesSession) -> None:
        self.document.edit(text, lambda project: replace(project, dependencies=session))

    def _learn(self) -> None:
        self.learner.learn()
        self.refresh()

    def _select(self, index: int | None) -> None:
        network = self.session.network
        self._selected = network.nodes[index].name if network and index is not None else ""
        self.refresh()

    def _find(self, index: int | None) -> None:
        self._select(index)
        if index is not None:
            self.graph.reveal(index)

    def _toggle(self, index: int, value: int) -> None:
        self._observe(index, None if self.session.observed.get(index) == value else value)
        # Among neighbours, selecting another node would move the cards from under the mouse.
        if not (self.neighbours.isChecked() and self._selected):
            self._select(index)

    def _observe(self, index: int, value: int | None) -> None:
        assert self.session.network
        node = self.session.network.nodes[index]
        others = {name: known for name, known in self.session.evidence.items() if name != node.name}
        if value is None:
            self._set_evidence(f"Take back the evidence on {node.name}", others)
        else:
            self._set_evidence(f"Set evidence on {node.name}", others | {node.name: node.values[value]})

    def _set_evidence(self, text: str, evidence: dict[str, str]) -> None:
        self._edit(text, replace(self.session, evidence=evidence))


def _summary(network: DependencyNetwork) -> str:
    size = f"{len(network.nodes)} nodes, {counted(len(network.edges), 'edge')}"
    return f"Stopped early: {size}" if network.is_unfinished else f"{size}, {counted(network.rows, 'row')}"


def create(document: Document, engine: EngineThread) -> Workspace:
    return DependenciesWorkspace(document, engine)
