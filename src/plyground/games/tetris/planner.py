"""A Tetris player: an evaluation, and how far the shared search looks with it."""

from collections.abc import Callable, Iterator
from typing import Any, Final, NamedTuple

from plyground.game import InputError
from plyground.game.contract import State
from plyground.native import Words
from plyground.native.memory import WORD_BYTES
from plyground.search import runner
from plyground.search.evaluator import Evaluator
from plyground.search.limits import UNLIMITED
from plyground.search.searcher import Iteration, RootMove, Searcher, SearchJob
from plyground.search.textbook import Tree
from plyground.search.threads import SearchThreads
from plyground.search.worker import Worker
from plyground.validation import one_of, whole

from .beam import ANY_ACTION, EVERY_LINE, Beam, best_line, chosen_action, chosen_line
from .dealers import RandomDealer
from .pieces import NO_PIECE, PIECES
from .rules import Tetris

LOOKAHEADS: Final = ("none", "worst", "expected")
LISTED_ACTIONS: Final = 256

# Alpha-beta makes the worst piece cheap to find after every line. An expectation is not.
_EXPECTED_BEAM: Final = 8
_MOST_LINES: Final = 10_000
_DEAL_AND_PLACEMENT: Final = 2


class PlayedPieces(NamedTuple):
    """The result of `play_on`."""

    state: Tetris  # at its end
    pieces: int
    actions: list[int]  # the first LISTED_ACTIONS placements


class Planner(Searcher):
    """Searches the current piece, the next with `preview=1`, and one more with a `lookahead`.

    That one is the worst piece for the player, or each of the seven on average. Only the best
    `beam` lines are searched so far. The clock plays no part.
    """

    def __init__(
        self,
        evaluator_on: Callable[[Tetris], Evaluator],
        preview: int,
        lookahead: str,
        beam: int | str | None = None,
    ) -> None:
        super().__init__(UNLIMITED, None)
        self._evaluator_on = evaluator_on
        self.preview = whole("preview", preview, 0, 1)
        self.lookahead = one_of("lookahead", lookahead, LOOKAHEADS)
        if beam is None:
            beam = _EXPECTED_BEAM if self.lookahead == "expected" else "all"
        is_all = str(beam).lower() == "all"
        self.beam = EVERY_LINE if is_all else whole("beam", beam, 1, _MOST_LINES)

    def evaluator_for(self, state: Any) -> Evaluator:
        return self._evaluator_on(state)

    def play_on(self, state: Tetris, dealer: RandomDealer, dealt: int, pieces: int) -> PlayedPieces:
        """Place up to so many pieces in one compiled call, when `dealt` have been dealt."""
        pool, words = self._take_pool(), len(state.stack)
        report = _Report(_blank(words), _blank(len(state) - 1), _blank(LISTED_ACTIONS))
        arguments = (dealer, dealt, pieces, report)
        placed = self._prepare(pool, _play_on, state, *arguments)(*arguments)
        self._idle[:] = [pool]
        end = type(state)(tuple(report.stack), *report.fields)
        return PlayedPieces(end, placed, report.actions[:placed].tolist())

    def _deepen(self, job: SearchJob) -> Iterator[Iteration]:
        state, actions = job.board.state, job.board.legal_actions
        score_of = self._prepare(job.pool, _best_line, state, ANY_ACTION)
        job.budget.restart()
        root_moves: list[RootMove] = []
        is_free = not job.every_move and len(actions) == len(state.actions())
        for only in [ANY_ACTION] if is_free else actions:
            score = score_of(only)
            action, *replies = chosen_line(job.pool.workers[0])
            root_moves.append(RootMove(action, score, replies=tuple(replies)))
        root_moves.sort(key=lambda root_move: -root_move.score)
        beam = self._beam_for(state)
        depth = beam.own_moves + beam.further_plies
        yield Iteration(depth, root_moves if job.every_move else root_moves[:1])

    def _line(self, job: SearchJob, root_move: RootMove, depth: int) -> Iterator[tuple[State, int]]:
        # A placement's name does not depend on the stack.
        for action in (root_move.action, *root_move.replies):
            yield job.board.state, action

    def _beam_for(self, state: Tetris) -> Beam:
        own_moves = 2 if self.preview and state.upcoming != NO_PIECE else 1
        further = 0 if self.lookahead == "none" else _DEAL_AND_PLACEMENT
        return Beam(own_moves, further, self.beam)

    def _prepare(
        self, pool: SearchThreads, function: Callable[..., int], state: Tetris, *examples: object
    ) -> Callable[..., int]:
        _check(state)
        pool.resize(1)
        evaluator, settings = (
            self.evaluator_for(state),
            (self._beam_for(state), self.lookahead == "worst"),
        )
        kernel = runner.prepare(pool, function, evaluator, state, *settings, *examples)
        return lambda *rest: kernel(pool.workers[0], evaluator, state, *settings, *rest)


class _Report(NamedTuple):
    """Where compiled code writes a `PlayedPieces`."""

    stack: Words
    fields: Words  # the rest of the state
    actions: Words


def _blank(words: int) -> Words:
    return memoryview(bytearray(words * WORD_BYTES)).cast("q")


def _check(state: Tetris) -> None:
    """Refuse an impossible state, since compiled code indexes its tables without checks."""
    grid = state.GRID
    if (
        len(state.stack) != len(grid.FULL)
        or any(word & ~full for word, full in zip(state.stack, grid.FULL, strict=True))
        or grid.full_rows(state.stack)
        or not (0 <= state.piece < PIECES and 0 <= state.upcoming <= NO_PIECE)
    ):
        raise InputError(f"{state!r} is not a position with a piece to place")


def _best_line(
    worker: Worker, evaluator: Evaluator, state: Tetris, beam: Beam, worst: int, only: int
) -> int:
    seen = state.as_seen(beam.own_moves - 1)
    return best_line(Tree(worker, evaluator, worst), seen, beam, only)


def _play_on(
    worker: Worker,
    evaluator: Evaluator,
    state: Tetris,
    beam: Beam,
    worst: int,
    dealer: RandomDealer,
    dealt: int,
    pieces: int,
    report: _Report,
) -> int:
    placed = 0
    while placed < pieces and not state.over:
        _best_line(worker, evaluator, state, beam, worst, ANY_ACTION)
        action = chosen_action(worker)
        if placed < LISTED_ACTIONS:
            report.actions[placed] = action
        state = state.result(action)
        if not state.over:
            state = state.result(dealer.deal(state, dealt + placed))
        placed += 1
    state.GRID.store(report.stack, state.stack)
    fields = (state.piece, state.upcoming, state.lines, state.over, state.preview)
    for index in range(len(fields)):
        report.fields[index] = fields[index]
    return placed
