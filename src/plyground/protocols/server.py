"""One of our players as an engine for another program, in any protocol."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar, Final

from plyground.game import Board, State
from plyground.players import Player
from plyground.search.limits import Limit
from plyground.search.searcher import Searcher

NAME: Final = "Plyground"


class Server(ABC):
    """Answers commands. They are read while a search runs, so that one of them can stop it."""

    GREETINGS: ClassVar[frozenset[str]]  # the commands that are answered before compiling

    def __init__(self, player: Player, start: State, send: Callable[[str], None]) -> None:
        self._player, self._send = player, send
        self._board = Board(start)
        self._stop = threading.Event()  # set once the command in hand is interrupted

    def serve(self, lines: Iterable[str]) -> None:
        """Answer the lines in order, until they end or one says to quit."""
        waiting: queue.SimpleQueue[tuple[str, threading.Event] | None] = queue.SimpleQueue()

        def listen() -> None:
            stop = threading.Event()
            try:
                for line in lines:
                    if self._interrupts(line):
                        stop.set()
                        stop = threading.Event()
                    waiting.put((line, stop))
            finally:
                waiting.put(None)

        threading.Thread(target=listen, daemon=True).start()
        is_warm = False
        for line, self._stop in iter(waiting.get, None):
            # Compiling must neither delay the greeting nor come out of the first move's time.
            if not is_warm and self.GREETINGS.isdisjoint(line.split()):
                is_warm = True
                self._warm_up()
            if not self._answer(line):
                return

    def _warm_up(self) -> None:
        if isinstance(self._player, Searcher):
            self._player.analyse(self._board, Limit(depth=1))
        elif hasattr(self._player, "warm_up"):
            self._player.warm_up(self._board)

    @abstractmethod
    def _interrupts(self, line: str) -> bool:
        """Whether the line ends the searches that were asked for before it."""

    @abstractmethod
    def _answer(self, line: str) -> bool:
        """Carry out one line. False if it is the last."""
