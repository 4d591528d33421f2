"""Learns the weights of the shapes from self-play, by logistic regression."""

from typing import Final

import numpy as np

from plyground import jobs
from plyground.training import Arrays, Round

from .evaluation import require_shapes
from .rules import TicTacToe
from .self_play import POINTS_PER_LOGIT, Experience, chance_of, play_game
from .shapes import PARTS
from .weights import FILE_NAME, TERMS, evaluator_of

_GAMES: Final = 100
# A guess at each shape's worth in logits, so that the first games are not random.
_FIRST_WORTHS: Final = (0.005, 0.01, 0.02, 0.03, 0.08, 0.1, 0.1, 0.3, 0.5)
_FIRST_URGENCY: Final = 20
# How firmly the guesses are held, and how much of what earlier rounds showed a round keeps.
_FIRST_PRECISION: Final = 30.0
_RETENTION: Final = 0.75
_NEWTON_STEPS: Final = 5


class GomokuLearner:
    """Fits the worth of a position to how its game went, and the order of moves to those played."""

    rounds = 6
    file_name = FILE_NAME

    def __init__(self, start: TicTacToe) -> None:
        self._start = require_shapes(start)

    def begin(self, seed: int) -> Arrays:
        guess = np.pad(_FIRST_WORTHS, (0, TERMS - len(_FIRST_WORTHS)))
        return {
            "worth": np.concatenate([guess, -guess, [0]]),
            "worth evidence": np.zeros((2 * TERMS + 1,) * 2),
            "order": _FIRST_URGENCY * np.concatenate([guess, guess]),
            "order evidence": np.zeros((2 * TERMS,) * 2),
        }

    def improve(self, memory: Arrays, this: Round) -> dict[str, float]:
        """Play, and fit. The errors are of the weights before the fit."""
        seed, judge = jobs.seed_for(this.seed, this.number), evaluator_of(self.weights(memory))

        def play(number: int) -> Experience:
            return play_game(self._start, judge, jobs.seed_for(seed, number))

        # One game comes first, so that the workers inherit its compiled code.
        games = [play(0), *this.run(play, range(1, _GAMES))]
        positions = np.array([[*row, 1] for game in games for row in game.positions])
        chances = np.array([chance for game in games for chance in game.chances])
        preferences = np.array([row for game in games for row in game.preferences], float)
        return {
            "positions": len(chances),
            "error": _fit(memory, "worth", positions, chances),
            "order error": _fit(memory, "order", preferences, np.ones(len(preferences))),
        }

    def weights(self, memory: Arrays) -> Arrays:
        return {
            "worths": _whole(memory["worth"][:-1].reshape(2, TERMS)),
            "urgencies": _whole(memory["order"].reshape(2, TERMS)),
            "tempo": _whole(memory["worth"][-1:]),
        }


def _whole(logits: np.ndarray) -> np.ndarray:
    limits = np.iinfo(np.int16)
    parts = np.round(logits * POINTS_PER_LOGIT * PARTS).clip(limits.min, limits.max)
    return np.array(parts, np.int16)


def _fit(memory: Arrays, name: str, rows: np.ndarray, targets: np.ndarray) -> float:
    """Newton's method, held to the last weights by the evidence for them. Gives their error."""
    last = weights = memory[name]
    evidence = _RETENTION * memory[f"{name} evidence"]
    hold = evidence + _FIRST_PRECISION * np.eye(len(last))
    for _ in range(_NEWTON_STEPS):
        chances = chance_of(rows @ weights)
        curvature = (rows.T * (chances * (1 - chances))) @ rows
        slope = rows.T @ (targets - chances) - hold @ (weights - last)
        weights = weights + np.linalg.solve(curvature + hold, slope)
    memory[name], memory[f"{name} evidence"] = weights, evidence + curvature
    return round(float(np.sqrt(np.mean((targets - chance_of(rows @ last)) ** 2))), 4)
