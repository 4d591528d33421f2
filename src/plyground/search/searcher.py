"""What every searching player shares: limits, streaming, stopping, and the report."""

import itertools
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple

from plyground.game import CHANCE, Board, InputError, Move, hooks
from plyground.game.contract import State
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted
from plyground.game.notation import action_name
from plyground.native import defines
from plyground.search.evaluator import (
    Evaluator,
    Heuristic,
    OwnEstimate,
    best_evaluator,
    private_copy,
    reads_own_weights,
    reset,
)
from plyground.search.limits import Budget, Limit
from plyground.search.results import Analysis, ScoredMove, SearchInterrupted
from plyground.search.scores import estimate_score, is_cursed, is_decided, plies_to_end, value_of
from plyground.search.threads import SearchThreads
from plyground.search.trained import weights_in

Evaluate = Evaluator | Callable[[Any, int], float] | Path | None

# A line for every move can take longer to read than a depth takes to search. On the clock, the
# search gets this many times that before its next report.
_REST: Final = 10
# Only so many of the best moves get a line. On a wide board, all would overrun a short limit.
MAX_LINES: Final = 32


class RootMove(NamedTuple):
    """A move of the root position, with what a search has found out about it."""

    action: int  # its code
    score: int  # on the scale of `scores`
    exact: bool = False
    solved: bool = False  # by the solver, which does not count the plies
    replies: tuple[int, ...] = ()  # the actions that are expected to follow, as far as known


class Iteration(NamedTuple):
    """A finished iteration, with the best action first."""

    depth: int
    root_moves: list[RootMove]

    @property
    def best(self) -> RootMove:
        """The first of the moves."""
        return self.root_moves[0]


def ranked(depth: int, root_moves: Iterable[RootMove]) -> Iteration:
    """An iteration with the moves sorted by score. Equal ones keep their order."""
    return Iteration(depth, sorted(root_moves, key=lambda move: -move.score))


class SearchJob(NamedTuple):
    """One request to a searcher, and the means to serve it."""

    board: Board
    evaluator: Evaluator
    budget: Budget
    pool: SearchThreads
    every_move: bool = False
    is_playing: bool = False  # a move is wanted for a game, where it may vary
    longest_line: int | None = None  # reading the expected line takes longer than a shallow search

    @property
    def codes(self) -> list[int]:
        """The legal actions, as a search keeps them."""
        return hooks.codes_of(self.board.state, self.board.legal_actions)


