"""An outside engine as a player, in any protocol: its command line, its clock and its faults."""

import contextlib
import math
import os
import re
import shlex
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import ClassVar, Final

from plyground.game import Board, IllegalMoveError, InputError, InvalidMoveError, Move, hooks
from plyground.game.errors import listed, quoted
from plyground.game.notation import forced_pass
from plyground.native import defines
from plyground.players import ResignationError
from plyground.protocols.program import EngineError, Program
from plyground.validation import positive

_DEFAULT_TIMEOUT: Final = 60.0
_LARGEST_OPTION: Final = 10**6
# A quotation mark ends the options, so that a command can keep a comma of its own.
_LAST_OPTION: Final = re.compile(r"(.*),\s*(\w+)\s*=\s*([^,\"']*)", re.DOTALL)


class OutsidePlayer(ABC):
    """An engine in another process, which starts at its first move and ends with `close`."""

    PROTOCOL: ClassVar[str]
    OPTIONS: ClassVar[tuple[str, ...]] = ("time", "clock", "timeout", "folder", "log")
    ANSWERS_ON_STANDARD_ERROR: ClassVar[bool] = False

    def __init__(self, command: str, rules: type) -> None:
        """`command` is split as a shell would split it, and may end in `,option=value`."""
        self._rules = rules
        self._texts: dict[str, str] = {}
        while (last := _LAST_OPTION.fullmatch(command)) and last[2].lower() in self.OPTIONS:
            command, self._texts[last[2].lower()] = last[1], last[3].strip()
        self._name = f"{self.PROTOCOL}:{command.strip()}"
        try:
            self._arguments = list(map(os.path.expanduser, shlex.split(command)))
        except ValueError as error:
            raise InputError(f"{self._name} is not a command line: {error}") from None
        if not self._arguments:
            raise InputError(f"give the engine's command line, as in {self.PROTOCOL}:COMMAND")
        self._folder, program = Path(self._texts.get("folder", "")).expanduser(), self._arguments[0]
        if not shutil.which(self._folder.absolute() / program if "/" in program else program):
            options = f"; the options are {listed(self.OPTIONS)}" * ("," in program)
            raise EngineError(
                f"{self._name} cannot be started: {program} is not a program{options}"
            )
        self.time, self.clock = self._number("time"), self._number("clock")
        self._timeout = self._number("timeout") or _DEFAULT_TIMEOUT
        self._log(self._name)
        self._program: Program | None = None
        self._used = self._deadline = self._increment = 0.0
        self._last_distance = math.inf

    def _number(self, option: str) -> float | None:
        if (text := self._texts.get(option)) is None:
            return None
        is_number = re.fullmatch(r"\d+\.?\d*|\.\d+", text)
        return positive(option, float(text) if is_number else text, _LARGEST_OPTION)

    def __call__(self, board: Board) -> Move:
        if not issubclass(type(board.state), self._rules):
            raise InputError(f"{self._name} plays only {self._rules.__name__}")
        if not board.legal_actions:
            raise InputError("the game is over, so there is no move to play")
        if forced_pass(board.state) is not None:
            return board.legal_moves[0]
        # A board that is no nearer the end than the last one is another game.
        if self._program is None or _distance_to_end(board) >= self._last_distance:
            self._start()
        self._last_distance = _distance_to_end(board)
        with self._closing_on_error():
            return self._move(board)

    def new_game(self, seed: int) -> None:
        """Start the program now, so that a match does not charge that to its first move."""
        self._start()

    def _start(self) -> None:
        self._used, self._last_distance = 0.0, math.inf
        with self._closing_on_error():
            self._deadline = time.monotonic() + self._seconds_to_answer
            if self._program is None:
                hears_errors = self.ANSWERS_ON_STANDARD_ERROR
                self._program = Program(self._arguments, self._folder, hears_errors=hears_errors)
                self._greet()
            self._begin_game()

    @contextlib.contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        try:
            yield
        except ResignationError:
            raise ResignationError(f"{self._name} resigned") from None
        except BaseException as error:
            self.close()
            if isinstance(error, TimeoutError):
                wait = f"{self._seconds_to_answer:g} s; give it longer with ,timeout=SECONDS"
                raise EngineError(f"{self._name} gave no answer in {wait}") from None
            if isinstance(error, EngineError):
                raise EngineError(f"{self._name} {error}") from None
            raise

    def _move(self, board: Board) -> Move:
        started = time.monotonic()
        self._deadline = started + self._seconds_to_answer
        answer = self._choose(board)
        self._used += time.monotonic() - started
        try:
            return board.name_of(board.action_of(answer))
        except (InvalidMoveError, IllegalMoveError):
            raise EngineError(f"answered {quoted(answer)}, which is not a legal move") from None

    def set_clock(self, left: float, increment: float) -> None:
        """Take a match's clock for the next move, in place of the engine's own."""
        self.clock, self._used, self._increment = left, 0.0, increment

    @property
    def _clock_left(self) -> float | None:
        return None if self.clock is None else max(0.0, self.clock - self._used)

    @property
    def _seconds_to_answer(self) -> float:
        return self._timeout + (self._clock_left or self.time or 0)

    def _send(self, line: str) -> None:
        assert self._program is not None
        self._log(f"> {line}")
        self._program.send(line)

    def _receive(self, within: float = math.inf) -> str:
        assert self._program is not None
        line = self._program.receive(min(self._deadline, time.monotonic() + within))
        self._log(f"< {line}")
        return line

    def _log(self, text: str) -> None:
        """Add a line to the log, with the process's number since workers may share the file."""
        if (name := self._texts.get("log")) is not None:
            with Path(name).expanduser().open("a", encoding="utf-8") as file:
                file.write(f"{datetime.now():%H:%M:%S.%f} {os.getpid()} {text}\n")

    def close(self) -> None:
        """End the engine's process, and any that it started. A later move starts it again."""
        program, self._program = self._program, None
        if program is not None:
            program.close()

    @abstractmethod
    def _greet(self) -> None:
        """Open the conversation with an engine that has just started."""

    @abstractmethod
    def _begin_game(self) -> None:
        """Have the engine forget its last game, as far as the protocol allows."""

    @abstractmethod
    def _choose(self, board: Board) -> str:
        """Bring the engine to the board's position, and return its move as it wrote it."""


def _distance_to_end(board: Board) -> int:
    """A number that falls with each move of a game."""
    state = board.state
    return hooks.moves_left(state) if defines(state, "moves_left") else -len(board.actions)
