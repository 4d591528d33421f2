"""Reversi's openings under their usual English names, and its key for the explorer."""

from typing import Final

from plyground import NamedOpenings
from plyground.games.symmetry import least_image
from plyground.native import hash_fields

from .rules import Reversi

# Each opening is the one that it follows from, and then its own moves.
_TREE: Final = {
    "Parallel": ("", "f5f4"),
    "Diagonal": ("", "f5f6"),
    "Wing": ("Diagonal", "d3f4"),
    "Semi-Wing": ("Diagonal", "c4f4"),
    "X-square": ("Diagonal", "e6d6g7"),
    "Snake": ("Diagonal", "e6d6f7"),
    "Pyramid": ("Snake", "e3d7e7c6c5d3"),
    "Heath": ("Diagonal", "e6d6e7"),
    "Heath-Bat": ("Heath", "g5c5"),
    "Heath-Chimney": ("Heath", "f4"),
    "Iwasaki": ("Heath", "g5g4"),
    "Raccoon Dog": ("Diagonal", "e6d6d7"),
    "Hamilton": ("Diagonal", "e6d6c7c6d7"),
    "Lollipop": ("Diagonal", "e6d6c7f4"),
    "Cow": ("Diagonal", "e6d6c5"),
    "Chimney": ("Cow", "f4"),
    "Bat": ("Cow", "e3e7"),
    "Melnikov": ("Bat", "c7d7c6d3"),
    "Rose-v-Toth": ("Cow", "e3d3"),
    "Tanida": ("Rose-v-Toth", "g5"),
    "Aircraft": ("Tanida", "d7"),
    "Sailboat": ("Tanida", "e2b5"),
    "Landau": ("Rose-v-Toth", "c4c3"),
    "Maruoka": ("Rose-v-Toth", "c4c6b5"),
    "Buffalo": ("Diagonal", "e6d6c3"),
    "Hokuriku Buffalo": ("Buffalo", "d3"),
    "Maruoka Buffalo": ("Buffalo", "g4c6"),
    "Tanida Buffalo": ("Buffalo", "f4c6d3e3d2"),
    "Perpendicular": ("", "f5d6"),
    "Horse": ("Perpendicular", "c5f4d3"),
    "Mimura": ("Perpendicular", "c5f4e3d3"),
    "Shaman": ("Perpendicular", "c5f4e3c6f3"),
    "Inoue": ("Perpendicular", "c5f4e3c6e6"),
    "Iago": ("Inoue", "f6"),
    "Bhagat": ("Perpendicular", "c5f4e3c6d7"),
    "Ralle": ("Perpendicular", "c5f4e3c6d3f3"),
    "Rose": ("Perpendicular", "c5f4e3c6d3f6e6d7"),
    "Greenberg": ("Rose", "e7"),
    "Flat": ("Rose", "g4"),
    "Rotating Flat": ("Flat", "c4"),
    "Murakami": ("Rotating Flat", "g6"),
    "Rose-Birth": ("Rose", "g3c4"),
    "Rose-Birdie": ("Rose-Birth", "b4"),
    "Brightstein": ("Rose-Birth", "g5c3b4e2"),
    "Cat": ("Perpendicular", "c4d3c5"),
    "Sakaguchi": ("Cat", "f4e3f3c2c6"),
    "Berner": ("Cat", "f4e3f3c2b4b3"),
    "Italian": ("Perpendicular", "c4d3e6"),
    "No-Cat": ("Perpendicular", "c4g5"),
    "Swallow": ("No-Cat", "c6"),
    "Tiger": ("Perpendicular", "c3d3c4"),
    "Aubrey": ("Tiger", "b3"),
    "Brightwell": ("Tiger", "f4e3"),
    "Leader's Tiger": ("Tiger", "f4e6"),
    "Stephenson": ("Tiger", "f4f6"),
    "Kung": ("Stephenson", "b4"),
    "No-Kung": ("Stephenson", "g5"),
    "Comp'Oth": ("Stephenson", "f3"),
    "Rose-Bill": ("Tiger", "f4c5b3c2"),
    "Tamenori": ("Rose-Bill", "e6"),
    "Ishii": ("Tiger", "f4c5b4b5c6f3e6e3"),
    "Mainline Tiger": ("Ishii", "g6f6g5d7g3"),
}


def _line(name: str) -> str:
    parent, moves = _TREE[name]
    return _line(parent) + moves if parent else moves


def symmetric_key(state: Reversi) -> int:
    """The explorer's hash of a position, which is the same for all its mirror images."""
    return hash_fields((least_image(state.mine, state.theirs, state.SIZE, state.SIZE), state.turn))


OPENINGS: Final = NamedOpenings(Reversi(), {name: _line(name) for name in _TREE})
