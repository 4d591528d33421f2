"""A player whose strength is one number. More effort means more nodes and smaller errors."""

import functools
import statistics
import threading
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from plyground.game import Action, Board, InputError, Move, hooks
from plyground.game.contract import CHANCE, State
from plyground.native import compiling_is_on, defines
from plyground.players.levels import sampling
from plyground.players.randomness import SeedSequence, fraction, seed_for
from plyground.search.alphabeta.standalone import Noise, StandaloneSearch, search_with_noise
from plyground.search.evaluator import (
    Evaluator,
    best_evaluator,
    has_estimate,
    private_copy,
    push,
    reset,
)
from plyground.search.scores import MAX_ESTIMATE, estimate_score

MAX_EFFORT: Final = 24

# The error at no effort, in units of the game's `spread`, and the effort that halves it.
_WIDEST_NOISE: Final = 10.0
_HALVING_EFFORT: Final = 3.0
_TABLE_MEGABYTES: Final = 4
# The sum of three uniform numbers is nearly normal, has no far tail, and a deviation of ½.
_UNIFORMS: Final = 3
# The random play on which `spread` is measured.
_SAMPLE_GAMES: Final = 3
_SAMPLE_PLIES: Final = 40
_SAMPLE_ACTIONS: Final = 6
# Where all estimates are alike, the error only breaks ties.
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


class _Noise(NamedTuple):
    """The errors with which a level sees the moves of one position."""

    seed: int
    deviation: float

    def first_rank(self, action: int) -> int:
        return seed_for(self.seed, action)

    def error(self, action: int) -> int:
        total = 0.0
        for part in range(_UNIFORMS):
            total += fraction(seed_for(seed_for(self.seed, action), part))
        return estimate_score((2 * total - _UNIFORMS) * self.deviation)


class _Prepared(NamedTuple):
    """The compiled search for one game."""

    subject: tuple[type, bool]
    source: Evaluator
    evaluator: Evaluator
    kernel: Callable[..., int]
    sampling_kernel: Callable[..., int] | None  # for a game with no evaluation


class EffortPlayer:
    """Searches about `2 ** effort` nodes a move. At effort 0 it plays at random.

    `spread` is by how much the moves of a position usually differ, in the evaluator's units.
    With no evaluation, the results of random games take the place of its errors.
    """

    varies = True

    def __init__(self, effort: float, spread: float, *, seed: int | None = None) -> None:
        self.effort, self.spread = effort, spread
        self._seeds = SeedSequence(seed)
        self._prepared: _Prepared | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_prepared": None}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.effort!r}, {self.spread!r})"

    def new_game(self, seed: int) -> None:
        """Seed this game's random choices."""
        self._seeds.restart(seed)

    def warm_up(self, board: Board) -> None:
        """Compile or load the search now."""
        self._prepare(board)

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
        prepared, seed = self._prepare(board), self._seeds.draw()
        # Attention wanders from move to move, which also makes strength smooth in the effort.
        nodes = round(2 ** (self.effort + fraction(seed) - 0.5))
        noise: Noise
        if prepared.sampling_kernel is None:
            noise = _Noise(seed, self.spread * _WIDEST_NOISE / 2 ** (self.effort / _HALVING_EFFORT))
        else:
            noise = sampling.sample(_search(), prepared.sampling_kernel, board, nodes, seed)
        worker = _search().start(board, nodes)
        return prepared.kernel(worker, prepared.evaluator, board.state, noise)

    def _prepare(self, board: Board) -> _Prepared:
        state, prepared, source = board.state, self._prepared, best_evaluator(board.states[0])
        subject = (type(state), compiling_is_on())
        if prepared is None or prepared.subject != subject or prepared.source is not source:
            evaluator = private_copy(source)
            if defines(evaluator, "known_result"):
                evaluator = _WithoutTables(evaluator)
            is_blind = not has_estimate(source, state)
            noise = sampling.new_preferences({0: 0}) if is_blind else _Noise(0, 0.0)
            kernel = _search().prepare(search_with_noise, evaluator, state, noise)
            sampler = sampling.prepare_sampling(_search(), state) if is_blind else None
            prepared = self._prepared = _Prepared(subject, source, evaluator, kernel, sampler)
        return prepared


def _search() -> StandaloneSearch:
    if not hasattr(_this_thread, "search"):
        _this_thread.search = StandaloneSearch(_TABLE_MEGABYTES)
    search: StandaloneSearch = _this_thread.search
    return search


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
