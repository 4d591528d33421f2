"""Explores a position's graph and solves it, as Python drives the compiled steps."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from plyground.game import CHANCE, history, traits
from plyground.native import Words, compiled, compiling_is_on, new_words
from plyground.native.memory import WORD_BYTES
from plyground.search import repetition, runner
from plyground.search.graph import (
    ROOT,
    Graph,
    child_of,
    edges_of,
    expectation,
    exploration,
    new_floats,
    outcomes,
)
from plyground.search.results import SolverStoppedError
from plyground.search.searcher import SearchJob
from plyground.search.worker import ACTIONS

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MEGABYTE: Final = 1 << 20
# As shares of the largest utility: what each component may add to the error, and what is shown.
_PRECISION: Final = 1e-13
_SHOWN_PRECISION: Final = 1e-9


class Answer(NamedTuple):
    """A position's value for the side to move, or for player 0 if chance is."""

    action: int  # the code of a best one. Where chance moves it means nothing
    value: float
    plies: int | None


class TooLargeError(Exception):
    """The graph does not fit in the memory that was allowed."""

    def __init__(self, positions: int) -> None:
        super().__init__(positions)
        self.positions = positions


class _Explored(NamedTuple):
    """A whole graph, and the job that it is for."""

    job: SearchJob
    graph: Graph
    nodes: int
    edges: int

    def run(self, step: Callable[..., int], *arguments: object) -> int:
        """`step(worker, graph, *arguments)`. No rules are in it, so it always compiles."""
        pool, budget = self.job.pool, self.job.budget
        pool.fit(0, is_compiled=compiling_is_on())
        if compiling_is_on():
            with budget.paused():
                step = compiled(step, pool.workers[0], self.graph, *arguments)
        return _finish(self.job, lambda worker: step(worker, self.graph, *arguments))

    def by_node(self, block: Any) -> "NDArray[Any]":
        """The part of a block that is in use, as an array over the same memory."""
        import numpy as np

        return np.asarray(block[: self.nodes])

    @property
    def edge_counts(self) -> "NDArray[Any]":
        """How many edges each node has."""
        counts: NDArray[Any] = self.by_node(self.graph.edge_ends)
        return counts - self.by_node(self.graph.first_edges)  # type: ignore[no-any-return]

    def action_of(self, edge: int) -> int:
        """The code of the action of one of the root's edges."""
        return self.job.pool.workers[0].own[ACTIONS + edge]


def solve_graph(job: SearchJob, megabytes: float) -> Answer:
    """Solve the job's position in so much memory, with the first worker of its pool."""
    state, mode = job.board.state, repetition.mode_for(job.board, for_proof=True)
    if traits(state).chance:
        return _expected(_explore(job, mode, megabytes))
    if mode != repetition.BY_PATH:
        return _decided(_explore(job, repetition.BY_POSITION, megabytes))
    try:
        return _decided(_explore(job, mode, megabytes))
    except TooLargeError as too_many_paths:
        refusal = TooLargeError(too_many_paths.positions)
    # Repetition only ever turns a result into a draw, so a draw without it stands.
    answer = _decided(_explore(job, repetition.BY_POSITION, megabytes))
    if answer.value:
        raise refusal
    return answer


def _finish(job: SearchJob, task: Callable[..., int]) -> int:
    if (finish := job.pool.run(task, job.budget)) is None:
        raise SolverStoppedError
    return finish.score


