"""The groups of squares that the network looks at, and the rows that their discs pick.

A pattern's code is a number in balanced ternary: a square counts 1 with my disc, -1 with theirs
and 0 when empty. So the other side's view of it is just the negative.
"""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from plyground.native import constant_words

from .bitboards import SQUARES, WIDTH
from .notation import MOVE_NAMES

_SHAPES: Final = (
    "a1 b1 a2 b2 c1 a3 c2 b3 c3",
    "b2 a1 b1 c1 d1 e1 f1 g1 h1 g2",
    "c2 d2 e2 f2 a1 c1 d1 e1 f1 h1",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "c2 d3 e4 f5 g6 b1 h7 a1 h8",
)
_STATES_OF_A_SQUARE: Final = 3


def _images(shape: str) -> list[tuple[int, ...]]:
    """The shape's squares under each of the board's eight symmetries."""
    squares = [MOVE_NAMES.index(name) for name in shape.split()]
    grid = np.arange(SQUARES).reshape(WIDTH, WIDTH)
    views = (np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4))
    return [tuple(view.ravel()[squares].tolist()) for view in views]


def _codes(shape: str) -> int:
    return int(_STATES_OF_A_SQUARE ** len(shape.split()))


_FIRST_ROWS: Final = np.cumsum([0, *map(_codes, _SHAPES)]).tolist()
# Every place where a shape fits, with the row that it picks when it is empty.
_PLACES: Final = [
    (squares, first_row + _codes(shape) // 2)
    for shape, first_row in zip(_SHAPES, _FIRST_ROWS, strict=False)
    for squares in {frozenset(image): image for image in _images(shape)}.values()
]

PATTERNS: Final = len(_PLACES)
# LLVM keeps a vector in registers only if its length is a power of two.
CODE_LANES: Final = 1 << (PATTERNS - 1).bit_length()
PATTERN_ROWS: Final[int] = _FIRST_ROWS[-1]
CENTRES: Final = constant_words(centre for _, centre in _PLACES)


def square_codes() -> NDArray[np.int16]:
    """For each square, what my disc there adds to each pattern's code."""
    codes = np.zeros((SQUARES, CODE_LANES), np.int16)
    for pattern, (squares, _) in enumerate(_PLACES):
        codes[squares, pattern] = _STATES_OF_A_SQUARE ** np.arange(len(squares))
    return codes


def shared_rows() -> NDArray[np.int32]:
    """For each row, the one that it learns with: a symmetric shape's mirror image is its equal."""
    shared = []
    for shape, first_row in zip(_SHAPES, _FIRST_ROWS, strict=False):
        squares, *images = _images(shape)
        powers = _STATES_OF_A_SQUARE ** np.arange(len(squares))
        digits = np.arange(_codes(shape))[:, np.newaxis] // powers % _STATES_OF_A_SQUARE
        orders = [
            [squares.index(square) for square in image]
            for image in (squares, *images)
            if set(image) == set(squares)
        ]
        shared.append(first_row + np.min([digits[:, order] @ powers for order in orders], axis=0))
    return np.concatenate(shared).astype(np.int32)
