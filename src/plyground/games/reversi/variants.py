"""The sizes of board, and their names."""

from typing import Final

from plyground.game import InputError
from plyground.game.errors import listed, quoted

from .rules import Reversi, Reversi4, Reversi6

USUAL_NAME: Final = "reversi"
STARTS: Final = {start.SIZE: start for start in (Reversi(), Reversi6(), Reversi4())}
NAMES: Final = {
    size: USUAL_NAME if size == Reversi.SIZE else f"{USUAL_NAME}:{size}" for size in STARTS
}
STARTS_BY_NAME: Final = {
    name + variant: start
    for name in (USUAL_NAME, "othello")
    for variant, start in (("", Reversi()), *((f":{size}", STARTS[size]) for size in STARTS))
}


def start_of_size(size: str) -> Reversi:
    """The first position on a board that is this many squares wide."""
    for start in STARTS.values():
        if str(start.SIZE) == size:
            return start
    raise InputError(f"a board of size {quoted(size)} is not supported; sizes are {listed(STARTS)}")
