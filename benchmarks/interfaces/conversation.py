"""Our engine on a thread, spoken to a line at a time as a board program would."""

import functools
import queue
import threading

from plyground import catalog
from plyground.games.reversi import ReversiDeclaration


@functools.cache
class Conversation:
    """One for each protocol and player, which lasts as long as the process."""

    def __init__(self, protocol: str, player: str) -> None:
        self._said: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._heard: queue.SimpleQueue[str] = queue.SimpleQueue()
        chosen = catalog.player(player, catalog.new_game("reversi"))
        arguments = (chosen, iter(self._said.get, None), self._heard.put)
        serve = ReversiDeclaration.protocols[protocol].serve
        threading.Thread(target=serve, args=arguments, daemon=True).start()

    def ask(self, *lines: str, until: str) -> list[str]:
        """The answers, up to the one that starts with `until`."""
        for line in lines:
            self._said.put(line)
        answers = [self._heard.get()]
        while not answers[-1].startswith(until):
            answers.append(self._heard.get())
        return answers
