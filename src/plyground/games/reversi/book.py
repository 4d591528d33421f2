"""The opening book: values of positions, each kept once for its eight mirror images."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Final, TypeAlias

import numpy as np

from plyground.native import wrap
from plyground.training.files import Layout, read_arrays

from .bitboards import SQUARES, WIDTH
from .rules import Reversi

BOOK_FILE: Final = "reversi-book.npz"

Key: TypeAlias = tuple[int, int]

_LAYOUT: Final[Layout] = {
    "positions": (np.int64, (None, 2)),
    "values": (np.float32, (None,)),
    "is_open": (np.bool_, (None,)),
}


def _images(discs: int) -> list[int]:
    squares = f"{discs % (1 << SQUARES):0{SQUARES}b}"
    rows = [squares[first : first + WIDTH] for first in range(0, SQUARES, WIDTH)]
    columns = [squares[first::WIDTH] for first in range(WIDTH)]
    texts = ["".join(lines) for lines in (rows, rows[::-1], columns, columns[::-1])]
    return [wrap(int(text[::step], 2)) for text in texts for step in (1, -1)]


def key_of(state: Reversi) -> Key:
    """The discs of the side to move and of the other, the same for all mirror images."""
    return min(zip(_images(state.mine), _images(state.theirs), strict=True))


class Book:
    """An opening book of values for the mover. A position is open if its moves were searched."""

    def __init__(self, values: Mapping[Key, float], opened: set[Key]) -> None:
        self.values, self.opened = values, opened

    def scores(self, state: Reversi) -> dict[int, float]:
        """The actions that the book knows in the state, with their values."""
        if key_of(state) not in self.opened:
            return {}
        keys = {action: key_of(state.result(action)) for action in state.actions()}
        return {action: -self.values[key] for action, key in keys.items() if key in self.values}


def book_of(positions: np.ndarray, values: np.ndarray, is_open: np.ndarray) -> Book:
    """The book that these arrays hold."""
    keys = [(mine, theirs) for mine, theirs in positions.tolist()]
    opened = {key for key, flag in zip(keys, is_open, strict=True) if flag}
    return Book(dict(zip(keys, values.tolist(), strict=True)), opened)


def read_book(path: str | os.PathLike[str]) -> Book:
    """The book in a file."""
    return book_of(**read_arrays(path, _LAYOUT, "train reversi --book"))


@functools.cache
def _shipped_book() -> Book:
    return read_book(Path(__file__).with_name(BOOK_FILE))


def shipped_scores(state: Reversi) -> dict[int, float]:
    """What the book that comes with the package says."""
    return _shipped_book().scores(state)
