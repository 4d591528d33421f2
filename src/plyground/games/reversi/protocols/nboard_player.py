"""An engine that speaks NBoard, such as Ntest or Edax, as a player."""

import contextlib
import math
import re
from typing import Final

from plyground.game import Board
from plyground.records import Record
from plyground.validation import whole

from ..formats.ggf import write_game
from ..variants import NAMES
from .clock import own_moves_left, write_duration
from .outside_player import OutsidePlayer

_DEFAULT_DEPTH: Final = 12
_MAX_DEPTH: Final = 60
_AMPLE_SECONDS: Final = 3600
_SECONDS_FOR_A_NAME: Final = 2.0
_MOVE: Final = re.compile(r"===\s+([^\s/]+)")


class NBoardPlayer(OutsidePlayer):
    """It is sent the whole game before each move, so it follows any undo or new position."""

    PROTOCOL = "nboard"
    OPTIONS = ("depth", *OutsidePlayer.OPTIONS)
    ANSWERS_ON_STANDARD_ERROR = True

    def __init__(self, command: str) -> None:
        super().__init__(command)
        self.depth = whole("depth", self._number("depth") or _DEFAULT_DEPTH, 1, _MAX_DEPTH)
        self._pings = 0

    def _greet(self) -> None:
        self._send("nboard 2")
        self._send(f"set depth {self.depth}")
        # A ping that comes while Edax is starting can hang it. Most engines now say their name.
        with contextlib.suppress(TimeoutError):
            self._receive(within=_SECONDS_FOR_A_NAME)

    def _begin_game(self) -> None:
        # Ntest also empties its table on this.
        self._send(f"set depth {self.depth}")
        self._synchronise()

    def _synchronise(self) -> None:
        self._pings += 1
        self._send(f"ping {self._pings}")
        while self._receive().split() != ["pong", str(self._pings)]:
            pass

    def _choose(self, board: Board) -> str:
        self._send(f"set game {self._game_with_its_clock(board)}")
        self._synchronise()
        self._send("go")
        while not (answer := _MOVE.match(self._receive())):
            pass
        return answer[1]

    def _game_with_its_clock(self, board: Board) -> str:
        """The protocol has no time for one move, only a clock that the game's moves run down."""
        record = Record.of(board, NAMES[board.state.SIZE])
        left, increment = self._clock_left, int(self._increment)
        if left is None:
            left = self.time * own_moves_left(board.state) if self.time else _AMPLE_SECONDS
        # A clock is set in whole seconds. The time of its last move brings it to what is left.
        own_moves = range(len(record.moves) - 1, 0, -2)
        main = max(1, math.ceil(left) if own_moves else math.floor(left))
        spent = {own_moves[0]: main + increment * len(own_moves) - left} if own_moves else {}
        setting = write_duration(main) + f"/{write_duration(increment)}" * (increment > 0)
        record.players, record.tags = ("Black", "White"), {"Clock": setting}
        return write_game(record, spent)
