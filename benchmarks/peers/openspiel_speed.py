"""Prints the nodes/s of OpenSpiel's Python alpha-beta, after each of the given move lists.

It is given a constant for an evaluation, so that it pays nothing for one.
"""

import json
import sys
import time
from unittest import mock

import pyspiel
from open_spiel.python.algorithms import minimax

DEPTH = 6


def main() -> None:
    game, states = pyspiel.load_game("othello"), []
    for moves in json.loads(sys.argv[1]):
        states.append(state := game.new_initial_state())
        for move in moves:
            state.apply_action(state.string_to_action(move))

    def search() -> None:
        for state in states:
            minimax.alpha_beta_search(game, state, lambda _: 0, maximum_depth=DEPTH)

    started = time.perf_counter()
    search()
    seconds = time.perf_counter() - started

    # The nodes are counted in a second run, so that counting does not slow the first.
    with mock.patch.object(minimax, "_alpha_beta", wraps=minimax._alpha_beta) as counted:
        search()
    print(counted.call_count / seconds)


if __name__ == "__main__":
    main()
