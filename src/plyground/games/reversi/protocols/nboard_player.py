"""An engine that speaks NBoard, such as Ntest or Edax, as a player."""

import re
from typing import Final

from plyground.game import Board
from plyground.games.reversi.formats.ggf import write_game
from plyground.games.reversi.protocols.clock import own_moves_left, write_duration
from plyground.games.reversi.protocols.outside_player import OutsidePlayer
from plyground.games.reversi.variants import NAMES
from plyground.records import Record
from plyground.search.limits import whole

_DEFAULT_DEPTH: Final = 12
_MAX_DEPTH: Final = 60
_AMPLE_SECONDS: Final = 3600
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
        record = Record.of(board, NAMES[board.state.SIZE])
        # The protocol has no time for one move, only a clock for the rest of the game.
        seconds = self._clock_left
        if seconds is None:
            seconds = self.time * own_moves_left(board.state) if self.time else _AMPLE_SECONDS
        record.players, record.tags = ("Black", "White"), {"Clock": write_duration(seconds)}
        self._send(f"set game {write_game(record)}")
        self._synchronise()
        self._send("go")
        while not (answer := _MOVE.match(self._receive())):
            pass
        return answer[1]
