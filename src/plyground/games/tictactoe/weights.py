"""The weights of the shapes: one for each shape, and one for each pair that cross in a cell."""

import functools
import itertools
from pathlib import Path
from typing import Final

import numpy as np

from plyground.native import new_words
from plyground.training import Arrays
from plyground.training.files import WeightsFormat

from . import shapes
from .lines import DIRECTIONS
from .shapes import SHAPE_COUNT, Shapes

SHIPPED_FILE: Final = Path(__file__).with_name("gomoku.npz")
_SINGLES: Final = range(1, SHAPE_COUNT)
_PAIRS: Final = tuple(itertools.combinations_with_replacement(_SINGLES, 2))
TERMS: Final = len(_SINGLES) + len(_PAIRS)


@functools.cache
def terms_by_crossing() -> np.ndarray:
    """How often each crossing has each shape, and then each pair of shapes."""
    digits = np.indices((SHAPE_COUNT,) * DIRECTIONS).reshape(DIRECTIONS, -1)
    count = [(digits == shape).sum(axis=0) for shape in range(SHAPE_COUNT)]
    pairs = [count[a] * (count[a] - 1) // 2 if a == b else count[a] * count[b] for a, b in _PAIRS]
    return np.stack([*count[1:], *pairs], axis=1).astype(np.int8)


def _by_crossing(weights: np.ndarray) -> np.ndarray:
    mine, theirs = weights.astype(np.int64)
    table: np.ndarray = terms_by_crossing() @ (mine + (theirs << shapes.HALF))
    table.flags.writeable = False
    return table


def _shapes_of(arrays: Arrays) -> Shapes:
    return Shapes(
        shapes.shapes_by_view(),
        _by_crossing(arrays["worths"]),
        _by_crossing(arrays["urgencies"]),
        int(arrays["tempo"][0]),
        new_words(shapes.MEMORY_WORDS),
    )


WEIGHTS: Final = WeightsFormat(
    {
        # A row for the side to move, and one for the other.
        "worths": (np.int16, (2, TERMS)),
        "urgencies": (np.int16, (2, TERMS)),
        "tempo": (np.int16, (1,)),
    },
    "train gomoku",
    _shapes_of,
)
