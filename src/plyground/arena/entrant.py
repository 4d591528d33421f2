"""A player in a match: its name, and what the match needs to know of it."""

import copy
from types import FunctionType
from typing import NamedTuple, Self

from plyground.game import Board, InputError, State
from plyground.jobs.journal import DIGEST_DIGITS
from plyground.native import is_foreign
from plyground.native.fingerprint import fingerprint
from plyground.players import Human, Player
from plyground.players.clock import warm_up
from plyground.players.levels.effort import EffortPlayer
from plyground.players.ranking import RankingPlayer
from plyground.search.engine import Engine
from plyground.search.mcts import MonteCarlo
from plyground.search.searcher import Searcher
from plyground.search.trained import checksum_for


class Entrant(NamedTuple):
    """A player with a name."""

    name: str
    player: Player
    spec: str = ""  # what it was made from, where that is not its name

    @classmethod
    def of(cls, name: str, player: Player) -> Self:
        """A copy of the player, set up for a match."""
        if isinstance(player, Human):
            raise InputError("a match is played without a person; use `play` for human")
        if hasattr(player, "for_match"):
            player = player.for_match()
        elif isinstance(player, Searcher | RankingPlayer | EffortPlayer):
            player = copy.copy(player)
        if isinstance(player, Engine) and player.threads is None:
            player.threads = 1
        return cls(name, player)

    @property
    def varies(self) -> bool | None:
        """Whether it means to play differently from game to game, or None if only play can tell."""
        if isinstance(self.player, Searcher):
            has_ties = getattr(self.player, "ties", None) is not None
            return has_ties or isinstance(self.player, MonteCarlo)
        return getattr(self.player, "varies", None)

    @property
    def learns(self) -> bool:
        """Whether one game bears on its next, so that they have to be played in order."""
        return bool(getattr(self.player, "learns", False))

    @property
    def threads(self) -> int:
        """How many cores it takes."""
        return (self.player.threads or 1) if isinstance(self.player, Engine) else 1

    @property
    def is_cheap(self) -> bool:
        """Whether whole games of it can be played in compiled code."""
        return type(self.player) is RankingPlayer and self.is_ours

    @property
    def is_ours(self) -> bool:
        """Whether it runs none of a user's code, and so can be trusted to come back with a move."""
        module = getattr(self.player, "__module__", None) or ""
        parts = [part for part in self._parts() if isinstance(part, FunctionType | tuple)]
        return module.startswith("plyground.") and not is_foreign(*parts)

    def identity(self) -> str:
        """Its name, with a digest that changes when the code or the settings behind it do."""
        code = None if self.is_ours else type(self.player).__call__
        digest = fingerprint(self.player, code, *self._parts())[:DIGEST_DIGITS]
        return f"{self.spec or self.name} {digest}"

    def weights_in(self, start: State) -> str | None:
        """The checksum of the trained weights that it uses unasked in this game, if any."""
        is_usual_engine = isinstance(self.player, Engine) and self.player.evaluator is None
        uses_them = is_usual_engine or isinstance(self.player, EffortPlayer)
        return checksum_for(start) if uses_them else None

    @property
    def code(self) -> tuple[object, ...]:
        """The player and its parts, any of which may come from a user's file."""
        return self.player, *self._parts()

    def _parts(self) -> list[object]:
        return [
            getattr(self.player, name, None) for name in ("rank", "evaluator", "limit", "clock")
        ]

    def warm_up(self, board: Board) -> None:
        """Have it compile or load its code."""
        if isinstance(self.player, Searcher):
            warm_up(self.player, board)
        elif hasattr(self.player, "warm_up"):
            self.player.warm_up(board)
