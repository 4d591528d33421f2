"""Pig: `engine`, with whatever training it has had, against perfect play and "hold at 20"."""

import math
import random
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from benchmarks.learning import Player
from plyground import CHANCE, Board, new_game, player
from plyground.bench import Figure

_ROLL, _HOLD = 0, 1
_SIDES: Final = 6
_USUAL_POT: Final = 20
_SETTLED: Final = 1e-12
_DEVIATIONS: Final = 1.96  # of a 95% interval

Chances = NDArray[np.float64]  # to win, by action, own score, the other's, and pot


def figures(rules: Path, games: int = 200, seconds: float = 0.01) -> Iterator[Figure]:
    """On one thread. The chances to win are freed of the dice's luck by the exact values."""
    yield from against_both(rules, player(f"engine,time={seconds},threads=1"), games)


def against_both(rules: Path, engine: Player, games: int) -> Iterator[Figure]:
    """A player's chance is a half, less what its moves give away, plus what the other's do."""
    chances = perfect_chances(new_game(rules).state.goal)

    def perfect(board: Board) -> int:
        return int(np.argmax(_options(chances, board.state)))

    def hold_at_20(board: Board) -> int:
        return _HOLD if board.state.pot >= _USUAL_POT else _ROLL

    for name, rival in (("perfect play", perfect), ('"hold at 20"', hold_at_20)):
        leads = [_lead(rules, chances, engine, rival, game) for game in range(games)]
        margin = _DEVIATIONS * statistics.stdev(leads) / math.sqrt(games)
        yield Figure(f"wins against {name}", 50 + 100 * statistics.fmean(leads), "%")
        yield Figure("  give or take", 100 * margin, "%")


def perfect_chances(goal: int) -> Chances:
    """By value iteration, from the highest total of scores down."""
    best = np.ones((goal, goal, goal + _SIDES + 1))  # which stays 1 where the pot wins
    chances = np.zeros((2, goal, goal, goal))
    for total in range(2 * goal - 2, -1, -1):
        own = np.arange(max(0, total - goal + 1), min(total, goal - 1) + 1)
        other, before = total - own, np.inf
        while abs(best[own, other, 0] - before).max() > _SETTLED:
            before = best[own, other, 0]
            for pot in range(goal - own[0] - 1, -1, -1):
                mine, theirs = own[own + pot < goal], other[own + pot < goal]
                lucky = best[mine, theirs, pot + 2 : pot + _SIDES + 1].sum(axis=1)
                rolling = (lucky + 1 - best[theirs, mine, 0]) / _SIDES
                holding = (1 - best[theirs, mine + pot, 0]) * (pot > 0)
                chances[:, mine, theirs, pot] = rolling, holding
                best[mine, theirs, pot] = np.maximum(rolling, holding)
    return chances


def _options(chances: Chances, state: Any) -> Chances:
    return chances[:, state.scores[state.turn], state.scores[1 - state.turn], state.pot]


def _lead(rules: Path, chances: Chances, engine: Player, rival: Player, game: int) -> float:
    """What the rival's moves gave away in one game, less what the engine's did."""
    board, rng, lead = new_game(rules), random.Random(game), 0.0
    while board.outcome() is None:
        if board.turn == CHANCE:
            board.push(rng.randint(1, _SIDES))
            continue
        is_ours, options = board.turn == game % 2, _options(chances, board.state)
        move = board.action_of((engine if is_ours else rival)(board))
        lead += (options.max() - options[move]) * (-1 if is_ours else 1)
        board.push(move)
    return lead
