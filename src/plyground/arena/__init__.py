"""Many games between players: matches, tournaments, and the ratings that follow from them."""

from typing import TYPE_CHECKING, Final, NamedTuple

# The command line's help reads the defaults here, and must not wait for the engine to load.
if TYPE_CHECKING:
    from plyground.players.clock import Clock

MAX_GAMES: Final = 10**12
DEFAULT_TIMEOUT: Final = 20.0
DEFAULT_MAX_PLIES: Final = 10_000
MOST_PLIES: Final = 100_000


class GameLimits(NamedTuple):
    """The limits on time and length that end a game besides its rules."""

    clock: "Clock | None" = None  # for each player that has none of its own
    timeout: float | None = None  # seconds for one move
    max_plies: int = DEFAULT_MAX_PLIES
    time_margin: float = 0  # seconds by which a move may overstep its clock

    @property
    def cut_short(self) -> str:
        """The ending of a game that went on too long."""
        return f"drawn after {self.max_plies:,} plies"
