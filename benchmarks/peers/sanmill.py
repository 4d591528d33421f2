"""Sanmill as a player of Morris, at its full strength. It speaks a dialect of UCI."""

import re
import time
from pathlib import Path
from typing import Final

from plyground.game import Board, InputError
from plyground.game.errors import quoted
from plyground.games.morris import Morris
from plyground.games.morris.bitboards import CORNERS
from plyground.games.morris.notation import read_move
from plyground.protocols.program import EngineError, Program
from plyground.validation import whole

_SECONDS: Final = 1
_MAX_SPEED: Final = 100
_FAST_CLOCK: Final = ("env", "FAKETIME_DONT_FAKE_MONOTONIC=0", "faketime", "-m", "-f")
_PATIENCE_SECONDS: Final = 60
_FULL_BOARD_DRAWS: Final = 4
_FULL_STRENGTH: Final = {
    "SkillLevel": 30,
    "MoveTime": _SECONDS,
    "Shuffling": False,
    "AiIsLazy": False,
    "DrawOnHumanExperience": False,
}
_BEST_MOVE: Final = re.compile(r"\bbestmove (\S+)")
# After its move it prints the position with remarks, which must not pass for a later answer.
_END_OF_REMARKS: Final = re.compile("%$|^Unique move")
# The side to move, then White's men on the board and in hand, then Black's.
_SUMMARY: Final = re.compile(r"^Fen: \S+ ([wb]) \w \w (\d+ \d+ \d+ \d+) ")


class Sanmill:
    """It thinks for 1 s, the least that it can be given, and as long again over a removal.

    For a shorter time, `faketime` runs its clock `speed` times as fast.
    """

    def __init__(self, program: Path, speed: int = 1) -> None:
        self._path, self._speed = program.absolute(), whole("speed", speed, 1, _MAX_SPEED)
        self._program: Program | None = None

    def __call__(self, board: Board) -> str:
        first = board.states[0]
        if not isinstance(first, Morris) or first != type(first)():
            raise InputError("Sanmill plays Morris from its first position only")
        history = [part for move in board.moves for part in str(move).replace("x", " x").split()]
        try:
            self._program = self._program or self._start(first)
            self._show(history, board.state)
            move = self._think()
            if board.state.removes(*read_move(move)[:2]):
                self._send_position([*history, move])
                move += self._think()
        except (EngineError, TimeoutError) as error:
            self.close()
            raise EngineError(f"{self._path} {str(error) or 'gave no answer'}") from None
        return move

    def close(self) -> None:
        """End the program. The next move starts it afresh."""
        if self._program:
            self._program.close()
        self._program = None

    def _start(self, rules: Morris) -> Program:
        clock = [*_FAST_CLOCK, f"+0 x{self._speed}"] if self._speed > 1 else []
        program = Program([*clock, str(self._path)], self._path.parent, hears_errors=False)
        options = _FULL_STRENGTH | {
            "PiecesCount": rules.MEN,
            "HasDiagonalLines": rules.SPOKES & CORNERS != 0,
            "MayMoveInPlacingPhase": rules.MOVES_WHILE_PLACING,
            "BoardFullAction": _FULL_BOARD_DRAWS,
        }
        program.send("uci")
        for name, value in options.items():
            program.send(f"setoption name {name} value {str(value).lower()}")
        return program

    def _send_position(self, history: list[str]) -> None:
        assert self._program is not None
        self._program.send(" ".join(["position startpos moves", *history]))

    def _show(self, history: list[str], state: Morris) -> None:
        """Sanmill drops a move list from the first word that it cannot read, and says nothing."""
        self._send_position(history)
        men, hands, turn = state.setup
        counts = " ".join(
            f"{each.bit_count()} {hand}" for each, hand in zip(men, hands, strict=True)
        )
        seen = self._ask("d", _SUMMARY)
        if seen.groups() != ("wb"[turn], counts):
            raise EngineError(f"took {state.position_text()} for {quoted(seen.string)}")

    def _think(self) -> str:
        move = self._ask("go", _BEST_MOVE)[1]
        self._await(_END_OF_REMARKS)
        return move

    def _ask(self, command: str, answer: re.Pattern[str]) -> re.Match[str]:
        assert self._program is not None
        self._program.send(command)
        return self._await(answer)

    def _await(self, answer: re.Pattern[str]) -> re.Match[str]:
        assert self._program is not None
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (found := answer.search(self._program.receive(deadline))):
            pass
        return found
