"""What the adaptive opponent has learned of each visitor, game by game."""

import time
from typing import Self

from plyground.play.model.registry import GameType
from plyground.play.model.store import Json, Store
from plyground.players.levels.adaptive import Adaptive, Profile


class Rating:
    """One visitor's standing in one game."""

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
        """Of two games that end in the same instant on different servers, one is counted."""
        profile = self._opponent.profile._asdict()
        document = {"version": self._version + 1, "updated": time.time(), "profile": profile}
        self._store.save(self._key, document, ())

    def to_json(self) -> Json:
        """For the page."""
        level = self._opponent.ladder.nearest_level(self.points)
        return {"rating": self.points, "level": level, "games": self._opponent.profile.games}
