"""Playing on a clock for the whole game."""

import contextlib
import inspect
import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Final

from plyground.game import Board, InputError, Move, hooks
from plyground.native import defines
from plyground.search.engine import Engine
from plyground.search.searcher import Searcher
from plyground.validation import positive

MAX_SECONDS: Final = 10**7

# Where the rules do not say how long the game can last, plan as if for this many more moves.
_USUAL_MOVES_TO_GO: Final = 25
# In a game that fills its board, the last moves are solved and take little time. Those just before
# them decide most games, and more time may solve them too.
_DECISIVE_WEIGHT: Final = 2.2
_DECISIVE_PLIES: Final = 6
# So many plies are solved in a small part of one second, and one more for each such factor of time.
_PLIES_SOLVED_WITH_A_SECOND, _TIME_PER_SOLVED_PLY = 20, 2.5
# A move takes a little longer than its search, and a busy machine may be late to stop one.
_RESERVE_SECONDS: Final = 0.1
_RESERVE_PER_MOVE: Final = 0.002
# Even the reserve gives a little, since a few milliseconds may solve the rest of the game.
_LEAST_SPARE_SHARE: Final = 0.25
_LEAST_SECONDS: Final = 0.0005
# An iteration that is cut short is mostly wasted. So the engine starts none after this part of a
# move's share, and may run over the share to finish one.
_LAST_START, _LONGEST = 0.85, 2.5


@dataclass(frozen=True)
class Clock:
    """Seconds for the rest of the game, and those that each move adds."""

    seconds: float
    increment: float = 0

    def allot(self, board: Board) -> float:
        """How long to think about this move."""
        weights = [1.0] * _USUAL_MOVES_TO_GO
        if defines(board.state, "moves_left"):
            turns = range(max(1, hooks.moves_left(board.state)), 0, -2)
            more = math.log(max(self.seconds, _RESERVE_SECONDS), _TIME_PER_SOLVED_PLY)
            solved = _PLIES_SOLVED_WITH_A_SECOND + more
            weights = [_weight(plies - solved) for plies in turns[:_USUAL_MOVES_TO_GO]]
        spare = self.spare(len(weights))
        share = spare * weights[0] / sum(weights)
        return max(_LEAST_SECONDS, min(share + self.increment, spare / 2))

    def spare(self, moves_to_go: int) -> float:
        """The seconds that may go to thinking."""
        reserve = _RESERVE_SECONDS + _RESERVE_PER_MOVE * moves_to_go
        return max(self.seconds - reserve, _LEAST_SPARE_SHARE * self.seconds)

    def after(self, seconds: float) -> "Clock":
        """The clock after a move that took so long."""
        return Clock(self.seconds - seconds + self.increment, self.increment)


def _weight(plies_until_solved: float) -> float:
    if plies_until_solved <= 0:
        # It falls more slowly than the time to solve, since some positions take far longer.
        return _DECISIVE_WEIGHT * math.pow(_TIME_PER_SOLVED_PLY, plies_until_solved / 2)
    return _DECISIVE_WEIGHT if plies_until_solved <= _DECISIVE_PLIES else 1.0


def new_clock(seconds: object, increment: object) -> Clock | None:
    """The clock for a user's two options, or None if there is none."""
    if seconds is None:
        if increment:
            raise InputError("an increment needs a clock: the seconds for the whole game")
        return None
    added = positive("increment", increment, MAX_SECONDS) if increment else 0
    return Clock(positive("clock", seconds, MAX_SECONDS), added)


def warm_up(searcher: Searcher, board: Board) -> None:
    """Compile or load the search now, so that no move is charged for it."""
    stop = threading.Event()
    stop.set()
    searcher.analyse(board, stop=stop)


class ClockedEngine(Engine):
    """The engine with `clock` seconds for the whole game, and `increment` more for each move."""

    def __init__(self, clock: Clock, **options: Any) -> None:
        super().__init__(**options)
        self.clock = self._left = clock
        self._plies_seen: int | None = None

    def new_game(self, seed: int) -> None:
        """Wind the clock up."""
        self._left = self.clock

    def __call__(self, board: Board) -> Move:
        plies = len(board.states)
        if self._plies_seen is None and len(board.legal_actions) > 1:
            warm_up(self, board)
        elif plies <= (self._plies_seen or 0):
            # Nobody said so, but this is another game.
            self._left = self.clock
        self._plies_seen, started = plies, time.perf_counter()
        move = timed_move(self, board, self._left)
        self._left = self._left.after(time.perf_counter() - started)
        return move


@contextlib.contextmanager
def on_the_clock(searcher: Searcher, board: Board, clock: Clock) -> Iterator[float]:
    """Gives the most seconds for this move. Meanwhile, the engine stops sooner where it can."""
    share = clock.allot(board)
    if not isinstance(searcher, Engine):
        yield share
        return
    searcher.last_start = _LAST_START * share
    try:
        yield max(share, min(_LONGEST * share, clock.spare(0) / 2))
    finally:
        searcher.last_start = math.inf


def timed_move(searcher: Searcher, board: Board, clock: Clock) -> Move:
    """The searcher's move, within both its own limit and its share of the clock."""
    own = searcher.limit
    try:
        with on_the_clock(searcher, board, clock) as most:
            searcher.limit = replace(own, time=min(most, own.time or most))
            if isinstance(searcher, ClockedEngine):
                return Engine.__call__(searcher, board)
            return searcher(board)
    finally:
        searcher.limit = own


def engine(*, clock: float | None = None, increment: float = 0, **options: Any) -> Engine:
    """The player `engine`: an `Engine`, on a clock if it is given one."""
    own_clock = new_clock(clock, increment)
    return Engine(**options) if own_clock is None else ClockedEngine(own_clock, **options)


# The catalog reads a player's options from its signature.
vars(engine)["__signature__"] = inspect.Signature(
    [
        *inspect.signature(Engine).parameters.values(),
        *(inspect.signature(engine).parameters[name] for name in ("clock", "increment")),
    ]
)
