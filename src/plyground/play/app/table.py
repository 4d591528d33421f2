"""Every route of the app."""

from collections.abc import Iterator

from plyground.play.app import exploring, files, learning, lobby, playing
from plyground.play.app.routing import Route
from plyground.play.tetris import routes as tetris


def routes() -> Iterator[Route]:
    """Those that all games share, and then those of Tetris's page."""
    for module in (lobby, playing, files, learning, exploring, tetris):
        yield from module.ROUTES
