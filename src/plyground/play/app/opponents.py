"""The AI's moves, as tasks for the host."""

import contextlib
import threading
from collections.abc import Hashable, Iterator
from typing import Final, NamedTuple

from plyground import catalog
from plyground.catalog.ladders import edition_of
from plyground.game import Board
from plyground.play.app.tasks import Control, Task, TaskLength
from plyground.play.model.registry import GameType
from plyground.play.model.seats import ENGINE, LEVELS, Seat
from plyground.play.model.store import Json
from plyground.players import Player, clock
from plyground.players.levels.effort import EffortPlayer
from plyground.search.engine import Engine
from plyground.search.limits import Limit
from plyground.search.searcher import Searcher

_HASH_MEGABYTES: Final = 32
_IDLE_PLAYERS: Final = 512
_LAST_INSTANT_LEVEL: Final = 4

# Players that nobody is using, the longest idle first. One takes longer to build than to move.
_idle: dict[Hashable, Player] = {}
_lock = threading.Lock()


class DueTask(NamedTuple):
    """What has to happen next in a game with no request: an AI's move, or the end of a clock."""

    key: str  # the same for as long as the same thing is due
    task: Task
    seconds: float  # the think time
    delay: float  # the seconds from now before which the task's result must not be handed in
    unattended: bool  # it is wanted even while nobody watches
    owner: str  # the visitor whose share of the host it uses


class StopFlag(threading.Event):
    """A search's stop flag, backed by a `Control`. Each poll also applies a new think time."""

    def __init__(self, control: Control, timed: Searcher | None = None) -> None:
        super().__init__()
        self._control, self._timed = control, timed
        self.is_set()

    def is_set(self) -> bool:
        if self._timed is not None and self._timed.limit.time != self._control.seconds:
            self._timed.limit = Limit(self._control.seconds)
        return self._control.stopped


@contextlib.contextmanager
def borrow_player(opponent: str, game: str, board: Board, control: Control) -> Iterator[Player]:
    """Lend a player from the pool of idle ones, or a new one."""
    key = ENGINE if opponent == ENGINE else (opponent, game, edition_of(board.states[0]))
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


def warm_up_key(game_type: GameType, seat: Seat) -> tuple[str, str]:
    """A key that seats share if one warm-up serves them all."""
    is_a_level = seat.rating is not None or seat.opponent in LEVELS
    return game_type.name, "level" if is_a_level else seat.opponent


def length_of_move(game_type: GameType, seat: Seat) -> TaskLength:
    """How long an AI takes."""
    if seat.uses_clock:
        return TaskLength.TIMED
    if seat.rating is None:
        is_instant = LEVELS.get(seat.player, 0) <= _LAST_INSTANT_LEVEL
    else:
        is_instant = seat.rating <= game_type.ladder.rating_of(_LAST_INSTANT_LEVEL)
    return TaskLength.INSTANT if is_instant else TaskLength.BRIEF


def think(control: Control, opponent: str, game: str, board: Board) -> Iterator[Json]:
    """The task that chooses a move."""
    with borrow_player(opponent, game, board, control) as player:
        if isinstance(player, Searcher) and len(board.legal_actions) > 1:
            move = player.choose(board, stop=StopFlag(control, player)).best
        else:
            move = player(board)
    yield {"move": move, "done": True}


def warm_up(control: Control, opponent: str, game: str, board: Board) -> Iterator[Json]:
    """The task that compiles or loads an opponent's search, ahead of its first move."""
    with borrow_player(opponent, game, board, control) as player:
        if isinstance(player, Searcher):
            clock.warm_up(player, board)
        elif isinstance(player, EffortPlayer):
            player.warm_up(board)
    yield {"done": True}
