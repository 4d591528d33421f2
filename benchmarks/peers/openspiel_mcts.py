"""Prints the simulations/s of OpenSpiel's C++ MCTS on its Connect Four, after each move list."""

import json
import sys
import time

import pyspiel

MEGABYTES = 1000


def main() -> None:
    openings, simulations, exploration = json.loads(sys.argv[1])
    game, done, seconds = pyspiel.load_game("connect_four"), 0, 0.0
    for seed, columns in enumerate(openings):
        state = game.new_initial_state()
        for column in columns:
            state.apply_action(column)
        playouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(
            game, playouts, exploration, simulations, MEGABYTES, True, seed, False
        )
        started = time.perf_counter()
        root = bot.mcts_search(state)
        seconds += time.perf_counter() - started
        done += root.explore_count
    print(done / seconds)


if __name__ == "__main__":
    main()
