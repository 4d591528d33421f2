"""Loads and stores games. A change is stored whole, or leaves no trace."""

import re
import time
from collections import OrderedDict
from collections.abc import Callable
from http import HTTPStatus
from typing import Final

from plyground.play.app import limits
from plyground.play.app.ratings import Rating
from plyground.play.app.refusal import Refusal
from plyground.play.app.seats import ADAPTIVE
from plyground.play.app.shelf import Shelf
from plyground.play.app.store import Store
from plyground.play.app.stored_game import StoredGame

Edit = Callable[[StoredGame], None]

# Rebuilding a game takes a replay of its moves, so those in use stay in memory.
_GAMES_IN_MEMORY: Final = 4096
_ATTEMPTS: Final = 4
_ID: Final = re.compile(r"[\w-]{1,64}", re.ASCII)


class Keeper:
    """Other processes may share the store: a game's version tells whose change came first."""

    def __init__(self, store: Store, shelf: Shelf, on_change: Callable[[str], None]) -> None:
        self._store, self._shelf, self._on_change = store, shelf, on_change
        self._recent: OrderedDict[str, StoredGame] = OrderedDict()

    def current(self, game_id: str) -> StoredGame:
        """The game as the store has it."""
        document = self._store.load(game_id) if _ID.fullmatch(game_id) else None
        if document is None:
            self._recent.pop(game_id, None)
            raise Refusal("There is no such game. It may have been deleted.", HTTPStatus.NOT_FOUND)
        game = self._recent.get(game_id)
        if not (game and game.is_as_stored and game.terms.version == document["version"]):
            game = StoredGame.from_document(document, self._shelf, game)
        return self._remember(game)

    def latest_known(self, game_id: str) -> StoredGame:
        """The game as this process last saw it."""
        game = self._recent.get(game_id)
        return game if game and game.is_as_stored else self.current(game_id)

    def forget(self, game_id: str) -> None:
        """Read the game anew when it is next needed."""
        if game := self._recent.get(game_id):
            game.is_as_stored = False

    def _remember(self, game: StoredGame) -> StoredGame:
        self._recent[game.terms.id], game.is_as_stored = game, True
        self._recent.move_to_end(game.terms.id)
        if len(self._recent) > _GAMES_IN_MEMORY:
            self._recent.popitem(last=False)
        return game

    def check_room(self, visitor: str) -> None:
        """Refuse one more game to a visitor who has too many."""
        if self._store.count_held_by(visitor) >= limits.GAMES_PER_VISITOR:
            raise Refusal(
                f"You have {limits.GAMES_PER_VISITOR:,} games, which is the most. Delete some.",
                HTTPStatus.TOO_MANY_REQUESTS,
            )

    def add(self, game: StoredGame) -> None:
        """Store a new game."""
        self._save(game)

    def change(self, game: StoredGame, edit: Edit, check: Edit = lambda game: None) -> StoredGame:
        """Edit and store the game. If another process was quicker, edit its version instead."""
        for _ in range(_ATTEMPTS):
            check(game)
            # The copy in memory counts again only once it is stored.
            self.forget(game.terms.id)
            edit(game)
            if self._save(game):
                return game
            game = self.current(game.terms.id)
        raise Refusal("The game keeps changing. Try again.", HTTPStatus.CONFLICT)

    def delete(self, game_id: str) -> None:
        """Remove a game for everyone."""
        self._store.delete(game_id)
        self._recent.pop(game_id, None)
        self._on_change(game_id)

    def _save(self, game: StoredGame) -> bool:
        terms = game.terms
        rating = self._rate(game) if terms.is_rated and game.is_over else None
        terms.version, terms.updated = terms.version + 1, time.time()
        if not self._store.save(terms.id, game.to_document(), terms.holders):
            return False
        self._remember(game)
        self._on_change(terms.id)
        if rating:
            rating.save()
        return True

    def _rate(self, game: StoredGame) -> Rating:
        rating, winner = (
            Rating(self._store, game.offer, game.terms.owner),
            game.frame["outcome"]["winner"],
        )
        before = rating.points
        rating.after(0 if winner is None else -1 if game.seats[winner].player == ADAPTIVE else 1)
        game.terms.is_rated, game.terms.rating = False, {"before": before, "after": rating.points}
        return rating
