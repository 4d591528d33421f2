"""Loads and stores games, and visitors' ratings. A change is stored whole, or leaves no trace."""

import contextlib
import re
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Final, Self

from plyground.game import InputError
from plyground.play.model.clock import GameClock
from plyground.play.model.documents import from_document, to_document
from plyground.play.model.errors import ConflictError, ForbiddenError, NotFoundError, QuotaError
from plyground.play.model.game import Game
from plyground.play.model.registry import GameRegistry, GameType
from plyground.play.model.seats import ADAPTIVE
from plyground.play.model.store import Json, Store
from plyground.play.wording import winner_of
from plyground.players.levels.adaptive import Adaptive, Profile

Edit = Callable[[Game], None]

GAMES_PER_VISITOR: Final = 5_000

# Rebuilding a game takes a replay of its moves, so those in use stay in memory.
_GAMES_IN_MEMORY: Final = 4096
_ATTEMPTS: Final = 4
_ID: Final = re.compile(r"[\w-]{1,64}", re.ASCII)
_KEEPS_CHANGING: Final = "the game keeps changing. Try again"


class Rating:
    """One visitor's rating in one game, as the adaptive opponent has measured it."""

    def __init__(self, store: Store, game_type: GameType, visitor: str) -> None:
        self._store, self._key = store, f"rating:{visitor}:{game_type.name}"
        self._opponent, self._version = Adaptive(game_type.ladder), 0
        if stored := store.load(self._key):
            self._opponent.profile, self._version = Profile(**stored["profile"]), stored["version"]

    @property
    def points(self) -> int:
        """The strength at which the next game is played."""
        return round(self._opponent.rating)

    def after(self, result: int) -> Self:
        """Count a game that the visitor won (1), drew (0) or lost (-1)."""
        self._opponent.profile = self._opponent.profile.after(result, self._opponent.ladder)
        return self

    def save(self) -> None:
        """Store it. Of two games that end in the same instant on two servers, one is counted."""
        profile = self._opponent.profile._asdict()
        document = {"version": self._version + 1, "updated": time.time(), "profile": profile}
        self._store.save(self._key, document, ())

    def to_json(self) -> Json:
        """The rating as the page shows it."""
        level = self._opponent.ladder.nearest_level(self.points)
        return {"rating": self.points, "level": level, "games": self._opponent.profile.games}


