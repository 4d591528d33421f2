"""Turns a name such as `reversi:6`, `classic,depth=4` or `rules.py` into a game or a player."""

from plyground.catalog.games import new_game
from plyground.catalog.players import for_board, player

__all__ = ["for_board", "new_game", "player"]