def _explore(job: SearchJob, mode: int, megabytes: float) -> _Explored:
    state = job.board.state
    past = job.board.quiet_states if traits(state).has_history else [state]
    memory = exploration.new_exploration(int(megabytes * _MEGABYTE) // WORD_BYTES, len(past) - 1)
    totals = memory.totals
    if traits(state).has_history:
        keys = [history.note(each, memory.line, 0, index) for index, each in enumerate(past)]
        totals[exploration.HISTORY_MODE] = mode
        totals[exploration.ROOT_HISTORY_KEY] = repetition.history_key(state, mode, keys)
    with job.budget.paused():
        kernel = runner.prepare(job.pool, exploration.explore, job.evaluator, state, memory)
    if not _finish(job, lambda worker: kernel(worker, job.evaluator, state, memory)):
        raise TooLargeError(totals[exploration.NODE_COUNT])
    counts = totals[exploration.NODE_COUNT], totals[exploration.EDGE_COUNT]
    return _Explored(job, memory.graph, *counts)


def _decided(explored: _Explored) -> Answer:
    """The answer for a graph without chance."""
    import numpy as np

    board, graph = explored.job.board, explored.graph
    utilities = explored.by_node(graph.utilities)
    ends = np.flatnonzero((explored.edge_counts == 0) & (utilities != 0))
    margins, ranks = np.unique(np.abs(utilities[ends]), return_inverse=True)
    at_ends = new_words(explored.nodes)
    signs = np.sign(utilities[ends]).astype(np.int64)
    explored.by_node(at_ends)[ends] = signs * (ranks + 1) * outcomes.RANK

    scores = _retrograde(explored, at_ends, ends[np.argsort(-ranks)])
    layers = outcomes.Layers(scores, scores, scores)
    limit = traits(board.state).quiet_plies
    if limit and scores[ROOT]:
        clock = len(board.quiet_states) - 1
        # The loser may hold out for longer than the best line lasts, by losing by more.
        if len(margins) > 1 or clock + -abs(scores[ROOT]) % outcomes.RANK > limit:
            layers = _under_the_clock(explored, at_ends, clock, limit)

    sign = 1 - 2 * board.turn
    by_edge = {e: sign * outcomes.score_of_edge(graph, layers, e) for e in edges_of(graph, ROOT)}
    best = max(by_edge, key=by_edge.__getitem__)
    if by_edge[best] == 0:
        return Answer(explored.action_of(best), 0, None)
    rank, plies = divmod(-abs(by_edge[best]), outcomes.RANK)
    value = math.copysign(margins[-rank - 1], by_edge[best])
    return Answer(explored.action_of(best), _whole_if_so(value), plies)


def _retrograde(explored: _Explored, at_ends: Words, ends: "NDArray[Any]") -> Words:
    """Every node's score, as if there were no rule of quiet plies."""
    count = explored.nodes
    parents = outcomes.Parents(new_words(count + 1), new_words(explored.edges))
    explored.run(outcomes.list_parents, count, parents)
    work = outcomes.Retrograde(*(new_words(count) for _ in outcomes.Retrograde._fields))
    work.scores[:] = at_ends
    explored.by_node(work.ends)[: len(ends)] = ends
    explored.by_node(work.open_edges)[:] = explored.edge_counts
    explored.run(outcomes.spread, parents, work, len(ends))
    return work.scores


def _under_the_clock(
    explored: _Explored, at_ends: Words, clock: int, limit: int
) -> outcomes.Layers:
    """The scores that count at the root's clock. Each round looks past one more reset."""
    after_reset, now, later = (new_words(explored.nodes) for _ in outcomes.Layers._fields)
    after_reset[:] = now[:] = at_ends

    def wind_back_to(reading: int) -> None:
        later[:] = at_ends
        layers = outcomes.Layers(after_reset, now, later)
        for _ in range(limit - reading):
            if not explored.run(outcomes.step_back, explored.nodes, layers):
                return
            later[:] = now

    wind_back_to(0)
    while later != after_reset:
        after_reset[:] = later
        wind_back_to(0)
    wind_back_to(clock + 1)
    return outcomes.Layers(after_reset, now, later)


def _expected(explored: _Explored) -> Answer:
    """The answer for a graph with chance."""
    board, graph, count = explored.job.board, explored.graph, explored.nodes
    parts = expectation.Components(new_words(count), new_words(count))
    scratch = expectation.Scratch(*(new_words(count) for _ in expectation.Scratch._fields))
    explored.run(expectation.find_components, parts, scratch)
    del scratch
    largest = float(abs(explored.by_node(graph.utilities)).max()) or 1.0
    ceilings, precision = new_floats(2 * count), largest * _PRECISION
    values = expectation.Values(ceilings, new_floats(count), largest, precision)
    explored.run(expectation.iterate, count, parts, values)

    error = max(largest * _SHOWN_PRECISION, expectation.gap_at(values, ROOT))
    value = round(expectation.value_at(values, ROOT), -round(math.log10(error)))
    if board.turn == CHANCE:
        return Answer(0, _whole_if_so(value), None)
    sign = 1 - 2 * board.turn
    children = {edge: child_of(graph, edge) for edge in edges_of(graph, ROOT)}
    best = max(children, key=lambda edge: sign * expectation.value_at(values, children[edge]))
    equals = [e for e in children if expectation.is_as_good(values, children[best], children[e])]
    if len(equals) > 1 and sign * value > 0:
        steps = new_words(count)
        explored.run(expectation.measure_progress, count, parts, values, steps)
        best = min(equals, key=lambda edge: steps[children[edge]])
    return Answer(explored.action_of(best), _whole_if_so(sign * value), None)


def _whole_if_so(value: float) -> float:
    return int(value) if value.is_integer() else value
