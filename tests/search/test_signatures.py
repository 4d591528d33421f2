"""Node counts that any change in a search alters, and no clean-up does.

Change a number only along with a change in that search, or in that game's evaluation.
"""

import random
from pathlib import Path

import pytest

from plyground import Solver, analyse, new_game

EXAMPLES = Path(__file__).parents[2] / "examples"


def position(game, plies):
    board, rng = new_game(str(EXAMPLES / game) if game.endswith(".py") else game), random.Random(1)
    for _ in range(plies):
        # Only `random()` gives the same numbers in every version of Python.
        board.push(board.legal_actions[int(rng.random() * len(board.legal_actions))])
    return board


@pytest.mark.parametrize(
    ("game", "plies", "depth", "nodes"),
    [
        ("gomoku", 6, 12, 2_794_691),
        ("morris", 8, 8, 164_860),
        ("morris", 24, 10, 486_838),
        ("connect_four.py", 4, 12, 126_265),
        ("pig.py", 0, 12, 30_604),
    ],
)
def test_the_engine(game, plies, depth, nodes):
    assert analyse(position(game, plies), player="engine,playouts=off", depth=depth).nodes == nodes


def test_the_solver_on_a_users_game():
    assert Solver(threads=1).solve(position("connect_four.py", 14)).nodes == 5_331_856


def test_the_tetris_planner():
    board = position("tetris", 8)
    assert analyse(board, player="engine,preview=1,lookahead=worst").nodes == 788


def test_monte_carlo_tree_search():
    result = analyse(position("connect_four.py", 4), player="mcts,seed=1", nodes=20_000)
    assert (result.nodes, result.score, "".join(result.line)) == (20_000, 0.131737, "26224241")
