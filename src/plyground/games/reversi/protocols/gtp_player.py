"""An engine that speaks GTP, such as GRhino or Edax, as a player."""

import math
import re
from fractions import Fraction
from typing import Final

from plyground.game import Board, Move
from plyground.game.errors import quoted
from plyground.players import ResignationError

from ..rules import Reversi
from ..variants import STARTS
from .outside_player import OutsidePlayer
from .program import EngineError

_COLOURS: Final = ("black", "white")
_RESPONSE: Final = re.compile(r"([=?])\d*(?:\s+(.*))?")
_MOST_MOVES: Final = 1000  # in one period
# GTP itself cannot set up a position. These extensions take one in OBF.
_SETUP_COMMANDS: Final = ("setboard", "grhino-setup_board")


class GtpPlayer(OutsidePlayer):
    """It is sent the moves that it has not seen, or the game anew after an undo."""

    PROTOCOL = "gtp"

    def _greet(self) -> None:
        self._commands = (self._try("list_commands") or "").split()
        if "set_game" in self._commands:
            self._try("set_game Othello")

    def _begin_game(self) -> None:
        self._first: Reversi | None = None
        self._known: list[Move] = []

    def _try(self, command: str) -> str | None:
        """The result of a command, or None if the engine refuses it."""
        self._send(command)
        while not (response := _RESPONSE.fullmatch(self._receive())):
            pass
        self._reason = "\n".join([response[2] or "", *iter(self._receive, "")])
        return self._reason if response[1] == "=" else None

    def _ask(self, command: str) -> str:
        result = self._try(command)
        if result is None:
            raise EngineError(f"refused {quoted(command)}: {quoted(self._reason)}")
        return result

    def _set_up(self, start: Reversi) -> None:
        self._ask(f"boardsize {start.SIZE}")
        self._ask("clear_board")
        # The protocol has no default for it.
        self._try("komi 0")
        if start != STARTS[start.SIZE]:
            setup = next((name for name in _SETUP_COMMANDS if name in self._commands), None)
            if setup is None:
                raise EngineError("cannot set up a position; start it from moves instead")
            self._ask(f"{setup} {start.position_text()}")
        if self.clock:
            # The command is optional, and a match holds an engine to its clock either way.
            self._try(f"time_settings {math.ceil(self.clock)} 0 0")
        elif self.time:
            # Times are whole seconds, so 1.5 is sent as three seconds for two moves.
            share = Fraction(self.time).limit_denominator(_MOST_MOVES) or Fraction(1, _MOST_MOVES)
            self._ask(f"time_settings 0 {share.numerator} {share.denominator}")
        self._first, self._known = start, []

    def _choose(self, board: Board) -> str:
        states, moves = board.states, board.moves
        assert isinstance(states[0], Reversi)
        if states[0] != self._first or moves[: len(self._known)] != self._known:
            self._set_up(states[0])
        for state, move in list(zip(states, moves, strict=False))[len(self._known) :]:
            # Some engines want to hear of a pass, and others refuse the word and pass unasked.
            tell = self._try if move == "pass" else self._ask
            tell(f"play {_COLOURS[state.player()]} {move}")
        colour = _COLOURS[board.turn]
        if self._clock_left is not None:
            self._try(f"time_left {colour} {int(self._clock_left)} 0")
        answer = self._ask(f"genmove {colour}").strip().lower()
        if answer == "resign":
            raise ResignationError
        self._known = [*moves, answer]
        return answer
