"""The AI's moves, as tasks for the host."""

import contextlib
import threading
from collections.abc import Hashable, Iterator
from typing import Final, NamedTuple

from plyground import catalog
from plyground.game import Board
from plyground.play.app.routing import Json
from plyground.play.app.seats import ENGINE, LEVELS, Seat
from plyground.play.app.shelf import Offer
from plyground.play.app.tasks import Control, Task
from plyground.players import Player, clock
from plyground.players.levels.effort import EffortPlayer
from plyground.search.engine import Engine
from plyground.search.limits import Limit
from plyground.search.searcher import Searcher

_HASH_MEGABYTES: Final = 32
_IDLE_PLAYERS: Final = 512

# Players that nobody is using, the longest idle first. One takes longer to build than to move.
_idle: dict[Hashable, Player] = {}
_lock = threading.Lock()


class Due(NamedTuple):
    """What an AI has to do next in a game."""

    key: str  # the same for as long as the same thing is due
    task: Task
    seconds: float  # the think time
    delay: float  # the least time that the move takes, so that people can follow the game
    unattended: bool  # it is wanted even while nobody watches
    owner: str  # the visitor whose share of the host it uses


class Stop(threading.Event):
    """A search's view of a `Control`. Each time the search looks, its limit follows the host's."""

    def __init__(self, control: Control, timed: Searcher | None = None) -> None:
        super().__init__()
        self._control, self._timed = control, timed
        self.is_set()

    def is_set(self) -> bool:
        if self._timed is not None and self._timed.limit.time != self._control.seconds:
            self._timed.limit = Limit(self._control.seconds)
        return self._control.stopped


@contextlib.contextmanager
def borrowed(opponent: str, game: str, board: Board, control: Control) -> Iterator[Player]:
    """A player that nobody else uses meanwhile."""
    key = ENGINE if opponent == ENGINE else (opponent, game)
    with _lock:
        player = _idle.pop(key, None)
    if player is None:
        player = Engine(hash=_HASH_MEGABYTES) if key == ENGINE else catalog.player(opponent, board)
    if isinstance(player, Engine):
        player.threads = control.threads
    yield player
    # A searcher holds megabytes, so only the one that serves every game is kept.
    if key == ENGINE or not isinstance(player, Searcher):
        with _lock:
            _idle[key] = player
            if len(_idle) > _IDLE_PLAYERS:
                del _idle[next(iter(_idle))]


def search_of(offer: Offer, seat: Seat) -> tuple[str, str]:
    """What seats have in common if one warm-up serves them all."""
    is_a_level = seat.rating is not None or seat.opponent in LEVELS
    return offer.name, "level" if is_a_level else seat.opponent


def think(control: Control, opponent: str, game: str, board: Board) -> Iterator[Json]:
    """The task that chooses a move."""
    with borrowed(opponent, game, board, control) as player:
        if isinstance(player, Searcher) and len(board.legal_actions) > 1:
            move = player.choose(board, stop=Stop(control, player)).best
        else:
            move = player(board)
    yield {"move": move, "done": True}


def warm_up(control: Control, opponent: str, game: str, board: Board) -> Iterator[Json]:
    """The task that compiles or loads an opponent's search, ahead of its first move."""
    with borrowed(opponent, game, board, control) as player:
        if isinstance(player, Searcher):
            clock.warm_up(player, board)
        elif isinstance(player, EffortPlayer):
            player.warm_up(board)
    yield {"done": True}
