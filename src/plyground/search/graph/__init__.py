"""Solves a game by listing every position that can be reached, where a search could not end.

Without chance that is retrograde analysis, and with it value iteration. Play that never ends is
worth 0, as a draw is.
"""

from typing import Final, NamedTuple, TypeAlias

from plyground.native import Words, new_words

Floats: TypeAlias = "memoryview[float]"

ROOT: Final = 0


class Graph(NamedTuple):
    """A node with no edges is an end of the game. All ends of one utility share a node."""

    movers: Words
    first_edges: Words
    edge_ends: Words
    utilities: Floats  # of the ends, for player 0
    edges: Words  # the child, and in the lowest bit whether the action resets the clock
    weights: Floats  # of chance's edges. Those of one node add up to 1


def new_floats(count: int) -> Floats:
    """Zeros that take memory only once touched."""
    return new_words(count).cast("B").cast("d")


def edge_to(child: int, resets_clock: bool) -> int:
    """The word of an edge."""
    return 2 * child + (1 if resets_clock else 0)


def child_of(graph: Graph, edge: int) -> int:
    """The node that an edge leads to."""
    return graph.edges[edge] >> 1


def resets_clock(graph: Graph, edge: int) -> bool:
    """Whether the edge's action is not a quiet ply."""
    return graph.edges[edge] & 1 == 1


def edges_of(graph: Graph, node: int) -> range:
    """The edges that leave a node."""
    return range(graph.first_edges[node], graph.edge_ends[node])


def is_end(graph: Graph, node: int) -> bool:
    """Whether the game is over at the node."""
    return graph.first_edges[node] == graph.edge_ends[node]
