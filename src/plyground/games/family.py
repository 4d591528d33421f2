"""What a game's folder tells the catalog."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from plyground.game import State
from plyground.game.look import Look
from plyground.players import Player
from plyground.records import Format


class Protocol(NamedTuple):
    """A language in which engines and board programs talk, line by line."""

    # An outside engine as a player, given its command line and any options after it.
    player: Callable[[str], Player]
    # Answers the lines for one of our players, through a function that sends one line.
    serve: Callable[[Player, Iterable[str], Callable[[str], None]], None]


class Family(NamedTuple):
    """A game with its variants and its house players."""

    rules: tuple[type, ...]  # the classes of its states
    names: tuple[str, ...]  # as shown to users, such as "reversi" and "reversi:6"
    start: Callable[[str], State | None]  # the first state for a name in lower case, if it is ours
    players: Mapping[str, Callable[..., Player]]  # each takes its options as keywords
    formats: tuple[Format, ...] = ()  # besides the native file and plain lists of moves
    protocols: Mapping[str, Protocol] = MappingProxyType({})
    learner: Callable[[Any], Any] | None = None  # for `train`: a learner, given the first state
    solo: Callable[..., Any] | None = None  # for `score`: a quick way to play one seeded game
    screen: str | None = None  # for `play`: the module whose `run` shows the game's own view
    routes: str | None = None  # for the app: the module with the `ROUTES` of the game's own page
    look: Callable[[Any], Look] = Look  # for the app: how to show it, given the first state
    book_builder: Callable[[Any], Any] | None = None  # as `learner`, for `train --book`
    # What a text that names no game may be of, by rank: see `records.guessing.likeliest_game`.
    guesses: Mapping[str, int] = MappingProxyType({})


def on_use(module: str, name: str) -> Callable[..., Any]:
    """Every command loads every game, so what needs NumPy is imported only when it is called."""
    return lambda *arguments: getattr(importlib.import_module(module), name)(*arguments)
