"""The Go Text Protocol, version 2, for any game of Black and White on a square board."""

import math
import re
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Final, NamedTuple

from plyground.game import Board, IllegalMoveError, InputError, InvalidMoveError, Move, State
from plyground.game.declaration import declaration_of
from plyground.game.errors import quoted
from plyground.game.notation import forced_pass, position_text, read_position
from plyground.players import Player, ResignationError
from plyground.players.clock import Clock
from plyground.protocols.outside_player import OutsidePlayer
from plyground.protocols.program import EngineError
from plyground.protocols.server import NAME, Server
from plyground.search.limits import Limit
from plyground.search.searcher import Searcher

_COLOURS: Final = ("black", "white")
_SIDES: Final = {"b": 0, "black": 0, "w": 1, "white": 1}
_CONTROLS: Final = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_INTEGER: Final = re.compile("[0-9]{1,10}")
_FLOAT: Final = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_SYNTAX: Final = "syntax error"
_RESPONSE: Final = re.compile(r"([=?])\d*(?:\s+(.*))?")
_MOST_MOVES: Final = 1000  # in one period
# GTP itself cannot set up a position. These extensions take the game's text for one.
_SETUP_COMMANDS: Final = ("setboard", "grhino-setup_board")
# In seconds: what is kept back for the answer's way to the other program, and the least for a move.
_LAG: Final = 0.05
_LEAST: Final = 0.005


class GtpDialect(NamedTuple):
    """GTP for one game. Player 0 is Black, a move goes by its name, and a pass is `pass`."""

    names: tuple[str, ...]  # for the command `set_game`, which is sent the first
    starts: Mapping[int, State]  # by the size of the board. The first is the default
    size_of: Callable[[Any], int]  # a state's board
    # The position with this side to move. With it, a controller may ask for a move out of turn.
    with_turn: Callable[[Any, int], State] | None = None

    @property
    def usual_start(self) -> State:
        """The first state on the board of the default size."""
        return next(iter(self.starts.values()))

    def player(self, command: str) -> Player:
        """An outside engine as a player, given its command line and any options after it."""
        return GtpPlayer(command, self)

    def serve(self, player: Player, lines: Iterable[str], send: Callable[[str], None]) -> None:
        """Answer a controller's lines for one of our players. `send` writes one line."""
        GtpServer(player, self, send).serve(lines)


class GtpPlayer(OutsidePlayer):
    """An engine that speaks GTP. It is sent the moves it has not seen, or all after an undo."""

    PROTOCOL = "gtp"

    def __init__(self, command: str, dialect: GtpDialect) -> None:
        super().__init__(command, declaration_of(dialect.usual_start).rules)
        self._dialect = dialect

    def _greet(self) -> None:
        self._commands = (self._try("list_commands") or "").split()
        if "set_game" in self._commands:
            self._try(f"set_game {self._dialect.names[0]}")

    def _begin_game(self) -> None:
        self._first: State | None = None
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

    def _set_up(self, start: State) -> None:
        size = self._dialect.size_of(start)
        self._ask(f"boardsize {size}")
        self._ask("clear_board")
        # The protocol has no default for it.
        self._try("komi 0")
        if start != self._dialect.starts.get(size):
            setup = next((name for name in _SETUP_COMMANDS if name in self._commands), None)
            if setup is None:
                raise EngineError("cannot set up a position; start it from moves instead")
            self._ask(f"{setup} {position_text(start)}")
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


def _share_of(seconds: float, moves: int) -> float:
    """The time for one of the moves that have to be made in so many seconds."""
    return max(_LEAST, seconds / moves - _LAG)


