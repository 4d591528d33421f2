"""A player whose strength is one number. More effort means more nodes and smaller errors."""

import functools
import statistics
import threading
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from plyground.game import Action, Board, InputError, Move, hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.game.utility_range import largest_utility
from plyground.native import compiling_is_on, defines
from plyground.players.levels.thinking import choose
from plyground.players.randomness import SeedSequence, fraction, seed_for
from plyground.search import repetition, runner
from plyground.search import worker as layout
from plyground.search.alphabeta import transposition as tt
from plyground.search.evaluator import Evaluator, best_evaluator, private_copy, push, reset
from plyground.search.scores import MAX_ESTIMATE, final_score
from plyground.search.threads import SearchThreads

MAX_EFFORT: Final = 24

# The error at no effort, in units of the game's `spread`, and the effort that halves it.
_WIDEST_NOISE: Final = 10.0
_HALVING_EFFORT: Final = 3.0
_TABLE_MEGABYTES: Final = 4
_NODES_FOR_WHOLE_TABLE: Final = 20_000
# The random play on which `spread` is measured.
_SAMPLE_GAMES: Final = 3
_SAMPLE_PLIES: Final = 40
_SAMPLE_ACTIONS: Final = 6
# Where all estimates are alike, the error breaks ties, and blurs the averages over chance.
_SPREAD_WITHOUT_ESTIMATES: Final = 0.25

# A server may have thousands of levels in play, so they share each thread's memory.
_this_thread = threading.local()


class _WithoutTables(NamedTuple):
    """An evaluator that forgets its endgame tables, so that a level is the same for everyone."""

    evaluator: Evaluator

    def value(self, state: State, player: int, ply: int) -> float:
        return self.evaluator.value(state, player, ply)

    def reset(self, state: State) -> None:
        reset(self.evaluator, state)

    def push(self, state: State, action: Action, ply: int) -> None:
        push(self.evaluator, state, action, ply)


class _Means(NamedTuple):
    """What it takes to think about one game."""

    subject: tuple[type, bool]
    source: Evaluator
    evaluator: Evaluator
    kernel: Callable[..., int]
    best_possible: int


class EffortPlayer:
    """Searches about `2 ** effort` nodes a move. At effort 0 it plays at random.

    `spread` is by how much the moves of a position usually differ, in the evaluator's units.
    """

    varies = True

    def __init__(self, effort: float, spread: float, *, seed: int | None = None) -> None:
        self.effort, self.spread = effort, spread
        self._seeds = SeedSequence(seed)
        self._means: _Means | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_means": None}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.effort!r}, {self.spread!r})"

    def new_game(self, seed: int) -> None:
        """Take this game's luck from the seed."""
        self._seeds.restart(seed)

    def warm_up(self, board: Board) -> None:
        """Compile or load the search now."""
        self._prepared(board.state)

    def __call__(self, board: Board) -> Move:
        return board.name_of(self.code(board))

    def code(self, board: Board) -> int:
        """The code of its move. It leaves the board as it is."""
        if not board.legal_actions:
            raise InputError("the game is over, so there is no move to play")
        if board.turn == CHANCE:
            raise InputError("chance moves next, and not a player")
        if len(board.legal_actions) == 1:
            return hooks.encode(board.state, board.legal_actions[0])
        means, seed, pool = self._prepared(board.state), self._seeds.draw(), _pool()
        # Attention wanders from move to move, which also makes strength smooth in the effort.
        nodes = round(2 ** (self.effort + fraction(seed) - 0.5))
        noise = self.spread * _WIDEST_NOISE / 2 ** (self.effort / _HALVING_EFFORT)
        pool.resize(1)
        own = pool.workers[0].own
        own[layout.NODE_LIMIT] = own[layout.POLL_INTERVAL] = nodes
        own[layout.THREADS], own[layout.HALT_PLY] = 1, layout.RUNNING
        own[layout.ROOT_PLAYER], own[layout.BEST_POSSIBLE] = board.turn, means.best_possible
        if traits(board.state).has_history:
            repetition.load(own, board)
        tt.start_search(pool.table, forget=True)
        if nodes > _NODES_FOR_WHOLE_TABLE:
            list(tt.widen(pool.table))
        return means.kernel(pool.workers[0], means.evaluator, board.state, seed, noise)

    def _prepared(self, state: State) -> _Means:
        means, source = self._means, best_evaluator(state)
        subject = (type(state), compiling_is_on())
        if means is None or means.subject != subject or means.source is not source:
            evaluator = private_copy(source)
            evaluator = (
                _WithoutTables(evaluator) if defines(evaluator, "known_result") else evaluator
            )
            kernel = runner.prepare(_pool(), choose, evaluator, state, 0, 0.0)
            best_possible = final_score(largest_utility(state), 0)
            means = self._means = _Means(subject, source, evaluator, kernel, best_possible)
        return means


def _pool() -> SearchThreads:
    if not hasattr(_this_thread, "pool"):
        _this_thread.pool = SearchThreads(tt.new_table(_TABLE_MEGABYTES))
        _this_thread.pool.resize(1)
    pool: SearchThreads = _this_thread.pool
    return pool


def measure_spread(start: State) -> float:
    """The usual standard deviation of the estimates after the moves of one position."""
    evaluator, spreads = private_copy(best_evaluator(start)), []

    def estimate(state: State, player: int) -> float:
        reset(evaluator, state)
        return max(-MAX_ESTIMATE, min(float(evaluator.value(state, player, 0)), MAX_ESTIMATE))

    for game in range(_SAMPLE_GAMES):
        state = start
        for ply in range(_SAMPLE_PLIES):
            if state.terminal():
                break
            seed = seed_for(game, ply)
            codes = hooks.codes_of(state, state.actions())
            actions = sorted(codes, key=functools.partial(seed_for, seed))
            if state.player() != CHANCE:
                children = [hooks.play(state, action) for action in actions[:_SAMPLE_ACTIONS]]
                values = [
                    estimate(each, state.player()) for each in children if not each.terminal()
                ]
                if len(set(values)) > 1:
                    spreads.append(statistics.stdev(values))
            state = hooks.play(state, actions[0])
    return statistics.median(spreads) if spreads else _SPREAD_WITHOUT_ESTIMATES