class Searcher(ABC):
    """A player that searches. Set `limit` at any time, and call `stop` from any thread."""

    def __init__(self, limit: Limit, evaluate: Evaluate) -> None:
        if not (
            isinstance(evaluate, Path | None) or callable(evaluate) or hasattr(evaluate, "value")
        ):
            raise InputError(
                f"evaluate must be a function of a state and a player, not {quoted(evaluate)}"
            )
        self.limit = limit
        self.evaluator = Heuristic(evaluate) if callable(evaluate) else evaluate
        self._read: dict[type, Evaluator] = {}
        self._idle: list[SearchThreads] = []
        self._running: list[Budget] = []

    def __getstate__(self) -> dict[str, object]:
        """Its settings travel to another process, and its memory does not."""
        return vars(self) | {"_read": {}, "_idle": [], "_running": []}

    def __call__(self, board: Board) -> Move:
        """The move to play. A forced one takes no time."""
        if len(board.legal_actions) == 1:
            return board.legal_moves[0]
        (result,) = self._results(board, None, None, is_playing=True, longest_line=1)
        return result.best

    def choose(self, board: Board, *, stop: threading.Event | None = None) -> Analysis:
        """As `analyse`, for a move in a game: where the rules allow variety, a near best."""
        (result,) = self._results(board, None, stop, is_playing=True)
        return result

    def analyse(
        self,
        board: Board,
        limit: Limit | None = None,
        *,
        every_move: bool = False,
        stop: threading.Event | None = None,
    ) -> Analysis:
        """The last result of `analysis`."""
        (result,) = self._results(board, limit, stop, every_move=every_move)
        return result

    def analysis(
        self,
        board: Board,
        limit: Limit | None = None,
        *,
        every_move: bool = False,
        stop: threading.Event | None = None,
    ) -> Generator[Analysis, None, None]:
        """Ever deeper results, and at least one. Nothing runs between two of them.

        With `every_move`, each legal move gets a score, and on the clock a quick depth may be left
        out. Setting `stop` ends the search.
        """
        return self._results(board, limit, stop, every_move=every_move, streaming=True)

    def evaluator_for(self, state: State) -> Evaluator:
        """The evaluator that it uses in the state's game. A file of weights is read once."""
        if not isinstance(self.evaluator, Path):
            return self._usual_evaluator(state) if self.evaluator is None else self.evaluator
        if not reads_own_weights(state):
            return weights_in(self.evaluator, state).evaluator
        if type(state) not in self._read:
            self._read[type(state)] = declaration_of(state).read_evaluator(state, self.evaluator)
        return self._read[type(state)]

    def judge_for(self, state: State) -> Evaluator:
        """`evaluator_for`, under its name in release 0.2.0."""
        return self.evaluator_for(state)

    def stop(self) -> None:
        """End the searches that are under way. Each returns its best move so far."""
        for budget in self._running.copy():
            budget.cancel()

    def _results(
        self,
        board: Board,
        limit: Limit | None,
        stop: threading.Event | None,
        *,
        every_move: bool = False,
        is_playing: bool = False,
        streaming: bool = False,
        longest_line: int | None = None,
    ) -> Generator[Analysis, None, None]:
        if not board.legal_actions:
            raise InputError("the game is over, so there is no move to search for")
        if board.turn == CHANCE:
            raise InputError(f"chance moves next: first play one of {listed(board.legal_moves)}")
        evaluator = self.evaluator_for(board.states[0])
        budget = Budget(lambda: limit or self.limit, stop)
        job = SearchJob(
            board.copy(), evaluator, budget, self._take_pool(), every_move, is_playing, longest_line
        )
        latest: Iteration | None = None
        reported_nodes, next_report = None, 0.0
        self._running.append(budget)
        try:
            for latest in self._deepen(job):
                if streaming and budget.elapsed >= next_report:
                    reported_nodes, report = job.pool.nodes, self._report(job, latest)
                    if every_move and not budget.limit.is_repeatable:
                        next_report = budget.elapsed + _REST * (budget.elapsed - report.seconds)
                    yield report
            if reported_nodes != job.pool.nodes:
                yield self._report(job, latest)
        except KeyboardInterrupt:
            raise SearchInterrupted(self._report(job, latest)) from None
        finally:
            self._running.remove(budget)
        # After an error the pool is dropped, since its threads may not have left in good order.
        self._idle[:] = [job.pool]

    def _take_pool(self) -> SearchThreads:
        try:
            return self._idle.pop()
        except IndexError:
            return self._new_pool()

    def _usual_evaluator(self, state: State) -> Evaluator:
        evaluator = best_evaluator(state)
        # Its scale is not the utility's, and only the textbook searches call `final_value`.
        return OwnEstimate() if defines(evaluator, "final_value") else evaluator

    def _new_pool(self) -> SearchThreads:
        return SearchThreads()

    @abstractmethod
    def _deepen(self, job: SearchJob) -> Iterator[Iteration]:
        """Search, and give each result that replaces the one before."""

    def _line(self, job: SearchJob, root_move: RootMove, depth: int) -> Iterator[tuple[State, int]]:
        """The states and actions that the search expects, from the root move on."""
        state = job.board.state
        for action in (root_move.action, *root_move.replies):
            yield state, action
            state = hooks.play(state, action)

    def _report(self, job: SearchJob, iteration: Iteration | None) -> Analysis:
        seconds = job.budget.elapsed
        depth, root_moves = iteration or _unsearched(job)
        moves = tuple(
            self._describe(job, root_move, depth, job.longest_line if rank < MAX_LINES else 1)
            for rank, root_move in enumerate(root_moves)
        )
        best = moves[0]
        facts = (best.move, best.score, best.exact, best.proven, best.plies, best.line)
        return Analysis(*facts, depth, job.pool.nodes, seconds, moves, best.cursed)

    def _describe(
        self, job: SearchJob, root_move: RootMove, depth: int, longest: int | None
    ) -> ScoredMove:
        steps = itertools.islice(self._line(job, root_move, depth), longest)
        line = tuple(action_name(*step) for step in steps)
        result: Literal["win", "loss"] = "win" if root_move.score > 0 else "loss"
        proven = result if is_decided(root_move.score) else None
        has_tables = defines(job.evaluator, "known_result")
        cursed = result if has_tables and is_cursed(root_move.score) else None
        plies = plies_to_end(root_move.score) if proven and not root_move.solved else None
        score = value_of(root_move.score)
        return ScoredMove(line[0], score, root_move.exact, proven, plies, line, cursed)


def _unsearched(job: SearchJob) -> Iteration:
    """Legal moves under the root's own estimate, for a search stopped before its first ply."""
    state, actions = job.board.state, job.codes
    evaluator = private_copy(job.evaluator)
    reset(evaluator, state)
    score = estimate_score(evaluator.value(state, state.player(), 0))
    shown = actions if job.every_move else actions[:1]
    return Iteration(0, [RootMove(action, score) for action in shown])
