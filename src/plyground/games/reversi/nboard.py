"""NBoard, version 2: the protocol that Reversi alone has, in which games travel as GGF."""

import contextlib
import math
import re
import time
from collections.abc import Callable, Iterable
from typing import Final

from plyground.game import Board, InputError, Move
from plyground.players import Player
from plyground.players.clock import Clock, on_the_clock
from plyground.protocols.outside_player import OutsidePlayer
from plyground.protocols.server import NAME, Server
from plyground.records import Record, replay
from plyground.search.engine import Engine
from plyground.search.limits import MAX_DEPTH, Limit
from plyground.search.results import Analysis
from plyground.search.searcher import Searcher
from plyground.validation import whole

from .formats import ggf
from .notation import BLACK
from .rules import NAMES, Reversi

_DEFAULT_DEPTH: Final = 12
_MOST_OUTSIDE_DEPTH: Final = 60
_AMPLE_SECONDS: Final = 3600
_SECONDS_FOR_A_NAME: Final = 2.0
_MOVE: Final = re.compile(r"===\s+([^\s/]+)")
_SECONDS_IN: Final = (1, 60, 3600, 86400)
# The last moves are solved at once, so they need no share of the clock.
_FREE_EMPTIES: Final = 12
# The solver reaches this much further than a midgame search of the same cost, or twice as far.
_ENDGAME_LEAD: Final = 8
_BARE_MOVE: Final = re.compile(r"([a-h][1-8]|pa)(/.*)?", re.IGNORECASE)
_CLOCK_TAGS: Final = ("BlackClock", "WhiteClock")


class NBoardDialect:
    """NBoard, for the game's declaration."""

    def player(self, command: str) -> Player:
        return NBoardPlayer(command)

    def serve(self, player: Player, lines: Iterable[str], send: Callable[[str], None]) -> None:
        NBoardServer(player, send).serve(lines)


class NBoardPlayer(OutsidePlayer):
    """An engine that speaks NBoard, such as Ntest. It is sent the whole game before each move."""

    PROTOCOL = "nboard"
    OPTIONS = ("depth", *OutsidePlayer.OPTIONS)
    ANSWERS_ON_STANDARD_ERROR = True

    def __init__(self, command: str) -> None:
        super().__init__(command, Reversi)
        self.depth = whole("depth", self._number("depth") or _DEFAULT_DEPTH, 1, _MOST_OUTSIDE_DEPTH)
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
        """The game as GGF, with a clock: the protocol has no time for a single move."""
        record = Record.of(board, NAMES[board.state.SIZE])
        left, increment = self._clock_left, int(self._increment)
        if left is None:
            left = self.time * _own_moves_left(board.state) if self.time else _AMPLE_SECONDS
        # A clock is set in whole seconds. The time of its last move brings it to what is left.
        own_moves = range(len(record.moves) - 1, 0, -2)
        main = max(1, math.ceil(left) if own_moves else math.floor(left))
        spent = {own_moves[0]: main + increment * len(own_moves) - left} if own_moves else {}
        setting = _write_duration(main) + f"/{_write_duration(increment)}" * (increment > 0)
        record.players, record.tags = ("Black", "White"), {"Clock": setting}
        return ggf.write_game(record, spent)


