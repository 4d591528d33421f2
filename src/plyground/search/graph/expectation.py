"""The expected utilities of a graph with chance, by value iteration from above and from below.

Each node has a ceiling for each player: the most that they can expect. The one's ceiling is the
negative of the other's floor, so the value is known to within their sum. Components are settled one
at a time, and one without a cycle takes a single sweep.
"""

import math
from typing import Final, NamedTuple

from plyground.game.contract import CHANCE
from plyground.native import Words
from plyground.search.graph import ROOT, Floats, Graph, child_of, edges_of, is_end
from plyground.search.worker import Worker, halted, visit

# If so many sweeps have not halved the gap, play may be able to go round for ever.
_SWEEPS_PER_TEST: Final = 16
UNREACHED: Final = 1 << 62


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
    """Find the strongly connected components, by Tarjan's algorithm without recursion."""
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


class Values(NamedTuple):
    """Bounds on the values of all nodes."""

    ceilings: Floats  # at `2 * node + player`
    scratch: Floats
    largest_utility: float
    precision: float  # how much each component may add to the gap


def value_at(values: Values, node: int) -> float:
    """The node's expected utility for player 0."""
    return (values.ceilings[2 * node] - values.ceilings[2 * node + 1]) / 2


def gap_at(values: Values, node: int) -> float:
    """The width of the range in which the node's value lies."""
    return values.ceilings[2 * node] + values.ceilings[2 * node + 1]


def iterate(worker: Worker, graph: Graph, count: int, parts: Components, values: Values) -> int:
    """Close in on the values of all `count` nodes."""
    ceilings = values.ceilings
    for node in range(count):
        ceilings[2 * node] = ceilings[2 * node + 1] = values.largest_utility
        if is_end(graph, node):
            utility = graph.utilities[node]
            ceilings[2 * node], ceilings[2 * node + 1] = utility, -utility
    start = 0
    while start < count and not halted(worker):
        end = parts.ends[parts.order[start]]
        if not is_end(graph, parts.order[start]):
            _settle(worker, graph, parts, values, start, end)
        start = end
    return 0


def _settle(
    worker: Worker, graph: Graph, parts: Components, values: Values, start: int, end: int
) -> None:
    goal = 0.0
    for place in range(start, end):
        for edge in edges_of(graph, parts.order[place]):
            if parts.ends[child_of(graph, edge)] != end:
                goal = max(goal, gap_at(values, child_of(graph, edge)))
    goal += values.precision
    sweeps, earlier_gap = 0, 2 * values.largest_utility
    while True:
        gap, has_moved = 0.0, False
        for place in range(start, end):
            if not visit(worker):
                return
            has_moved |= _back_up(graph, values, parts.order[place])
            gap = max(gap, gap_at(values, parts.order[place]))
        if gap <= goal:
            return
        sweeps += 1
        if sweeps % _SWEEPS_PER_TEST == 0 or not has_moved:
            if gap > earlier_gap / 2 or not has_moved:
                for player in range(2):
                    has_moved |= _deflate(worker, graph, parts, values, start, end, player)
            # Rounding alone is left.
            if not has_moved:
                return
            earlier_gap = gap


def _back_up(graph: Graph, values: Values, node: int) -> bool:
    """Lower the node's ceilings to what its children allow. Returns whether one fell."""
    ceilings, mover = values.ceilings, graph.movers[node]
    side = 0 if mover == CHANCE else mover
    own, other = (0.0, 0.0) if mover == CHANCE else (-math.inf, math.inf)
    for edge in edges_of(graph, node):
        child = 2 * child_of(graph, edge)
        if mover == CHANCE:
            own += graph.weights[edge] * ceilings[child]
            other += graph.weights[edge] * ceilings[child + 1]
        else:
            own, other = max(own, ceilings[child + side]), min(other, ceilings[child + 1 - side])
    return _lower(ceilings, 2 * node + side, own) | _lower(ceilings, 2 * node + 1 - side, other)


def _lower(ceilings: Floats, index: int, ceiling: float) -> bool:
    if ceiling < ceilings[index]:
        ceilings[index] = ceiling
        return True
    return False


def _deflate(
    worker: Worker,
    graph: Graph,
    parts: Components,
    values: Values,
    start: int,
    end: int,
    player: int,
) -> bool:
    """Lower the player's ceilings that only hold each other up, round a cycle.

    Endless play is worth 0. To expect more, the player needs a way out of the component that is
    worth as much, with no lower ceiling on it, while the opponent makes their best moves.
    """
    ceilings, reach = values.ceilings, values.scratch
    for place in range(start, end):
        reach[parts.order[place]] = min(0.0, ceilings[2 * parts.order[place] + player])
    has_risen = True
    while has_risen:
        has_risen = False
        for place in range(start, end):
            if not visit(worker):
                return False
            node = parts.order[place]
            way_out = _best_way_out(graph, parts, values, node, player)
            way_out = min(way_out, ceilings[2 * node + player])
            if way_out > reach[node]:
                reach[node], has_risen = way_out, True
    has_fallen = False
    for place in range(start, end):
        has_fallen |= _lower(ceilings, 2 * parts.order[place] + player, reach[parts.order[place]])
    return has_fallen


def _best_way_out(graph: Graph, parts: Components, values: Values, node: int, player: int) -> float:
    ceilings, is_opponent = values.ceilings, graph.movers[node] == 1 - player
    best = opponents_best = -math.inf
    for edge in edges_of(graph, node):
        child = child_of(graph, edge)
        is_inside = parts.ends[child] == parts.ends[node]
        reach = values.scratch[child] if is_inside else ceilings[2 * child + player]
        if not is_opponent:
            best = max(best, reach)
        elif ceilings[2 * child + 1 - player] > opponents_best:
            best, opponents_best = reach, ceilings[2 * child + 1 - player]
    return best


def measure_progress(
    worker: Worker, graph: Graph, count: int, parts: Components, values: Values, steps: Words
) -> int:
    """Count the steps by best moves to where the side ahead may, with luck, collect its lead.

    A move that only waits is as good as the best one, yet to make it for ever is worth 0. The side
    ahead has to take a best move with fewer steps left.
    """
    for node in range(count):
        is_level = abs(value_at(values, node)) <= gap_at(values, node) + values.precision
        steps[node] = 0 if is_end(graph, node) or is_level else UNREACHED
    start = 0
    while start < count:
        end, has_fallen = parts.ends[parts.order[start]], False
        for place in range(start, end):
            if not visit(worker):
                return 0
            node = parts.order[place]
            needed = _steps_from(graph, values, steps, node) if steps[node] else 0
            if needed < steps[node]:
                steps[node], has_fallen = needed, True
        if not has_fallen:
            start = end
    return 0


def _steps_from(graph: Graph, values: Values, steps: Words, node: int) -> int:
    is_first_ahead, mover = value_at(values, node) > 0, graph.movers[node]
    fewest, most = UNREACHED, 0
    for edge in edges_of(graph, node):
        child = child_of(graph, edge)
        if mover == CHANCE or is_as_good(values, node, child):
            # Once the other side is ahead, the lead has been played out.
            left = steps[child] if (value_at(values, child) > 0) == is_first_ahead else 0
            fewest, most = min(fewest, left), max(most, left)
    is_behind = mover == (1 if is_first_ahead else 0)
    return (most if is_behind else fewest) + 1


def is_as_good(values: Values, node: int, child: int) -> bool:
    """Whether the two may have the same value, for all that their bounds show."""
    doubt = gap_at(values, node) + gap_at(values, child) + values.precision
    return abs(value_at(values, node) - value_at(values, child)) <= doubt
