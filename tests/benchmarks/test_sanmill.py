import contextlib
import sys

import pytest

from benchmarks.peers.sanmill import Sanmill
from plyground import InputError, new_game

# It gives the answers for a1 d6 d1 b2, whatever it is told, and writes down what that was.
STAND_IN = """
import sys
moves = ["g1", "xb2"]
with open("heard", "w", buffering=1) as heard:
    for line in sys.stdin:
        heard.write(line)
        if line == "d\\n":
            print("Fen: */*/* w p p 2 7 2 7 0 0", flush=True)
        if line == "go\\n":
            print("Algorithm bestMove = a4", f"info score 5 bestmove {moves.pop(0)}", sep="\\n")
            print("Fen: */*/* b p p 0 0 0 0 0 0", "0.00% : 0.00%", sep="\\n", flush=True)
"""


@pytest.fixture
def sanmill(tmp_path):
    program = tmp_path / "sanmill"
    program.write_text(f"#!{sys.executable}{STAND_IN}")
    program.chmod(0o755)
    with contextlib.closing(Sanmill(program)) as peer:
        yield peer


def test_it_plays_at_full_strength_and_is_asked_again_for_a_removal(sanmill, tmp_path):
    assert sanmill(new_game("morris", moves="a1 d6 d1 b2")) == "g1xb2"
    heard = (tmp_path / "heard").read_text().splitlines()
    assert heard[-2:] == ["position startpos moves a1 d6 d1 b2 g1", "go"]
    for option in ("SkillLevel value 30", "MoveTime value 1", "DrawOnHumanExperience value false"):
        assert f"setoption name {option}" in heard


def test_a_move_list_that_it_dropped_is_noticed(sanmill, tmp_path):
    with pytest.raises(InputError, match="took a1,d1,g1/d6/6/7/b for"):
        sanmill(new_game("morris", moves="a1 d6 d1 b2 g1xb2"))
    assert "moves a1 d6 d1 b2 g1 xb2\n" in (tmp_path / "heard").read_text()


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(InputError, match="nothing cannot be started"):
        Sanmill(tmp_path / "nothing")(new_game("morris"))
