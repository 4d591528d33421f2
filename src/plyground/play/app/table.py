"""Every route of the app."""

from typing import Final

from plyground.play.app import files, learning, lobby, playing, solo

ROUTES: Final = (
    *lobby.ROUTES,
    *playing.ROUTES,
    *files.ROUTES,
    *learning.ROUTES,
    *solo.ROUTES,
)
