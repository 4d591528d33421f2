"""The games on offer. A request chooses among them by name, and can never name a file."""

import contextlib
import functools
import random
from collections.abc import Iterable, Mapping
from typing import Any, Final

from plyground.catalog import ladders, user_files
from plyground.catalog.games import games_in, named_game, shipped_game, shipped_games
from plyground.game import CHANCE, Board, InputError
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted
from plyground.games.tetris import Tetris
from plyground.play.model.store import Json
from plyground.players.levels.ladder import Ladder, unmeasured

_USERS_FAMILY: Final = "custom"
_COVER_SEED: Final = 3
_COVER_PLIES: Final = 30
_REMEMBERED_GAMES: Final = 128


class GameType:
    """A game's rules, with what the app shows of it."""

    def __init__(self, name: str, reference: str) -> None:
        self.name = name
        self.reference = reference  # what the catalog calls it: for a user's game, its file
        self.is_shipped = not user_files.names_a_file(reference)
        start: Any
        self.recorded_as, start = named_game(reference)
        self.start = start
        self.declaration = declaration_of(start)
        self.presentation = self.declaration.presentation(start)
        self.page = "tetris" if isinstance(start, Tetris) else "board"  # which the app shows it on
        self.sides = self.presentation.sides
        self.layout = self.presentation.layout_json()
        self._ladders: dict[str | None, Ladder] = {}

    @property
    def ladder(self) -> Ladder:
        """The ratings of its levels, without the spread, which is slow to measure."""
        if (edition := ladders.edition_of(self.start)) not in (known := self._ladders):
            known[edition] = ladders.measured_ladder(self.start) or unmeasured(spread=1)
        return known[edition]

    @functools.cached_property
    def cover(self) -> Json | None:
        """For the card of a user's game: its board, part of the way through a random game."""
        if self.is_shipped or not self.layout["squares"]:
            return None
        board, rng = Board(self.start), random.Random(_COVER_SEED)
        # Faulty rules are reported where they are played.
        with contextlib.suppress(Exception):
            while board.legal_actions and len(board.states) <= _COVER_PLIES:
                board.push(rng.choice(board.legal_actions))
            for _ in range(len(board.actions) // 4):
                board.pop()
            while board.actions and board.turn == CHANCE:
                board.pop()
            diagram = self.presentation.diagram(board.state)
            position = self.presentation.position_json(board.states, board.actions, diagram)
            return {"layout": self.layout, "position": position}
        return None

    def entry(self) -> Json:
        """Its entry in the catalog."""
        presentation = self.presentation
        return {
            "name": self.name,
            "title": presentation.title,
            "family": next(iter(self.declaration.variants)) if self.is_shipped else _USERS_FAMILY,
            "rules": presentation.rules,
            "sides": self.sides,
            "players": len(self.sides),
            "page": self.page,
            "cover": self.cover,
            "sizes": presentation.sizes
            and dict(zip(("prefix", "most"), presentation.sizes, strict=True)),
        }


class GameRegistry:
    """The shipped games, and the user's own that the host was started with."""

    def __init__(self, files: Mapping[str, str], *, shipped: bool = True) -> None:
        self._has_shipped = shipped
        self.own = {name: GameType(name, file) for name, file in files.items()}

    def listed(self) -> list[GameType]:
        """The user's games, and then the usual variants of the shipped ones."""
        # The game that has most to it comes first.
        shipped = sorted(
            shipped_games() if self._has_shipped else (), key=lambda game: not game.formats
        )
        return [*self.own.values(), *(_shipped(name) for each in shipped for name in each.variants)]

    def game(self, name: str) -> GameType:
        """The game of this name, which may be the one that its records use."""
        for game_type in self.own.values():
            # A declared variant may have a shipped game's name, which stays the shipped game's.
            is_taken = (
                self._has_shipped and name in game_type.declaration.variants and shipped_game(name)
            )
            if name == game_type.name or (name == game_type.recorded_as and not is_taken):
                return game_type
        if self._has_shipped and not user_files.names_a_file(name.strip()) and shipped_game(name):
            return _shipped(name)
        names = listed(game_type.name for game_type in self.listed())
        raise InputError(f"there is no game {quoted(name)} here; choose {names}")


def by_name(references: Iterable[str]) -> dict[str, str]:
    """Rules such as "nim.py", "games.py:Nim" or a folder's, under the names that requests use."""
    files: dict[str, str] = {}
    for reference in (each for given in references for each in games_in(given)):
        if not user_files.names_a_file(reference):
            raise InputError(f"{quoted(reference)} is not a file of rules (.py) or a folder")
        name = named_game(reference)[0].lower()
        name = f"my-{name}" if shipped_game(name) else name
        if files.setdefault(name, reference) != reference:
            raise InputError(f"{files[name]} and {reference} give their games the same name")
    return files


@functools.lru_cache(maxsize=_REMEMBERED_GAMES)
def _shipped(name: str) -> GameType:
    usual = named_game(name)[0]
    return GameType(name, name) if usual == name else _shipped(usual)
