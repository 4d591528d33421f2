"""Tetris, as a game between a player who places pieces and a dealer who picks them."""

import re
from typing import Final

from plyground.game import InputError
from plyground.game.errors import quoted
from plyground.games.family import Family, on_use
from plyground.games.tetris.house import HOUSE_PLAYERS
from plyground.games.tetris.look import TetrisLook
from plyground.games.tetris.rules import Tetris, start
from plyground.games.tetris.stream import Game, SoloGame

__all__ = ["FAMILY", "Game", "Tetris", "start"]

_SIZE: Final = re.compile(r"\s*(-?[0-9]{1,9})\s*[x,*\N{MULTIPLICATION SIGN}]\s*(-?[0-9]{1,9})")


def _start(name: str) -> Tetris | None:
    family, colon, size = name.partition(":")
    if family != "tetris":
        return None
    if not colon:
        return start()
    if not (numbers := _SIZE.fullmatch(size)):
        raise InputError(
            f"{quoted(size)} is not a size; write tetris:WIDTHxHEIGHT, as tetris:10x10"
        )
    return start(*map(int, numbers.groups()))


FAMILY: Final = Family(
    (Tetris,),
    ("tetris", "tetris:10x10"),
    _start,
    HOUSE_PLAYERS,
    learner=on_use(f"{__name__}.learner", "learner_for"),
    solo=SoloGame,
    screen="plyground.cli.tetris",
    routes="plyground.play.tetris.routes",
    look=TetrisLook,
    guesses={"tetris": 0},
)
