"""The strongly connected components of a graph, by Tarjan's algorithm without recursion."""

from typing import NamedTuple

from plyground.native import Words
from plyground.search.graph.layout import ROOT, Graph, child_of
from plyground.search.worker import Worker, visit


class Components(NamedTuple):
    """The nodes in an order in which each component comes after all that it can lead to."""

    order: Words
    ends: Words  # by node: where its component ends in that order


class Scratch(NamedTuple):
    """The depth-first search's memory. All start as zeros."""

    numbers: Words  # by node, from 1 in the order of discovery
    lowest: Words  # by node: the lowest number that it reaches among unfinished nodes
    edges_done: Words
    path: Words
    unfinished: Words


def find_components(worker: Worker, graph: Graph, found: Components, scratch: Scratch) -> int:
    """Fill in `found` for all that the root leads to."""
    numbers, lowest, edges_done, path, unfinished = scratch
    path[0] = unfinished[0] = ROOT
    numbers[ROOT] = lowest[ROOT] = depth = waiting = discovered = 1
    placed = 0
    while depth > 0:
        node = path[depth - 1]
        edge = graph.first_edges[node] + edges_done[node]
        if edge < graph.edge_ends[node]:
            child = child_of(graph, edge)
            if numbers[child] == 0:
                if not visit(worker):
                    return 0
                numbers[child] = lowest[child] = discovered = discovered + 1
                path[depth] = unfinished[waiting] = child
                depth, waiting = depth + 1, waiting + 1
            else:
                edges_done[node] += 1
                if found.ends[child] == 0:
                    lowest[node] = min(lowest[node], lowest[child])
            continue
        depth -= 1
        if lowest[node] == numbers[node]:
            start = placed
            while placed == start or found.order[placed - 1] != node:
                waiting -= 1
                found.order[placed], placed = unfinished[waiting], placed + 1
            for place in range(start, placed):
                found.ends[found.order[place]] = placed
    return 0
