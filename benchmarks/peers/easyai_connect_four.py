"""Prints the nodes/s of easyAI's Negamax on its own Connect Four, after each given move list."""

import importlib
import json
import sys
import time
from typing import Any
from unittest import mock

from easyAI import AI_Player, Negamax
from easyAI.games.ConnectFour import ConnectFour

DEPTH = 4


def search(openings: list[list[int]]) -> float:
    started = time.perf_counter()
    for columns in openings:
        game = ConnectFour([AI_Player(None), AI_Player(None)])
        for column in columns:
            game.play_move(column)
        Negamax(DEPTH)(game)
    return time.perf_counter() - started


def main() -> None:
    openings = json.loads(sys.argv[1])
    seconds = search(openings)
    # The nodes are counted in a second run, so that counting does not slow the first.
    module: Any = importlib.import_module("easyAI.AI.Negamax")
    with mock.patch.object(module, "negamax", wraps=module.negamax) as counted:
        search(openings)
    print(counted.call_count / seconds)


if __name__ == "__main__":
    main()
