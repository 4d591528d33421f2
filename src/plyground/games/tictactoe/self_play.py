"""A quick game of the engine against itself, as examples of what wins and of what gets played."""

import random
from typing import Any, Final, NamedTuple

import numpy as np

from plyground.game import Board
from plyground.native import compiled
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.root import Root
from plyground.search.limits import Budget, Limit
from plyground.search.scores import UNIT, is_decided
from plyground.search.searcher import RootMove, SearchJob
from plyground.search.threads import SearchThreads

from .rules import Large
from .shapes import Shapes
from .weights import terms_by_crossing

# An estimate of so many points multiplies the odds of winning by e.
POINTS_PER_LOGIT: Final = 32

_LIMIT: Final = Limit(nodes=1500)
_TABLE_MEGABYTES: Final = 0.25
_MAX_PLIES: Final = 60
_RANDOM_PLIES: Final = range(1, 6)
_PLIES_PER_BLUNDER: Final = 12
# How many of the moves that were not played are set against the one that was.
_RIVALS: Final = 8
# The lambda of temporal differences: how far a position's worth rests on the plies after it.
_HINDSIGHT: Final = 0.7


class Experience(NamedTuple):
    """Each row has the terms of the side to move, and then those of the other."""

    positions: list[np.ndarray]
    chances: list[float]  # of winning, for the side to move
    preferences: list[np.ndarray]  # the terms of a move that was played, less a rival's


class _View(NamedTuple):
    """What compiled code reports of a position."""

    crossings: np.ndarray  # by cell: for the side to move, and for the other
    is_likely: np.ndarray  # by cell


class _Turn(NamedTuple):
    terms: np.ndarray | None  # None where the search would not rely on an estimate
    chance: float
    is_blunder: bool


def chance_of(logits: Any) -> Any:
    """The logistic function."""
    return (1 + np.tanh(logits / 2)) / 2


def play_game(start: Large, evaluator: Shapes, seed: int) -> Experience:
    """One game. It starts anywhere on the board, so that the edges are learned too."""
    dice, board, pool = (
        random.Random(seed),
        Board(start),
        SearchThreads(tt.new_table(_TABLE_MEGABYTES)),
    )
    board.push(dice.choice(board.legal_actions))
    opening, cells = dice.choice(_RANDOM_PLIES), start.rows * start.STRIDE
    view = _View(np.zeros((cells, 2), np.int64), np.zeros(cells, np.bool_))
    survey = compiled(_survey, evaluator, start, view)
    turns, preferences = [], []
    for ply in range(_MAX_PLIES):
        is_won = survey(evaluator, board.state, view)
        if is_won or board.outcome():
            break
        actions = np.flatnonzero(view.is_likely).tolist()
        action = dice.choice(actions)
        if ply >= opening:
            best, score, *_ = _think(board, evaluator, pool)
            terms = terms_by_crossing()[view.crossings].reshape(cells, -1)
            if score >= 0 or not is_decided(score):
                rivals = dice.sample(actions, min(_RIVALS, len(actions)))
                preferences += [terms[best] - terms[rival] for rival in rivals if rival != best]
            chance = chance_of(score / UNIT / POINTS_PER_LOGIT)
            is_blunder = dice.randrange(_PLIES_PER_BLUNDER) == 0
            turns.append(_Turn(terms.sum(axis=0) if actions[1:] else None, chance, is_blunder))
            action = action if is_blunder else best
        board.push(action)
    return Experience(*_with_hindsight(turns), preferences)


def _survey(evaluator: Shapes, state: Large, view: _View) -> int:
    """Fill in the view, and say whether the side to move wins by fours."""
    evaluator.reset(state)
    for cell in range(len(view.crossings)):
        view.crossings[cell, 0] = evaluator.crossing(cell, state.turn)
        view.crossings[cell, 1] = evaluator.crossing(cell, 1 - state.turn)
        view.is_likely[cell] = False
    for action in state.likely_actions():
        view.is_likely[action] = True
    for _ in state.forcing_actions():
        return int(not state.is_threatened())
    return 0


def _think(board: Board, evaluator: Shapes, pool: SearchThreads) -> RootMove:
    """The engine's move. Its report would take longer than this search."""
    *_, last = Root(SearchJob(board, evaluator, Budget(lambda: _LIMIT), pool), threads=1).deepen()
    return last.root_moves[0]


def _with_hindsight(turns: list[_Turn]) -> tuple[list[np.ndarray], list[float]]:
    positions, chances, later = [], [], 0.0
    for back, (terms, chance, is_blunder) in enumerate(reversed(turns)):
        # A proof needs no hindsight, and a random move gives none.
        is_open = back > 0 and 0 < chance < 1 and not is_blunder
        later = chance + _HINDSIGHT * (1 - later - chance) if is_open else chance
        if terms is not None:
            positions.append(terms)
            chances.append(later)
    return positions, chances
