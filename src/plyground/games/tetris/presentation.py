"""Tetris in the app's catalog. It has a page of its own."""

from plyground.game.presentation import Presentation

from .rules import Tetris


class TetrisPresentation(Presentation):
    """The title and the rules."""

    page = "tetris"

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
