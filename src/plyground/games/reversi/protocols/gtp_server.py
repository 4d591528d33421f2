"""Our engine for a board program that speaks the Go Text Protocol, version 2."""

import re
import time
from collections.abc import Callable
from typing import Final

from plyground.game import Board, IllegalMoveError, InputError, InvalidMoveError, Move
from plyground.players import Player
from plyground.search.limits import Limit
from plyground.search.searcher import Searcher

from ..notation import BLACK, PASS, WHITE
from ..rules import Reversi
from ..variants import STARTS
from .clock import Periods
from .server import NAME, Server

_COLOURS: Final = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
_GAME: Final = "Othello"
_CONTROLS: Final = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_INTEGER: Final = re.compile("[0-9]{1,10}")
_FLOAT: Final = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_SYNTAX: Final = "syntax error"


class GtpServer(Server):
    """Passes may be sent or left out. A command that fails changes nothing."""

    def __init__(self, player: Player, send: Callable[[str], None]) -> None:
        super().__init__(player, send)
        self._earlier: list[Board] = []  # the board before each move that was sent or generated
        self._komi = 0.0
        self._time_settings: tuple[int, int, int] | None = None
        self._clocks: dict[int, Periods] = {}
        # Each command with the number of its arguments.
        self._commands: dict[str, tuple[int, Callable[..., object]]] = {
            "protocol_version": (0, lambda: 2),
            "name": (0, lambda: NAME),
            "version": (0, _version),
            "known_command": (1, lambda name: str(name in self._commands).lower()),
            "list_commands": (0, lambda: "\n".join(self._commands)),
            "quit": (0, lambda: None),
            "boardsize": (1, self._set_size),
            "clear_board": (0, lambda: self._reset(STARTS[self._board.state.SIZE])),
            "komi": (1, self._set_komi),
            "play": (2, self._play),
            "genmove": (1, self._generate),
            "reg_genmove": (1, lambda colour: _vertex(self._choose(colour)[1])),
            "undo": (0, self._undo),
            "time_settings": (3, self._set_times),
            "time_left": (3, self._set_time_left),
            "final_score": (0, self._score),
            "showboard": (0, lambda: f"\n{self._board}"),
            "set_game": (1, _check_game),
            "list_games": (0, lambda: _GAME),
            "setboard": (2, self._set_board),
            "gogui-interrupt": (0, lambda: None),
        }

    def _interrupts(self, line: str) -> bool:
        return line.split() == ["#", "interrupt"]

    def _answer(self, line: str) -> bool:
        words = _CONTROLS.sub("", line).partition("#")[0].split()
        if not words:
            return True
        number = words.pop(0) if _INTEGER.fullmatch(words[0]) else ""
        name, *arguments = words or [""]
        try:
            if name not in self._commands:
                raise InputError("unknown command")
            count, command = self._commands[name]
            if len(arguments) != count:
                raise InputError(_SYNTAX)
            result = command(*arguments)
        except InputError as error:
            self._send(f"?{number} {error}\n")
            return True
        self._send(f"={number} {'' if result is None else result}\n")
        return name != "quit"

    def _reset(self, start: Reversi) -> None:
        self._board, self._earlier = Board(start), []
        self._wind_clocks()

    def _wind_clocks(self) -> None:
        settings = self._time_settings
        self._clocks = {side: Periods(*settings) for side in (BLACK, WHITE)} if settings else {}

    def _set_size(self, text: str) -> None:
        if _integer(text) not in STARTS:
            raise InputError("unacceptable size")
        self._reset(STARTS[int(text)])

    def _set_board(self, squares: str, side: str) -> None:
        self._reset(self._board.state.from_text(f"{squares} {side}"))

    def _set_komi(self, text: str) -> None:
        """It counts only in the score: playing for the most discs is right under every komi."""
        if not _FLOAT.fullmatch(text):
            raise InputError(_SYNTAX)
        self._komi = float(text)

    def _set_times(self, *texts: str) -> None:
        main, period, moves = map(_integer, texts)
        is_unlimited = not moves and (period or not main)
        self._time_settings = None if is_unlimited else (main, period, moves if period else 0)
        self._wind_clocks()

    def _set_time_left(self, colour: str, seconds: str, moves: str) -> None:
        side, left, due = _side(colour), _integer(seconds), _integer(moves)
        clock = self._clocks.setdefault(side, Periods(left, left if due else 0, due))
        clock.left, clock.moves_due = left, due

    def _turned_to(self, colour: str) -> Board:
        """A copy of the board with this colour to move, after a pass that was not sent."""
        board, side = self._board.copy(), _side(colour)
        if board.turn != side and board.legal_actions == (PASS,):
            board.push(PASS)
        if board.turn != side and board.legal_actions:
            raise IllegalMoveError("illegal move")
        return board

    def _keep(self, board: Board, move: Move) -> None:
        # A program for Go expects two passes at the end.
        if board.legal_actions or str(move).lower() != "pass":
            board.push(move)
        self._earlier.append(self._board)
        self._board = board

    def _play(self, colour: str, vertex: str) -> None:
        try:
            self._keep(self._turned_to(colour), vertex)
        except IllegalMoveError:
            raise InputError("illegal move") from None
        except InvalidMoveError:
            is_off_the_board = re.fullmatch(r"[a-zA-Z]\d\d?", vertex)
            raise InputError("illegal move" if is_off_the_board else _SYNTAX) from None

    def _choose(self, colour: str) -> tuple[Board, Move]:
        try:
            board = self._turned_to(colour)
        except IllegalMoveError:
            # The protocol lets a controller ask for either colour's move, whoever played last.
            squares = self._board.position().split()[0]
            board = Board(self._board.state.from_text(f"{squares} {colour[0]}"))
        if len(board.legal_actions) <= 1:
            return board, (board.legal_moves or ["pass"])[0]
        if not isinstance(self._player, Searcher):
            return board, board.name_of(board.action_of(self._player(board.copy())))
        own, clock = self._player.limit, self._clocks.get(board.turn)
        if clock is not None:
            self._player.limit = Limit(clock.allowance(board), own.depth, own.nodes)
        try:
            return board, self._player.choose(board, stop=self._stop).best
        finally:
            self._player.limit = own

    def _generate(self, colour: str) -> str:
        started = time.monotonic()
        board, move = self._choose(colour)
        self._keep(board, move)
        if clock := self._clocks.get(_side(colour)):
            clock.charge(time.monotonic() - started)
        return _vertex(move)

    def _undo(self) -> None:
        if not self._earlier:
            raise InputError("cannot undo")
        self._board = self._earlier.pop()

    def _score(self) -> str:
        outcome = self._board.outcome()
        if outcome is None:
            raise InputError("cannot score")
        lead = outcome.utility - self._komi
        return f"{'BW'[lead < 0]}+{abs(lead):g}" if lead else "0"


def _version() -> str:
    # It is slow to import, and every command of Plyground's loads this module.
    from importlib.metadata import version

    return version("plyground")


def _vertex(move: Move) -> str:
    return "pass" if move == "pass" else str(move).upper()


def _side(colour: str) -> int:
    if colour.lower() not in _COLOURS:
        raise InputError(_SYNTAX)
    return _COLOURS[colour.lower()]


def _integer(text: str) -> int:
    if not _INTEGER.fullmatch(text):
        raise InputError(_SYNTAX)
    return int(text)


def _check_game(name: str) -> None:
    if name.lower() not in (_GAME.lower(), "reversi"):
        raise InputError("unsupported game")