class GameRepository:
    """The games in a store. Processes may share it: a version tells whose change came first."""

    def __init__(
        self,
        store: Store,
        registry: GameRegistry,
        on_change: Callable[[str], None],
        now: Callable[[], float],
    ) -> None:
        self._store, self._registry, self._on_change, self._now = store, registry, on_change, now
        self._recent: OrderedDict[str, Game] = OrderedDict()
        self._stale: set[str] = set()  # those in memory that may differ from the store's

    def current(self, game_id: str) -> Game:
        """The game as the store has it. If its clock has run out, that is stored first."""
        for _ in range(_ATTEMPTS):
            game = self._load(game_id)
            if not (game.clock and game.clock.has_run_out(self._now())):
                return game
            if self._apply(game, Game.forfeit_on_time):
                return game
        raise ConflictError(_KEEPS_CHANGING)

    def latest_known(self, game_id: str) -> Game:
        """The game as this process last saw it."""
        game = None if game_id in self._stale else self._recent.get(game_id)
        return game or self._load(game_id)

    def forget(self, game_id: str) -> None:
        """Read the game anew when it is next needed."""
        if game_id in self._recent:
            self._stale.add(game_id)

    def documents_of(self, visitor: str, offset: int) -> list[Json]:
        """A page of the visitor's games, each with its result if it has one."""
        return list(map(self._with_result, self._store.held_by(visitor, offset)))

    def check_room(self, visitor: str) -> None:
        """Refuse one more game to a visitor who has too many."""
        if self._store.count_held_by(visitor) >= GAMES_PER_VISITOR:
            raise QuotaError(
                f"you have {GAMES_PER_VISITOR:,} games, which is the most. Delete some"
            )

    def add(self, game: Game) -> None:
        """Store a new game."""
        self._apply(game, Game.begin)

    def change(self, game: Game, edit: Edit, check: Edit = lambda game: None) -> Game:
        """Edit and store the game. If another process was quicker, edit its version instead."""
        for _ in range(_ATTEMPTS):
            check(game)
            game.check_rules()
            if self._apply(game, edit):
                return game
            game = self.current(game.id)
        raise ConflictError(_KEEPS_CHANGING)

    def remove(self, game_id: str, visitor: str) -> None:
        """Take a game off the visitor's list, and delete it once it is on nobody's.

        This needs no rules, so it also works for a game that cannot be opened.
        """
        for _ in range(_ATTEMPTS):
            document = self._document(game_id)
            if visitor not in (document["owner"], *(seat["holder"] for seat in document["seats"])):
                raise ForbiddenError("only a player of this game can do that")
            if not (holders := [other for other in document["holders"] if other != visitor]):
                self.delete(game_id)
                return
            document |= {"holders": holders, "version": document["version"] + 1}
            if self._store.save(game_id, document, holders):
                self.forget(game_id)
                self._on_change(game_id)
                return
        raise ConflictError(_KEEPS_CHANGING)

    def delete(self, game_id: str) -> None:
        """Remove a game for everyone."""
        self._store.delete(game_id)
        self._drop(game_id)
        self._on_change(game_id)

    def _document(self, game_id: str) -> Json:
        document = self._store.load(game_id) if _ID.fullmatch(game_id) else None
        if document is None:
            self._drop(game_id)
            raise NotFoundError("there is no such game. It may have been deleted")
        return document

    def _load(self, game_id: str) -> Game:
        document, game = self._document(game_id), self._recent.get(game_id)
        if not game or game_id in self._stale or game.version != document["version"]:
            game = from_document(document, self._registry, game)
        return self._remember(game)

    def _with_result(self, document: Json) -> Json:
        clock = document.get("clock")
        has_run_out = clock and GameClock(**clock).has_run_out(self._now())
        # Format 1 has no words for the result of a game in which play went back.
        lacks_words = document["outcome"] is None and document["record"].get("result") is not None
        if has_run_out or lacks_words:
            with contextlib.suppress(InputError):
                return to_document(self.current(document["id"]))
        return document

    def _remember(self, game: Game) -> Game:
        self._drop(game.id)
        self._recent[game.id] = game
        if len(self._recent) > _GAMES_IN_MEMORY:
            self._drop(next(iter(self._recent)))
        return game

    def _drop(self, game_id: str) -> None:
        self._recent.pop(game_id, None)
        self._stale.discard(game_id)

    def _apply(self, game: Game, edit: Edit) -> bool:
        """Edit and store the game. False if another process has stored a change meanwhile."""
        # The copy in memory counts again only once it is stored.
        self.forget(game.id)
        edit(game)
        archive, game.archive = game.archive, None
        # The finished game is safe under its new id before its old one is cleared.
        if archive:
            self._save(archive)
        if not (is_saved := self._save(game)) and archive:
            self.delete(archive.id)
        return is_saved

    def _save(self, game: Game) -> bool:
        for seat in game.seats:
            if seat.player == ADAPTIVE and seat.rating is None:
                seat.rating = Rating(self._store, game.type, game.owner).points
        if game.tree.has_result:
            game.tree.record.players = game.player_names()
        rating = self._rate(game) if game.is_rated and game.tree.has_result else None
        game.version, game.updated = game.version + 1, self._now()
        game.run_clock(game.updated)
        if not self._store.save(game.id, to_document(game), game.holders):
            return False
        self._remember(game)
        self._on_change(game.id)
        if rating:
            rating.save()
        return True

    def _rate(self, game: Game) -> Rating:
        rating, winner = Rating(self._store, game.type, game.owner), winner_of(game.tree.record)
        before = rating.points
        rating.after(0 if winner is None else -1 if game.seats[winner].player == ADAPTIVE else 1)
        game.is_rated, game.rating = False, {"before": before, "after": rating.points}
        return rating
