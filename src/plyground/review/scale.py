"""Puts any game's estimates and results on one scale, so that losses can be added and compared."""

import math
import random
import statistics
from typing import Final, NamedTuple, Self

from plyground.game import CHANCE, Board, State, traits
from plyground.game.hooks import MAX_UTILITY
from plyground.game.utility_range import largest_utility
from plyground.native import defines, hash_fields
from plyground.search.evaluator import best_evaluator, reset
from plyground.search.results import ScoredMove

# A lead of this part of the largest margin counts as one spread.
_SPREAD_OF_MARGIN: Final = 1 / 3
_SAMPLE_GAMES: Final = 8
_SAMPLE_PLIES: Final = 40
# So many times the usual size of an estimate in random play counts as one spread.
_SPREAD_OF_ESTIMATE: Final = 3
_REMEMBERED_STARTS: Final = 64

# Measuring the usual estimate can take longer than a shallow review.
_measured: dict[tuple[type, int], float] = {}


class Scale(NamedTuple):
    """How to read the scores of one game."""

    counts_margins: bool  # estimates are in the utility's units, such as discs
    spread: float  # the lead that is worth an 88% chance

    @classmethod
    def of(cls, start: State) -> Self:
        """The scale for a game, from its rules and its evaluator alone."""
        largest, averages = largest_utility(start), traits(start).maximises_utility
        has_margins = largest > 1 and defines(start, "moves_left")
        if 0 < largest < MAX_UTILITY and (has_margins or averages):
            return cls(True, largest * _SPREAD_OF_MARGIN if largest > 1 else largest)
        return cls(averages, _SPREAD_OF_ESTIMATE * _usual_estimate(start))

    def value(self, move: ScoredMove) -> float:
        """In the utility's units: where only winning counts, an estimate lies within -1 and 1."""
        is_utility = self.counts_margins or move.exact or move.proven
        return move.score if is_utility else math.tanh(move.score / self.spread)

    def chance(self, value: float) -> float:
        """How well a side stands with this value, from 0 for lost to 1 for won."""
        lead = math.tanh(value / self.spread) if self.counts_margins else max(-1, min(value, 1))
        return (1 + lead) / 2


def _usual_estimate(start: State) -> float:
    # A state with a list in it has no hash of Python's.
    key = type(start), hash_fields(start)
    if (estimate := _measured.get(key)) is None:
        if len(_measured) >= _REMEMBERED_STARTS:
            _measured.clear()
        estimate = _measured[key] = _measure(start)
    return estimate


def _measure(start: State) -> float:
    evaluator, dice, sizes = best_evaluator(start), random.Random(0), []
    for _ in range(_SAMPLE_GAMES):
        board = Board(start)
        for _ in range(_SAMPLE_PLIES):
            if not board.legal_actions:
                break
            if board.turn != CHANCE:
                reset(evaluator, board.state)
                sizes.append(abs(evaluator.value(board.state, board.turn, 0)))
            board.push(dice.choice(board.legal_actions))
    return statistics.median([size for size in sizes if size] or [1])
