"""Which games an app has. Export writes that beside the package, and the device reads it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Final, NamedTuple

from plyground.play.app import App, Store

FILE_NAME: Final = "contents.json"


class Contents(NamedTuple):
    """The user's files of rules by name, and whether the shipped games are there too."""

    own: dict[str, str]
    shipped: bool

    def app(self, store: Store, on_change: Callable[[str], None] = lambda game_id: None) -> App:
        """The app for these games."""
        return App(store, self.own, shipped=self.shipped, on_change=on_change)


def installed_app(store: Store, on_change: Callable[[str], None] = lambda game_id: None) -> App:
    """The app, from within an export."""
    folder = Path(__file__).parents[2]
    own, shipped = json.loads((folder / FILE_NAME).read_bytes())
    files = {name: str(folder / reference) for name, reference in own.items()}
    return Contents(files, shipped).app(store, on_change)
