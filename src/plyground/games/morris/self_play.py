"""Quick games between two sets of weights, and what their positions turned out to be worth."""

import math
from typing import Final, NamedTuple

import numpy as np

from plyground.native import Words, compiled, size_in_bytes
from plyground.players.randomness import seed_for
from plyground.search.limits import UNLIMITED, Budget
from plyground.search.scores import INFINITY, UNIT, is_decided
from plyground.search.textbook import Tree, negamax
from plyground.search.threads import SearchThreads
from plyground.search.worker import DEPTH_LIMIT, NODES, ROOT_PLAYER, Worker

from .network import Network
from .rules import Morris

# An estimate in men stands for an expected utility of tanh(STEEPNESS * men).
STEEPNESS: Final = 0.5

_MAX_PLIES: Final = 160
# A game with no removal for this long is cut off, since its positions would teach little more.
_MAX_QUIET_PLIES: Final = 30
# A search goes a ply deeper until one has taken this many nodes.
_ENOUGH_NODES: Final = 60
_MAX_DEPTH: Final = 8
_RANDOM_OPENING_PLIES: Final = 6
_PLACINGS_PER_BLUNDER, _SLIDES_PER_BLUNDER = 16, 40
_NOISE: Final = UNIT // 12
# A ply's delay costs this little, so that of two winning positions the nearer is worth more.
_DISCOUNT: Final = 0.993
# The lambda of temporal differences: how far a position's worth rests on the plies after it.
_HINDSIGHT: Final = 0.85


class Experience(NamedTuple):
    """Positions, as the fields of their states, with their worth to the side to move."""

    positions: np.ndarray
    worths: np.ndarray
    results: np.ndarray  # the games won, drawn and lost by the first set of weights


class _Rivals(NamedTuple):
    first: Network
    second: Network


def play_games(start: Morris, first: Words, second: Words, seed: int, games: int) -> Experience:
    """The two take White in turn."""
    room = games * _MAX_PLIES
    record = Experience(
        np.zeros((room, len(start)), np.int64), np.zeros(room), np.zeros(3, np.int64)
    )
    pool = SearchThreads()
    pool.fit(size_in_bytes(start), is_compiled=True)
    arguments = (_Rivals(Network(first), Network(second)), start, record, seed, games)
    kernel = compiled(_play_games, pool.workers[0], *arguments)
    finish = pool.run(lambda worker: kernel(worker, *arguments), Budget(lambda: UNLIMITED))
    assert finish is not None
    count = finish.score
    return Experience(record.positions[:count], record.worths[:count], record.results)


def _play_games(
    worker: Worker, rivals: _Rivals, start: Morris, record: Experience, seed: int, games: int
) -> int:
    count = 0
    for number in range(games):
        count = _play(worker, rivals, start, record, count, number & 1, seed_for(seed, number))
    return count


def _play(
    worker: Worker,
    rivals: _Rivals,
    state: Morris,
    record: Experience,
    count: int,
    first_side: int,
    dice: int,
) -> int:
    """Add a game's positions to the `count` that are there, and return the new count."""
    unreviewed, quiet = count, 0
    opening = dice % (_RANDOM_OPENING_PLIES + 1)
    for ply in range(_MAX_PLIES):
        if state.terminal() or quiet == _MAX_QUIET_PLIES:
            break
        dice = seed_for(dice, ply)
        tree = Tree(worker, rivals.first if state.turn == first_side else rivals.second, False)
        action, score = _think(tree, state, dice)
        for field in range(len(state)):
            record.positions[count, field] = state[field]
        record.worths[count] = _expected_utility(score)
        count += 1
        rarity = _PLACINGS_PER_BLUNDER if state.my_hand else _SLIDES_PER_BLUNDER
        if ply < opening or dice % rarity == 0:
            # What follows a random move says nothing of the positions before it.
            _add_hindsight(record.worths, unreviewed, count)
            action, unreviewed = _any_action(state, dice), count
        quiet = 0 if state.resets_clock(action) or state.my_hand else quiet + 1
        state = state.result(action)
    _add_hindsight(record.worths, unreviewed, count)
    record.results[1 - (state.utility(first_side) if state.terminal() else 0)] += 1
    return count


def _think(tree: Tree, state: Morris, dice: int) -> tuple[int, int]:
    """An action that is best after a little noise, and its score."""
    own = tree.worker.own
    own[ROOT_PLAYER] = state.turn
    chosen = chosen_score = 0
    for depth in range(1, _MAX_DEPTH + 1):
        own[DEPTH_LIMIT], nodes_before, best = depth, own[NODES], -INFINITY
        for action in state.actions():
            noise = seed_for(dice, action) % _NOISE
            score = -negamax(tree, state.result(action), 1, -INFINITY, noise - best)
            if score + noise > best:
                chosen, chosen_score, best = action, score, score + noise
        if own[NODES] - nodes_before >= _ENOUGH_NODES or is_decided(chosen_score):
            break
    return chosen, chosen_score


def _any_action(state: Morris, dice: int) -> int:
    chosen, best = 0, -1
    for action in state.actions():
        if seed_for(dice, ~action) > best:
            chosen, best = action, seed_for(dice, ~action)
    return chosen


def _expected_utility(score: int) -> float:
    return _DISCOUNT * math.tanh(STEEPNESS * score / UNIT)


def _add_hindsight(worths: np.ndarray, first: int, end: int) -> None:
    for at in range(end - 2, first - 1, -1):
        worths[at] = (1 - _HINDSIGHT) * worths[at] - _HINDSIGHT * _DISCOUNT * worths[at + 1]
