"""Games written with no thought of the compiler."""

import functools
from pathlib import Path

import pytest

from plyground import Board, analyse, new_game, perft, plain_python, solve
from tests.newcomers.dots_and_boxes import DotsAndBoxes
from tests.newcomers.kalah import Kalah

FILES = [Path(__file__).with_name(f"{n}.py") for n in ("kalah", "dots_and_boxes", "breakthrough")]


def leaves(state, depth):
    if depth == 0 or state.terminal():
        return 1
    return sum(leaves(state.result(action), depth - 1) for action in state.actions())


@functools.cache
def value(state):
    if state.terminal():
        return state.utility(0)
    values = [value(state.result(action)) for action in state.actions()]
    return min(values) if state.player() else max(values)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_rules_compile_and_keep_their_promises(file, run):
    result = run("check", file, "--games", 10, "--json")
    assert (result.status, result.records[0]["plain_because"]) == (0, None)


@pytest.mark.extended
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_searches_agree_with_plain_python(file, caplog):
    board = new_game(file)
    assert perft(board, 3).leaves == leaves(board.state, 3)
    machine = analyse(board, depth=4)
    with plain_python():
        plain = analyse(board, depth=4)
    assert (machine.best, machine.nodes) == (plain.best, plain.nodes)
    assert "plain Python" not in caplog.text


@pytest.mark.extended
@pytest.mark.parametrize(
    "board",
    [
        Board(Kalah((0, 0, 1, 2, 0, 3, 20, 1, 0, 0, 2, 1, 1, 17))),
        Board(DotsAndBoxes(), [0, 4, 9, 5, 10, 15, 2]),
    ],
)
def test_an_ending_is_solved(board):
    assert solve(board).value == value(board.state) * (1 - 2 * board.turn)


@pytest.mark.extended
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_whole_game_is_played_twice_and_compiled_once(file, spawn):
    players = ("engine,time=0.01", "mcts,nodes=50")
    first, second = spawn("play", file, *players), spawn("play", file, *players)
    assert (first.status, second.status, second.err) == (0, 0, "")
    assert " wins" in second.out or "draw" in second.out


def test_the_example_is_the_tutorials_file():
    root = Path(__file__).parents[2]
    example, tutorial = root / "examples" / "connect_four.py", root / "docs" / "connect-four.md"
    assert example.read_text("utf-8") in tutorial.read_text("utf-8")