@dataclass
class Periods:
    """A clock with Canadian byo-yomi: main time, then periods for a set number of moves each."""

    left: float
    period: float
    period_moves: int
    moves_due: int = 0  # in this period, and 0 in main time

    def allowance(self, board: Board) -> float:
        """How long to think about this move."""
        if self.moves_due:
            return _share_of(self.left, self.moves_due)
        overtime = _share_of(self.period, self.period_moves) if self.period_moves else 0
        return max(Clock(self.left).allot(board), overtime)

    def charge(self, seconds: float) -> None:
        """Count a move that took so long."""
        self.left -= seconds
        if self.left <= 0 and self.period_moves and not self.moves_due:
            # The move during which main time runs out is the first of a period.
            self.left, self.moves_due = self.left + self.period, self.period_moves
        if self.moves_due == 1:
            self.left, self.moves_due = self.period, self.period_moves
        elif self.moves_due:
            self.moves_due -= 1


class GtpServer(Server):
    """Our player behind GTP. Passes may be left out, and a command that fails changes nothing."""

    GREETINGS = frozenset(
        ("protocol_version", "name", "version", "known_command", "list_commands", "quit")
    )

    def __init__(self, player: Player, dialect: GtpDialect, send: Callable[[str], None]) -> None:
        self._dialect, self._start = dialect, dialect.usual_start
        super().__init__(player, self._start, send)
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
            "clear_board": (0, lambda: self._reset(self._start)),
            "komi": (1, self._set_komi),
            "play": (2, self._play),
            "genmove": (1, self._generate),
            "reg_genmove": (1, lambda colour: _vertex(self._choose(colour)[1])),
            "undo": (0, self._undo),
            "time_settings": (3, self._set_times),
            "time_left": (3, self._set_time_left),
            "final_score": (0, self._score),
            "showboard": (0, lambda: f"\n{self._board}"),
            "set_game": (1, self._check_game),
            "list_games": (0, lambda: dialect.names[0]),
            "setboard": (len(self._board.position().split()), self._set_board),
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

    def _reset(self, start: State) -> None:
        self._board, self._earlier = Board(start), []
        self._reset_clocks()

    def _reset_clocks(self) -> None:
        settings = self._time_settings
        self._clocks = {side: Periods(*settings) for side in (0, 1)} if settings else {}

    def _set_size(self, text: str) -> None:
        if _integer(text) not in self._dialect.starts:
            raise InputError("unacceptable size")
        self._start = self._dialect.starts[int(text)]
        self._reset(self._start)

    def _set_board(self, *words: str) -> None:
        self._reset(read_position(self._start, " ".join(words)))

    def _check_game(self, name: str) -> None:
        if name.lower() not in map(str.lower, self._dialect.names):
            raise InputError("unsupported game")

    def _set_komi(self, text: str) -> None:
        """Set the komi for `final_score`. Playing for the largest margin is right under any."""
        if not _FLOAT.fullmatch(text):
            raise InputError(_SYNTAX)
        self._komi = float(text)

    def _set_times(self, *texts: str) -> None:
        main, period, moves = map(_integer, texts)
        is_unlimited = not moves and (period or not main)
        self._time_settings = None if is_unlimited else (main, period, moves if period else 0)
        self._reset_clocks()

    def _set_time_left(self, colour: str, seconds: str, moves: str) -> None:
        side, left, due = _side(colour), _integer(seconds), _integer(moves)
        clock = self._clocks.setdefault(side, Periods(left, left if due else 0, due))
        clock.left, clock.moves_due = left, due

    def _turned_to(self, colour: str) -> Board:
        """A copy of the board with this colour to move, after a pass that was not sent."""
        board, side = self._board.copy(), _side(colour)
        passing = forced_pass(board.state) if board.legal_actions else None
        if board.turn != side and passing is not None:
            board.push(passing)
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
            if self._dialect.with_turn is None:
                raise
            board = Board(self._dialect.with_turn(self._board.state, _side(colour)))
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
    if colour.lower() not in _SIDES:
        raise InputError(_SYNTAX)
    return _SIDES[colour.lower()]


def _integer(text: str) -> int:
    if not _INTEGER.fullmatch(text):
        raise InputError(_SYNTAX)
    return int(text)
