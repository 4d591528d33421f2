"""Who chooses a move. A player is any callable from a board to a move."""

from collections.abc import Callable
from typing import TypeAlias

from plyground.game import Board, Move

Player: TypeAlias = Callable[[Board], Move]
