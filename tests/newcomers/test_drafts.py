"""First drafts that were written from the manual alone, with no thought of the compiler."""

from pathlib import Path

import pytest

from plyground import new_game, perft, plain_python, solve

HERE = Path(__file__).parent
AMAZONS = (
    "b1-a1/a5 b5-b3/a3 a1-c3/c2 d5-d2/e3 c3-c4/b5 b3-d3/e2 c4-c5/e5 d3-d4/a4 d1-a1/a2 d4-c4/d4 "
    "a1-e1/a1 d2-d1/c1"
)
KONANE = (
    "2:0:2:2 2:5:2:3 4:4:2:4 3:2:3:4 1:3:3:3 4:3:2:3 0:0:2:0 2:3:2:5 1:1:1:3 4:1:2:1 3:5:3:3 "
    "5:2:3:2 3:3:3:1 2:1:2:3 5:5:3:5"
)
HALMA = (
    "a1c1 d5c5 b1a1 c5b5 c1b1 e4d5 b1c1 e5c5 a2b3 d5e5 b3b2 b5a5 b2c2 a5a4 c2d3 c5b5 d3e2 e5d5 "
    "e2e3 d5e5 a1a2 b5c5 a2b3 e5d5 c1b1 c5e5 b1c1 d5c4 b3a2 a4a3 a2a1 a3a2 c1d1 c4d4 d1c1 d4c5"
)
PENTAGO = (
    "d2-3L f3-3L a2-2L f4-4L a3-4R a1-4R a4-1L b4-1R d1-2L f1-2R c2-1R c4-1L c5-1L a6-3R a5-2L "
    "f4-1L a3-3L b3-2L a5-1L b5-3L e4-3R a3-4R a2-2L e5-1R f4-2R e4-4R e4-2L e1-2R e2-2R f4-3R "
    "b2-4L e1-2R d3-3R"
)
QUARTO = "p0111 a2 p0101 d4 p1011 a3 p1101 d3 p0001 a4 p0000 b3 p1000 b4 p0110 d1 p1111 c4"


def agrees_with_plain_python(depth, start, ending, caplog):
    machine = perft(start, depth).leaves, solve(ending).value
    assert "plain Python" not in caplog.text
    with plain_python():
        return machine == (perft(start, depth).leaves, solve(ending).value)


@pytest.mark.extended
@pytest.mark.parametrize(
    ("name", "depth", "ending"),
    [
        ("quoridor.py,size=3,walls_each=1", 4, ""),
        ("atari_go.py", 3, "e1 d2 a1 c5 c4 c2 a2 b4"),
        ("amazons.py", 2, AMAZONS),
        ("konane.py", 6, KONANE),
        ("quarto.py", 4, QUARTO),
        ("halma.py", 4, HALMA),
        ("pentago.py", 2, PENTAGO),
    ],
)
def test_a_draft_compiles_and_agrees_with_plain_python(name, depth, ending, caplog):
    boards = new_game(f"{HERE / name}"), new_game(f"{HERE / name}", moves=ending)
    assert agrees_with_plain_python(depth, *boards, caplog)


@pytest.mark.extended
@pytest.mark.parametrize(
    ("name", "depth"), [("ataxx.py", 3), ("lines_of_action.py", 3), ("oware.py", 6)]
)
def test_a_draft_whose_games_are_long_counts_as_plain_python_does(name, depth, caplog):
    machine = perft(board := new_game(HERE / name), depth).leaves
    assert "plain Python" not in caplog.text
    with plain_python():
        assert machine == perft(board, depth).leaves
