"""Quick games of the engine against itself, with what each position turned out to be worth."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.native import compiled, size_in_bytes
from plyground.players.randomness import fraction, seed_for
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.node import EXACT_PASS, TO_DEPTH, UNLIMITED_DEPTH
from plyground.search.alphabeta.root import search_root
from plyground.search.alphabeta.transposition import NO_MOVE
from plyground.search.limits import UNLIMITED, Budget
from plyground.search.scores import INFINITY, UNIT, final_score, unranked
from plyground.search.threads import SearchThreads
from plyground.search.worker import (
    BEST_POSSIBLE,
    ROOT_ACTION,
    ROOT_PLAYER,
    ROOT_TT_MOVE,
    SELECTIVE,
    Worker,
)

from .network import Network
from .rules import Reversi

# Few games have more passes than this leaves room for, and those are cut off.
PLIES: Final = 72
# A worth is kept in parts of a disc.
PARTS: Final = 256
NO_WORTH: Final = -(1 << 15)

_TABLE_MEGABYTES: Final = 1
# Most games leave the beaten track early, and the others anywhere, as a search does.
_SHORT_OPENING, _LONG_OPENING = 14, 48
_GAMES_PER_LONG_OPENING: Final = 5
_LEAST_NOISE, _MOST_NOISE = 6.0, 40.0  # in discs
# Most positions in a search follow a bad move, so many of those that are learned have to.
_MOVES_PER_SLIP: Final = 5


class Effort(NamedTuple):
    """How hard the games are played."""

    depth: int
    solved_empties: int  # from this many empty squares on, play and worths are exact
    hindsight: float  # the lambda of temporal differences: how far a worth rests on later plies
    is_selective: bool = False


class Games(NamedTuple):
    """A row for each game, and a column for each ply."""

    actions: NDArray[np.uint8]
    worths: NDArray[np.int16]  # for the side to move


class _Table(NamedTuple):
    worker: Worker
    evaluator: Network
    effort: Effort
    games: Games


def play_games(evaluator: Network, effort: Effort, seed: int, count: int) -> Games:
    """The same seed gives the same games."""
    games = Games(np.zeros((count, PLIES), np.uint8), np.full((count, PLIES), NO_WORTH, np.int16))
    pool = SearchThreads(tt.new_table(_TABLE_MEGABYTES))
    pool.fit(size_in_bytes(Reversi()), is_compiled=True)
    pool.set(BEST_POSSIBLE, final_score(Reversi.MAX_UTILITY, 0))
    pool.set(ROOT_TT_MOVE, NO_MOVE)
    pool.set(SELECTIVE, effort.is_selective)
    tt.start_search(pool.table, forget=True)
    list(tt.widen(pool.table))
    arguments = (_Table(pool.workers[0], evaluator, effort, games), Reversi(), seed)
    kernel = compiled(_play_games, *arguments)
    pool.run(lambda worker: kernel(*arguments), Budget(lambda: UNLIMITED))
    return games


def _play_games(at: _Table, start: Reversi, seed: int) -> int:
    for game in range(len(at.games.actions)):
        tt.grow_older(at.worker.table)
        _play(at, start, game, seed_for(seed, game))
    return 0


def _play(at: _Table, state: Reversi, game: int, dice: int) -> None:
    longest = _LONG_OPENING if dice % _GAMES_PER_LONG_OPENING == 0 else _SHORT_OPENING
    opening = seed_for(dice, -1) % longest
    noise = _LEAST_NOISE + (_MOST_NOISE - _LEAST_NOISE) * fraction(seed_for(dice, -2)) ** 2
    unreviewed, end, worth = opening, opening, 0.0
    for ply in range(PLIES):
        if state.terminal():
            break
        dice = seed_for(dice, ply)
        if ply < opening:
            action = _whim(at.evaluator, state, noise, dice)
        else:
            worth = _think(at, state, -worth)
            at.games.worths[game, ply], end = round(worth * PARTS), ply + 1
            action = at.worker.own[ROOT_ACTION]
            if dice % _MOVES_PER_SLIP == 0:
                slip = _whim(at.evaluator, state, noise, dice)
                if slip != action:
                    # What follows a slip says nothing of the positions before it.
                    _add_hindsight(at, game, unreviewed, end)
                    action, unreviewed = slip, end
        at.games.actions[game, ply] = action
        state = state.result(action)
    _add_hindsight(at, game, unreviewed, end)


def _think(at: _Table, state: Reversi, guess: float) -> float:
    """The worth of the state in discs. It leaves the best action in the worker."""
    worker, evaluator = at.worker, at.evaluator
    worker.own[ROOT_PLAYER] = state.turn
    if state.moves_left() > at.effort.solved_empties:
        score = search_root(
            worker, evaluator, state, at.effort.depth, TO_DEPTH, -INFINITY, INFINITY, False, 0
        )
        return unranked(score) / UNIT
    value = 2 * round(guess / 2)
    while (
        bound := search_root(
            worker, evaluator, state, UNLIMITED_DEPTH, EXACT_PASS, value - 1, value + 1, False, 0
        )
    ) != value:
        value = bound
    return float(value)


def _whim(evaluator: Network, state: Reversi, noise: float, dice: int) -> int:
    """The action that looks best at a glance, give or take the noise."""
    evaluator.reset(state)
    chosen, best = 0, -np.inf
    for action in state.actions():
        evaluator.push(state, action, 0)
        look = evaluator.value(state.result(action), state.turn, 1)
        look += noise * fraction(seed_for(dice, action))
        if look > best:
            chosen, best = action, look
    return chosen


def _add_hindsight(at: _Table, game: int, first: int, end: int) -> None:
    worths, share = at.games.worths, at.effort.hindsight
    for ply in range(end - 2, first - 1, -1):
        later = -worths[game, ply + 1]
        worths[game, ply] = round((1 - share) * worths[game, ply] + share * later)


def positions_of(games: Games) -> NDArray[np.int64]:
    """A row for each position that has a worth: my discs, theirs, and the worth in parts."""
    positions = np.zeros((np.count_nonzero(games.worths != NO_WORTH), 3), np.int64)
    compiled(_replay, games, Reversi(), positions)(games, Reversi(), positions)
    return positions


def _replay(games: Games, start: Reversi, positions: NDArray[np.int64]) -> int:
    count = 0
    for game in range(len(games.actions)):
        state = start
        for ply in range(PLIES):
            if games.worths[game, ply] != NO_WORTH:
                positions[count, 0], positions[count, 1] = state.mine, state.theirs
                positions[count, 2] = games.worths[game, ply]
                count += 1
            state = state.result(games.actions[game, ply])
    return count
