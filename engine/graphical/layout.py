"""Where to draw a network: parents to the left of their children, and each connected part in a block of its own."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from networkx import DiGraph

Point = tuple[float, float]
COLUMN_GAP, ROW_GAP, BLOCK_GAP = 96.0, 14.0, 26.0
_SWEEPS = 4


@dataclass(frozen=True)
class Layout:
    centres: dict[int, Point]
    # For each (parent, child), the middle of the lane that it takes through each column between the two.
    lanes: dict[tuple[int, int], list[Point]]
    width: float
    height: float


def lay_out(graph: "DiGraph", width: float, heights: Mapping[int, float], aspect: float = 1.0) -> Layout:
    """Place boxes of one width, in a whole of about this ratio of width to height."""
    import networkx

    parts = sorted(networkx.weakly_connected_components(graph), key=lambda part: (-len(part), min(part)))
    blocks = [_block(graph, sorted(part), width, heights) for part in parts]
    side = math.sqrt(aspect * sum((b.width + BLOCK_GAP) * (b.height + BLOCK_GAP) for b in blocks))
    packings = (_shelved(blocks, side * factor) for factor in (0.8, 1.0, 1.2, 1.5))
    return min(packings, key=lambda layout: max(layout.width / aspect, layout.height))


def _shelved(blocks: list[Layout], room: float) -> Layout:
    room = max(room, *(block.width for block in blocks))
    centres, lanes = {}, {}
    left = top = right = bottom = 0.0
    for block in blocks:
        if left + block.width > room:
            left, top = 0.0, bottom + BLOCK_GAP
        centres |= {node: (left + x, top + y) for node, (x, y) in block.centres.items()}
        lanes |= {edge: [(left + x, top + y) for x, y in points] for edge, points in block.lanes.items()}
        right, bottom = max(right, left + block.width), max(bottom, top + block.height)
        left += block.width + BLOCK_GAP
    return Layout(centres, lanes, right, bottom)


def _block(graph: "DiGraph", nodes: list[int], width: float, heights: Mapping[int, float]) -> Layout:
    import networkx

    depth = {
        node: level
        for level, generation in enumerate(networkx.topological_generations(graph.subgraph(nodes)))
        for node in generation
    }
    for node in nodes:
        if not graph.pred[node] and graph.succ[node]:
            depth[node] = min(depth[child] for child in graph.succ[node]) - 1
    # An edge that skips columns gets a place in each, so that it runs between the boxes and never behind one.
    chains = {
        (parent, child): [(parent, child, level) for level in range(depth[parent] + 1, depth[child])]
        for parent, child in graph.out_edges(nodes)
    }
    steps = networkx.DiGraph()
    steps.add_nodes_from(nodes)
    for (parent, child), chain in chains.items():
        networkx.add_path(steps, [parent, *chain, child])
        depth |= {place: place[2] for place in chain}
    columns: list[list[Any]] = [[] for _ in range(max(depth.values()) + 1)]
    for place in steps:
        columns[depth[place]].append(place)

    y: dict[Any, float] = {}
    for column in columns:
        y |= _stacked(column, dict.fromkeys(column, 0.0), heights)
    sweeps = (columns[-2::-1], steps.succ), (columns[1:], steps.pred)
    for swept, neighbours in sweeps * _SWEEPS:
        for column in swept:
            wanted = {p: fmean([y[other] for other in neighbours[p]] or [y[p]]) for p in column}
            column.sort(key=wanted.__getitem__)
            y |= _stacked(column, wanted, heights)
    top = min(y[place] - heights.get(place, 0) / 2 for place in y)
    bottom = max(y[place] + heights.get(place, 0) / 2 for place in y)

    def centre(place: Any) -> Point:
        return depth[place] * (width + COLUMN_GAP) + width / 2, y[place] - top

    return Layout(
        {node: centre(node) for node in nodes},
        {edge: list(map(centre, chain)) for edge, chain in chains.items()},
        len(columns) * (width + COLUMN_GAP) - COLUMN_GAP,
        bottom - top,
    )


def _stacked(
    column: list[Any], wanted: Mapping[Any, float], heights: Mapping[int, float]
) -> dict[Any, float]:
    """The column's places one under another, and on average where they want to be."""
    offsets = [0.0]
    for upper, lower in pairwise(column):
        offsets.append(offsets[-1] + (heights.get(upper, 0) + heights.get(lower, 0)) / 2 + ROW_GAP)
    shift = fmean(wanted.values()) - fmean(offsets)
    return {place: offset + shift for place, offset in zip(column, offsets, strict=True)}
