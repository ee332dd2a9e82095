"""The network's drawing, for `fuzzystudio plot`."""

from ....engine.errors import UserError, require
from ....engine.graphical.network import DependencyNetwork
from ....engine.graphical.queries import beliefs
from ....projects.dependencies import learned
from ....projects.project import Project
from ....widgets.dependency_graph import DependencyGraph
from ....widgets.figure import Figure


def neighbourhood(network: DependencyNetwork, *nodes: int) -> set[int]:
    """These nodes, with their parents and their children."""
    return set(nodes).union(*({*network.graph.pred[node], *network.graph.succ[node]} for node in nodes))


def dependencies(project: Project, names: list[str]) -> Figure:
    session = project.dependencies
    if session and not session.network and (table := project.tables.get(session.table or 0)):
        session = learned(table, session)
    if not session or not (network := session.network):
        raise UserError(
            "The project has no dependency network; learn one in Explore, or with `dependencies -o`"
        )
    for name in names:
        require(name in network.positions, f"The network has no node '{name}'")
    graph = DependencyGraph()
    graph.set_network(network, neighbourhood(network, *map(network.positions.__getitem__, names)) or None)
    graph.set_beliefs(beliefs(network, session.observed), session.observed)
    return graph


FIGURES = {"dependencies": dependencies}
