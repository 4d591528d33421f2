"""Every route of the app."""

import importlib
from collections.abc import Iterator

from plyground.catalog.games import families
from plyground.play.app import exploring, files, learning, lobby, playing
from plyground.play.app.routing import Route


def routes() -> Iterator[Route]:
    """Those that all games share, and then those of games with a page of their own."""
    for module in (lobby, playing, files, learning, exploring):
        yield from module.ROUTES
    for family in families():
        if family.routes:
            yield from importlib.import_module(family.routes).ROUTES
