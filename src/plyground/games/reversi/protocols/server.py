"""What both servers share: commands are read while a search runs, so that one can stop it."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Final

from plyground.game import Board
from plyground.players import Player
from plyground.search.limits import Limit
from plyground.search.searcher import Searcher

from ..rules import Reversi

NAME: Final = "Plyground"

_GREETINGS: Final = frozenset(
    ("nboard", "protocol_version", "name", "version", "known_command", "list_commands", "quit")
)


class Server(ABC):
    """One of our players, answering another program."""

    def __init__(self, player: Player, send: Callable[[str], None]) -> None:
        self._player, self._send = player, send
        self._board = Board(Reversi())
        self._stop = threading.Event()  # set once the command in hand is interrupted

    @classmethod
    def serve(cls, player: Player, lines: Iterable[str], send: Callable[[str], None]) -> None:
        """Answer the lines in order, until they end or one says to quit."""
        server = cls(player, send)
        waiting: queue.SimpleQueue[tuple[str, threading.Event] | None] = queue.SimpleQueue()

        def listen() -> None:
            stop = threading.Event()
            try:
                for line in lines:
                    if server._interrupts(line):
                        stop.set()
                        stop = threading.Event()
                    waiting.put((line, stop))
            finally:
                waiting.put(None)

        threading.Thread(target=listen, daemon=True).start()
        is_warm = False
        for line, server._stop in iter(waiting.get, None):
            # Compiling must neither delay the greeting nor come out of the first move's time.
            if not is_warm and _GREETINGS.isdisjoint(line.split()):
                is_warm = True
                server._warm_up()
            if not server._answer(line):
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
