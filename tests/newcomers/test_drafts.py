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
QUARTO = "p0111 a2 p0101 d4 p1011 a3 p1101 d3 p0001 a4 p0000 b3 p1000 b4 p0110 d1 p1111 c4"


@pytest.mark.extended
@pytest.mark.parametrize(
    ("name", "depth", "ending"),
    [
        ("quoridor.py,size=3,walls_each=1", 4, ""),
        ("atari_go.py", 3, "e1 d2 a1 c5 c4 c2 a2 b4"),
        ("amazons.py", 2, AMAZONS),
        ("konane.py", 6, KONANE),
        ("quarto.py", 4, QUARTO),
    ],
)
def test_a_draft_compiles_and_agrees_with_plain_python(name, depth, ending, caplog):
    def answers():
        leaves = perft(new_game(f"{HERE / name}"), depth).leaves
        return leaves, solve(new_game(f"{HERE / name}", moves=ending)).value

    machine = answers()
    assert "plain Python" not in caplog.text
    with plain_python():
        assert answers() == machine
