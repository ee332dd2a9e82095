"""A model drawn as layers of nodes and links, with its activations for one row."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .explanations import offered_value
from .inference import trace
from .model import Condition, Model, System
from .neural.network import NeuralNetwork
from .neural.text import unit_names
from .sentences import number, term_name
from .shapes import ClassLabel

MOST_RULES = 16
MOST_NODES = 24
MOST_UNITS = 12


@dataclass(frozen=True)
class Node:
    name: str
    value: str
    # From 0 to 1.
    activation: float = 0.0
    # The position of the term or class whose colour it has.
    colour: int | None = None


@dataclass(frozen=True)
class Link:
    """From a node of the layer before to a node of this one."""

    start: int
    end: int
    activation: float
    colour: int | None = None
    # In a neural network, a link is drawn by its weight.
    weight: float | None = None


@dataclass(frozen=True)
class Layer:
    title: str
    nodes: tuple[Node, ...]
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Network:
    layers: tuple[Layer, ...]
    note: str


def network_of(system: Model, row: Floats, output: int) -> Network:
    return _rules_as_network(system, row, output) if isinstance(system, System) else weights_of(system, row)


def weights_of(network: NeuralNetwork, row: Floats | None = None) -> Network:
    """A neural network's units, with their values for a row, or else with their biases. Of a wide layer, it has
    the units with the largest weights."""
    names, matrices = unit_names(network), [layer.matrix for layer in network.layers]
    sizes = [*(np.abs(matrix).sum(axis=0) for matrix in matrices), np.abs(matrices[-1]).sum(axis=1)]
    kept = [sorted(np.argsort(-size, kind="stable")[:MOST_UNITS].tolist()) for size in sizes]
    heaviest = max(np.abs(matrix).max(initial=0) for matrix in matrices) or 1
    values = None if row is None else [layer[0] for layer in network.forward(row.reshape(1, -1))[0]]

    def node(depth: int, unit: int) -> Node:
        is_class = depth == len(matrices) and network.class_output is not None
        colour = unit + network.shares_a_unit if is_class else None
        if values is not None:
            value = values[depth][unit]
            return Node(names[depth][unit], f"{value:.2f}", float(np.nan_to_num(value)), colour)
        bias = f"{network.layers[depth - 1].biases[unit]:+.2f}" if depth else ""
        return Node(names[depth][unit], bias, 0.0, colour)

    def links(depth: int) -> tuple[Link, ...]:
        weights = matrices[depth - 1][np.ix_(kept[depth], kept[depth - 1])]
        return tuple(
            Link(start, end, float(abs(weight) / heaviest), weight=float(weight))
            for (end, start), weight in np.ndenumerate(weights)
        )

    titles = ["Inputs, scaled", *(layer.activation for layer in network.layers)]
    layers = tuple(
        Layer(title, tuple(node(depth, unit) for unit in kept[depth]), links(depth) if depth else ())
        for depth, title in enumerate(titles)
    )
    shown, whole = sum(map(len, kept)), sum(network.widths)
    part = f"{shown} of {whole:,} units. " * (shown < whole)
    return Network(layers, f"{part}Dashed weights are negative{'; units show their bias' * (row is None)}")


def _rules_as_network(system: System, row: Floats, output: int) -> Network:
    """NEFCLASS's three layers for a rule classifier, and ANFIS's five for a weighted output.

    Of a large rule base, it has the rules that fire most strongly, and what they use.
    """
    firing, result = trace(system, row.reshape(1, -1))
    value, activations = result.values[0, output], np.nan_to_num(firing.activations[output][:, 0])
    target = system.outputs[output]
    # A class that is scored by a Sugeno output shows the network of the winning score.
    winner = target.terms[int(value)].shape if target.classes and not np.isnan(value) else None
    if isinstance(winner, ClassLabel) and winner.scored_by is not None:
        return _rules_as_network(system, row, winner.scored_by)
    strengths = np.nan_to_num(firing.strengths()[:, 0])
    concluded = {
        i: c.term for i, rule in enumerate(system.rules) for c in rule.consequents if c.output == output
    }
    rules = sorted(sorted(concluded, key=lambda index: -strengths[index])[:MOST_RULES])
    tests = [
        (c, place)
        for place, index in enumerate(rules)
        for c in system.rules[index].conditions
        if c.source == "input"
    ]
    inputs = sorted({condition.variable for condition, _ in tests})[:MOST_NODES]
    tests = [(condition, place) for condition, place in tests if condition.variable in inputs]
    terms = sorted({(condition.variable, condition.term) for condition, _ in tests})

    def degree(condition: Condition) -> float:
        return float(np.nan_to_num(firing.degree(condition)[0]))

    def input_node(index: int) -> Node:
        variable, given = system.inputs[index], row[index]
        return Node(
            variable.name,
            variable.categories[int(given)] if variable.categories and given >= 0 else number(given),
        )

    first = Layer("Inputs", tuple(map(input_node, inputs)))
    rule_nodes = tuple(
        Node(f"rule {index + 1}", f"{strengths[index]:.2f}", strengths[index]) for index in rules
    )
    note = f"The {len(rules)} strongest of {len(concluded):,} rules" if len(rules) < len(concluded) else ""
    by_term = Layer(
        "Classes" if target.classes else "Output terms",
        tuple(Node(term_name(target, t), f"{level:.2f}", level, t) for t, level in enumerate(activations)),
        tuple(
            Link(place, concluded[index], strengths[index], concluded[index])
            for place, index in enumerate(rules)
        ),
    )
    if target.classes:
        weights = tuple(Link(inputs.index(c.variable), place, degree(c), c.term) for c, place in tests)
        note = (
            note
            or "A link from an input is a fuzzy set, in its term's colour; the thicker, the higher its degree"
        )
        return Network((first, Layer("Rules", rule_nodes, weights), by_term), note)

    degrees = [degree(Condition(*term)) for term in terms]
    memberships = Layer(
        "1 Memberships",
        tuple(
            Node(term_name(system.inputs[v], t), f"{d:.2f}", d, t)
            for (v, t), d in zip(terms, degrees, strict=True)
        ),
        tuple(Link(inputs.index(v), place, degrees[place], t) for place, (v, t) in enumerate(terms)),
    )
    firings = Layer(
        "2 Firing",
        rule_nodes,
        tuple(Link(terms.index((c.variable, c.term)), place, degree(c), c.term) for c, place in tests),
    )
    answer = (Node(target.name, number(value), 1.0),)
    if target.has_area or (target.aggregation != "sum" and target.kind != "tsukamoto"):
        last = Layer(
            "Defuzzified", answer, tuple(Link(t, 0, level, t) for t, level in enumerate(activations))
        )
        return Network((first, memberships, firings, by_term, last), note)
    shares = strengths[rules] / (sum(strengths[list(concluded)]) or 1)
    straight = tuple(Link(place, place, share) for place, share in enumerate(shares))
    crossing = tuple(Link(a, b, shares[a] * (a == b)) for a in range(len(rules)) for b in range(len(rules)))
    consequents = [
        offered_value(firing, target, concluded[index], strengths[index, None])[0] for index in rules
    ]
    return Network(
        (
            first,
            memberships,
            firings,
            Layer("3 Shares", tuple(Node("", f"{share:.2f}", share) for share in shares), crossing),
            Layer(
                "4 Consequents",
                tuple(Node("", f"× {number(f)}", s) for f, s in zip(consequents, shares, strict=True)),
                straight,
            ),
            Layer("5 Sum", answer, tuple(Link(place, 0, share) for place, share in enumerate(shares))),
        ),
        note,
    )
