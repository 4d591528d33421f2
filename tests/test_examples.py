"""The games in `examples/` follow their published rules."""

from pathlib import Path

import pytest

from plyground import Board, new_game, perft, plain_python, solve

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def uncompiled():
    with plain_python():
        yield


def example(name, moves="", **fields):
    return Board(new_game(f"{EXAMPLES / name}").state._replace(**fields), moves)


@pytest.mark.parametrize(
    ("name", "depth", "leaves"),
    [
        ("draughts.py", 5, 7361),
        ("hex.py", 2, 49 * 48),
        ("ultimate.py", 3, 6336),
        ("kalah.py", 6, 23233),  # as OpenSpiel's mancala counts
    ],
)
def test_perft(name, depth, leaves):
    assert perft(example(name), depth).leaves == leaves


def draughts(pieces):
    """A position from its pieces, by the squares' usual numbers."""
    dark = [square for square in range(64) if (square // 8 + square) % 2]
    placed = {dark[number - 1]: piece for number, piece in pieces.items()}
    return example("draughts.py", cells=tuple(placed.get(square, 0) for square in range(64)))


def test_a_king_may_jump_in_a_circle():
    board = draughts({10: 2, 14: -1, 15: -1, 22: -1, 23: -1})
    assert board.legal_moves == ["10x17x26x19x10", "10x19x26x17x10"]
    board.push("10x17x26x19x10")
    assert board.outcome().winner == 0


def test_a_man_is_crowned_and_its_move_ends():
    board = draughts({22: 1, 26: -1, 27: -1})
    board.push("22x31")
    assert board.state.cells == draughts({31: 2, 27: -1}).state.cells


@pytest.mark.parametrize(
    ("moves", "winner"),
    [
        ("g1 a1 f2 a2 e3 a3 d4 a4 c5 a5 b6 a6 a7", 0),
        ("a1 a7 b1 b7 c1 c7 d1 d7 e1 e7 f1 f7 g1 g7", 1),
        ("a1 b1 b2 c1 c3 d1 d4 e1 e5 f1 f6 g1 g7", None),  # the long diagonal's cells do not touch
    ],
)
def test_hex_is_won_by_joining_ones_own_sides(moves, winner):
    outcome = example("hex.py", moves).outcome()
    assert (outcome and outcome.winner) == winner


def test_a_move_to_a_closed_board_frees_the_next():
    board = example("ultimate.py", "b1 d1 c1 g1 a1")
    assert len(board.legal_moves) == 8 * 9 - 2


def test_kalah_captures_and_gives_the_rest_to_its_owner():
    board = example("kalah.py", "1", pits=(1, 0, 0, 0, 0, 0, 10, 2, 0, 0, 0, 5, 0, 3))
    assert board.outcome() == (0, (10 + 1 + 5) - (3 + 2))


def test_pig_to_two_is_won_by_the_first_roll_that_is_not_a_one():
    assert solve(example("pig.py", goal=2)).value == pytest.approx(2 * 6 / 7 - 1)
