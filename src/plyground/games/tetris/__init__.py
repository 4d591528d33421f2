"""Tetris, as a game between a player who places pieces and a dealer who picks them."""

__numba__ = True

import re
from typing import Any, Final

from plyground import Declaration, Evaluator, InputError, Presentation
from plyground.game.errors import quoted
from plyground.search.evaluator import OwnEstimate

from .house import HOUSE_PLAYERS
from .rules import Tetris, start
from .stream import Game, SoloGame

__all__ = ["Game", "Tetris", "TetrisDeclaration", "start"]

_SIZE: Final = re.compile(r"\s*(-?[0-9]{1,9})\s*[x,*\N{MULTIPLICATION SIGN}]\s*(-?[0-9]{1,9})")


class TetrisPresentation(Presentation):
    """Tetris's title and rules."""

    @property
    def title(self) -> str:
        grid = self.start.GRID
        size = f" {grid.WIDTH}\N{MULTIPLICATION SIGN}{grid.HEIGHT}"
        return "Tetris" if grid is Tetris.GRID else f"Tetris{size}"

    @property
    def rules(self) -> str:
        return (
            "Turn and shift each piece, and drop it straight down. There is no gravity, so take "
            "your time. A full row is cleared and scores one line. The game ends when a piece "
            "sticks out of the top."
        )


class TetrisDeclaration(Declaration):
    """Tetris has any size of board, a network for some, house players, and dealers for `score`."""

    rules = Tetris
    variants = {"tetris": start(), "tetris:10x10": start(10, 10)}
    guesses = {"tetris": 0}
    presentation = TetrisPresentation
    players = HOUSE_PLAYERS
    solo_game = SoloGame

    def start(self, name: str) -> Tetris | None:
        game, colon, size = name.partition(":")
        if game != "tetris":
            return None
        if not colon:
            return start()
        if not (numbers := _SIZE.fullmatch(size)):
            raise InputError(
                f"{quoted(size)} is not a size; write tetris:WIDTHxHEIGHT, as tetris:10x10"
            )
        return start(*map(int, numbers.groups()))

    def evaluator(self, state: Tetris) -> Evaluator | None:
        from .network import usual_file, weights_format

        path = usual_file(state.GRID)
        return None if path is None else weights_format(state.GRID).read(path)

    def textbook_evaluator(self, state: Tetris) -> Evaluator:
        # These searches score a game in lines, and the network gives the risk of losing.
        return OwnEstimate()

    def model(self, start: Tetris) -> Any:
        from .model import TetrisModel

        return TetrisModel(start)
