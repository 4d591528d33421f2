"""Prints the nodes/s of easyAI's Negamax on its own Reversi, after each of the given move lists."""

import importlib
import json
import sys
import time
from typing import Any
from unittest import mock

from easyAI import AI_Player, Negamax
from easyAI.games.Reversi import Reversi

DEPTH = 3


def main() -> None:
    games = []
    for moves in json.loads(sys.argv[1]):
        games.append(game := Reversi([AI_Player(None), AI_Player(None)]))
        # Its board starts with the colours the other way round.
        game.board = game.board[:, ::-1].copy()
        for move in moves:
            game.play_move(move.upper())

    def search() -> None:
        for game in games:
            Negamax(DEPTH)(game)

    started = time.perf_counter()
    search()
    seconds = time.perf_counter() - started

    # The nodes are counted in a second run, so that counting does not slow the first.
    module: Any = importlib.import_module("easyAI.AI.Negamax")
    with mock.patch.object(module, "negamax", wraps=module.negamax) as counted:
        search()
    print(counted.call_count / seconds)


if __name__ == "__main__":
    main()
