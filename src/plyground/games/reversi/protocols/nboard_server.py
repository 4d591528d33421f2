"""Our engine for a board program that speaks NBoard, version 2."""

import contextlib
import math
import re
import time
from collections.abc import Callable
from typing import Final

from plyground.game import Board, InputError, Move
from plyground.players import Player
from plyground.players.clock import Clock, on_the_clock
from plyground.records import quick_replay
from plyground.search.engine import Engine
from plyground.search.limits import MAX_DEPTH, Limit
from plyground.search.results import Analysis
from plyground.search.searcher import Searcher
from plyground.validation import whole

from ..formats import ggf
from ..notation import BLACK
from .clock import read_duration
from .server import NAME, Server

# The solver reaches this much further than a midgame search of the same cost, or twice as far.
_ENDGAME_LEAD: Final = 8
_BARE_MOVE: Final = re.compile(r"([a-h][1-8]|pa)(/.*)?", re.IGNORECASE)
_CLOCK_TAGS: Final = ("BlackClock", "WhiteClock")


class NBoardServer(Server):
    """A command that it does not know is ignored, and one that is wrong gets a status line."""

    def __init__(self, player: Player, send: Callable[[str], None]) -> None:
        super().__init__(player, send)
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
        quick_replay.warm_up(self._board.state)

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
        """The depth that was set, else the player's own limit, and in any case the seconds."""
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
