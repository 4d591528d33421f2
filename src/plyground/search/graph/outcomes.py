"""The results of a graph without chance.

A score is for player 0: the rank of the game's end times `RANK`, less the plies to that end. So a
larger margin is better, and then a quicker win or a slower loss. A draw is 0.
"""

from typing import Final, NamedTuple

from plyground.native import Words
from plyground.search.graph import Graph, child_of, edges_of, is_end, resets_clock
from plyground.search.worker import Worker, visit

RANK: Final = 1 << 32


class Parents(NamedTuple):
    """The edges of a graph, backwards. Those of a node run up to where the next node's start."""

    starts: Words
    nodes: Words


class Retrograde(NamedTuple):
    """The memory of a retrograde analysis."""

    ends: Words  # those that are not drawn, from the highest rank down
    scores: Words  # at first, only of those
    queue: Words
    open_edges: Words  # how many of each node's edges are not yet known to lose


class Layers(NamedTuple):
    """The scores of all nodes, at three readings of the clock."""

    after_reset: Words
    now: Words
    later: Words  # by one quiet ply


def one_ply_before(score: int) -> int:
    """The score of the same end, from a ply further away."""
    return score - 1 if score > 0 else score + 1 if score < 0 else 0


def list_parents(worker: Worker, graph: Graph, count: int, parents: Parents) -> int:
    """Fill in the parents of the first `count` nodes, by a counting sort."""
    starts = parents.starts
    for node in range(count):
        if not visit(worker):
            return 0
        for edge in edges_of(graph, node):
            starts[child_of(graph, edge)] += 1
    for node in range(count):
        starts[node + 1] += starts[node]
    for node in range(count):
        if not visit(worker):
            return 0
        for edge in edges_of(graph, node):
            starts[child_of(graph, edge)] -= 1
            parents.nodes[starts[child_of(graph, edge)]] = node
    return 0


def spread(worker: Worker, graph: Graph, parents: Parents, work: Retrograde, end_count: int) -> int:
    """Retrograde analysis: score all the nodes, from each end in turn.

    A node is won by its first child that is won for the mover, and lost by the last of its children
    once all are lost. A node that is never reached is drawn.
    """
    ends, scores, queue, open_edges = work
    for index in range(end_count):
        queue[0], head, tail = ends[index], 0, 1
        while head < tail:
            if not visit(worker):
                return 0
            child, head = queue[head], head + 1
            for place in range(parents.starts[child], parents.starts[child + 1]):
                node = parents.nodes[place]
                if scores[node] == 0:
                    open_edges[node] -= 1
                    if open_edges[node] == 0 or (scores[child] > 0) == (graph.movers[node] == 0):
                        scores[node] = one_ply_before(scores[child])
                        queue[tail], tail = node, tail + 1
    return 0


def step_back(worker: Worker, graph: Graph, count: int, layers: Layers) -> int:
    """Score each node at one reading of the clock. Returns how many differ from a ply later."""
    changes = 0
    for node in range(count):
        if not visit(worker):
            return 0
        if not is_end(graph, node):
            sign = 1 - 2 * graph.movers[node]
            best = sign * score_of_edge(graph, layers, graph.first_edges[node])
            for edge in edges_of(graph, node):
                best = max(best, sign * score_of_edge(graph, layers, edge))
            layers.now[node] = sign * best
            changes += layers.now[node] != layers.later[node]
    return changes


def score_of_edge(graph: Graph, layers: Layers, edge: int) -> int:
    """What taking the edge now is worth."""
    child = child_of(graph, edge)
    score = layers.after_reset[child] if resets_clock(graph, edge) else layers.later[child]
    return one_ply_before(score)
