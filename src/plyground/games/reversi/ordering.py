"""Which of Reversi's moves to search first. The weights were fitted to the solver's nodes."""

from typing import Final

from plyground.native import popcount

from .bitboards import bit, lone_squares, neighbours, odd_quadrants

# In tenths of a disc. Leaving few replies is what keeps a tree small.
_TENTH: Final = 0.1
_REPLY_COST: Final = 25
_CORNER_REPLY_COST: Final = 30
_LONE_REPLY_COST: Final = 8
_FRONTIER_COST: Final = 3
_INNER_DISC_COST: Final = 1
_OPENED_CORNER_COST: Final = 12
_CORNER_BONUS: Final = 15
_EVEN_QUADRANT_BONUS: Final = 3

_INNER: Final = 0x007E7E7E7E7E7E00


def move_priority(square: int, mine: int, empty: int, replies: int, corners: int) -> float:
    """How good a move looks, in discs. The bitboards are those after it."""
    played = bit(square)
    return _TENTH * (
        _CORNER_BONUS * (played & corners != 0)
        + _EVEN_QUADRANT_BONUS * (played & odd_quadrants(empty) == 0)
        - _OPENED_CORNER_COST * (played & neighbours(corners & empty) != 0)
        - _REPLY_COST * popcount(replies)
        - _CORNER_REPLY_COST * popcount(replies & corners)
        - _LONE_REPLY_COST * popcount(replies & lone_squares(empty))
        - _FRONTIER_COST * popcount(neighbours(mine) & empty)
        - _INNER_DISC_COST * popcount(mine & _INNER)
    )


def best_late_squares(legal: int, empty: int, corners: int) -> int:
    """Which of the last few moves to try next. Above all, those that get a region's last move."""
    choice = legal & odd_quadrants(empty) or legal
    choice = choice & lone_squares(empty) or choice
    choice = choice & corners or choice & ~neighbours(corners & empty) or choice
    return choice & ~_INNER or choice
