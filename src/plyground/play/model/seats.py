"""The seats of a stored game, and the players that a request may put in them."""

import re
from dataclasses import dataclass
from typing import Final

from plyground import catalog
from plyground.game import Board, InputError
from plyground.game.errors import listed, quoted
from plyground.play.model.registry import GameType
from plyground.players.levels.ladder import ENGINE_LEVEL, LEVEL_NAMES
from plyground.search.searcher import Searcher

HUMAN, INVITE, ADAPTIVE, ENGINE = "human", "invite", "adaptive", "engine"
LEVELS: Final = {f"level:{level}": level for level in range(1, ENGINE_LEVEL + 1)}

_GENERAL: Final = {
    "random": "Random",
    "alphabeta": "Alpha-beta",
    "mcts": "Monte Carlo",
}
_RATING: Final = re.compile(r"rating:([0-9]{1,6})")
# What `Seat.label` gives for a level and for a rating.
_LEVEL_LABEL: Final = re.compile(r"Level ([0-9]) \(\w+\)")
_RATING_LABEL: Final = re.compile(r"Rating ([0-9]+)")


@dataclass
class Seat:
    """One side of a stored game."""

    player: str  # "human", or an opponent's name in the catalog
    name: str = ""  # as a person gave it
    holder: str | None = None  # the visitor who moves for it. An invitation has none yet
    rating: int | None = None  # of `adaptive` in this game, or of `rating:N`
    uses_clock: bool = False  # whether the AI keeps to the think time

    @property
    def is_human(self) -> bool:
        """Whether a page sends its moves."""
        return self.player == HUMAN

    @property
    def is_open(self) -> bool:
        """Whether it waits for the person who was invited."""
        return self.is_human and self.holder is None

    @property
    def opponent(self) -> str:
        """The AI's name in the catalog of players."""
        if self.rating is not None:
            return f"rating:{self.rating}"
        return ENGINE if LEVELS.get(self.player) == ENGINE_LEVEL else self.player

    def label(self, game_type: GameType) -> str:
        """Its name for anyone, which is empty for a person who gave none."""
        if self.is_human:
            return self.name
        if level := LEVELS.get(self.player):
            return f"Level {level} ({LEVEL_NAMES[level - 1]})"
        if self.rating is not None:
            return (
                f"Adaptive ({self.rating})" if self.player == ADAPTIVE else f"Rating {self.rating}"
            )
        return built_in_players(game_type).get(self.player, self.player.capitalize())


def built_in_players(game_type: GameType) -> dict[str, str]:
    """The opponents besides the levels, with their names for people."""
    own = game_type.declaration.players
    return {name: name.replace("-", " ").capitalize() for name in own if name != ENGINE} | _GENERAL


def player_named(game_type: GameType, name: str) -> str:
    """The player that a saved game's name for a side stands for. Any unknown name is a person's."""
    if level := _LEVEL_LABEL.fullmatch(name):
        name = f"level:{level[1]}"
    elif rating := _RATING_LABEL.fullmatch(name):
        name = f"rating:{rating[1]}"
    # A label is the player's name in other case, and the terminal saves it with its options.
    labels = {label: player for player, label in built_in_players(game_type).items()}
    player = labels.get(name) or re.split(r",| \(", name)[0].lower()
    try:
        return new_seat(game_type, player, "", "").player
    except InputError:
        return HUMAN


def new_seat(game_type: GameType, player: object, visitor: str, name: str) -> Seat:
    """The seat that a request asks for. Only listed names reach the catalog, and no options."""
    if player in (HUMAN, INVITE):
        return Seat(HUMAN, name, visitor) if player == HUMAN else Seat(HUMAN)
    if len(game_type.sides) == 1:
        known = ["random", ENGINE]
    else:
        known = [ADAPTIVE, *LEVELS, ENGINE, *built_in_players(game_type)]
        if isinstance(player, str) and (rated := _RATING.fullmatch(player)):
            return Seat(player, rating=int(game_type.ladder.checked(int(rated[1]))))
    if not isinstance(player, str) or player not in known:
        choices = listed([HUMAN, INVITE, *known])
        raise InputError(f"there is no player {quoted(player)} here; choose {choices} or rating:N")
    seat = Seat(player)
    if player != ADAPTIVE and seat.opponent not in LEVELS:
        seat.uses_clock = isinstance(
            catalog.player(seat.opponent, Board(game_type.start)), Searcher
        )
    return seat