class NBoardServer(Server):
    """Our player behind NBoard. It ignores an unknown command, and reports a wrong one."""

    GREETINGS = frozenset(("nboard", "quit"))

    def __init__(self, player: Player, send: Callable[[str], None]) -> None:
        super().__init__(player, Reversi(), send)
        self._adviser = player if isinstance(player, Searcher) else Engine()
        self._depth: int | None = None
        self._clocks: list[Clock | None] = [None, None]
        self._commands: dict[str, Callable[[str], None]] = {
            "nboard": lambda _: send(f"set myname {NAME}"),
            "set depth": self._set_depth,
            "set game": self._set_game,
            "move": self._move,
            "hint": self._hint,
            "go": self._go,
            "analyze": self._analyse_game,
            "ping": lambda number: send(f"pong {number}"),
            "learn": lambda _: send("learned"),
        }

    def _warm_up(self) -> None:
        super()._warm_up()
        # Each move may bring the whole game, and no game's clock should pay for compiling.
        replay.warm_up(self._board.state)

    def _interrupts(self, line: str) -> bool:
        return line.split()[:1] in (["ping"], ["quit"])

    def _answer(self, line: str) -> bool:
        name, _, rest = " ".join(line.split()).partition(" ")
        if name == "set":
            setting, _, rest = rest.partition(" ")
            name = f"set {setting}"
        elif _BARE_MOVE.fullmatch(name):
            # Version 1 sends a move with no command before it.
            name, rest = "move", name
        try:
            self._commands.get(name, lambda _: None)(rest)
        except InputError as error:
            self._send(f"status {name}: {error}")
        return name != "quit"

    def _set_depth(self, text: str) -> None:
        self._depth = whole("depth", _number(text) or text, 1, MAX_DEPTH)

    def _set_game(self, text: str) -> None:
        record = ggf.parse_game(text)
        self._board = record.board()
        for side, tag in enumerate(_CLOCK_TAGS):
            setting = record.tags.get(tag, record.tags.get("Clock", ""))
            main, increment, *_ = map(read_duration, f"{setting}/".split("/"))
            self._clocks[side] = Clock(main, increment) if main else None
        for name, value in ggf.properties(text):
            if name in ggf.COLOURS:
                self._charge(ggf.COLOURS.index(name), value)

    def _move(self, text: str) -> None:
        self._board.push_all([text.partition("/")[0].strip()])
        self._charge(1 - self._board.turn, text)

    def _charge(self, side: int, move: str) -> None:
        """Take the time of a `move/score/time` from a side's clock."""
        if clock := self._clocks[side]:
            self._clocks[side] = clock.after(_number(f"{move}//".split("/")[2]))

    def _limit(self, board: Board, seconds: float | None = None) -> Limit:
        """The search's limit: the depth that was set or the player's own, with the seconds."""
        if self._depth is None:
            own = self._adviser.limit
            return own if seconds is None else Limit(seconds, own.depth, own.nodes)
        empties = board.state.moves_left()
        can_solve = empties <= self._depth + min(self._depth, _ENDGAME_LEAD)
        return Limit(seconds, MAX_DEPTH if can_solve else self._depth)

    def _think(self, limit: Limit, count: int) -> Analysis:
        """Search, sending the best `count` moves of each depth."""
        self._send("status Thinking")
        results = self._adviser.analysis(self._board, limit, every_move=count > 1, stop=self._stop)
        for result in results:
            for move in result.moves[:count]:
                depth = "100%" if move.exact else "100%W" if move.proven else result.depth
                line = "-".join(map(ggf.spell, move.line))
                self._send(f"search {line} {move.score:.2f} 0 {depth}")
            self._send(f"nodestats {result.nodes} {result.seconds:.3f}")
        self._send("status")
        return result

    def _hint(self, text: str) -> None:
        count = whole("the number of moves", _number(text) or 1, 1, MAX_DEPTH)
        if self._board.legal_actions:
            self._think(self._limit(self._board), count)

    def _go(self, _: str) -> None:
        board, started, score = self._board, time.monotonic(), ""
        move: Move
        if len(board.legal_actions) <= 1:
            move = (board.legal_moves or ["pass"])[0]
        elif self._player is not self._adviser:
            move = self._player(board.copy())
        else:
            with self._seconds_for_a_move() as seconds:
                result = self._think(self._limit(board, seconds), 1)
            move, score = result.best, f"{result.score:.2f}"
        self._send(f"=== {ggf.spell(move)}/{score}/{time.monotonic() - started:.3f}")

    def _seconds_for_a_move(self) -> contextlib.AbstractContextManager[float | None]:
        if (clock := self._clocks[self._board.turn]) is None:
            return contextlib.nullcontext()
        return on_the_clock(self._adviser, self._board, clock)

    def _analyse_game(self, _: str) -> None:
        board = self._board.copy()
        for made in reversed(range(len(board.states))):
            if board.legal_actions:
                score = self._adviser.analyse(board, self._limit(board), stop=self._stop).score
            else:
                score = board.state.utility(board.turn)
            if self._stop.is_set():
                return
            # NBoard's graph takes every score for Black's.
            self._send(f"analysis {made} {(score if board.turn == BLACK else -score) + 0.0:.2f}")
            if made:
                board.pop()


def _number(text: str) -> float:
    """The number that the text is, and 0 if it is none."""
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    return 0


def _own_moves_left(state: Reversi) -> int:
    """About how many more moves the side to move will have to think about."""
    return max(0, state.moves_left() - _FREE_EMPTIES) // 2 + 2


def read_duration(text: str) -> float:
    """The seconds in `days.hours:minutes:seconds`, whose leading parts may be left out."""
    found = re.match(r"\s*(?:(\d{1,3})\.(?=\d+:))?(\d{1,6}(?::\d\d?){0,2})", text)
    if found is None:
        return 0
    parts = [*reversed(found[2].split(":")), *filter(None, [found[1]])]
    return sum(int(part) * unit for part, unit in zip(parts, _SECONDS_IN, strict=False))


def _write_duration(seconds: int) -> str:
    """Minutes and seconds."""
    return "{}:{:02}".format(*divmod(seconds, 60))
