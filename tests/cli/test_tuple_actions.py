"""Each command takes and gives the moves of a game whose actions are NamedTuples."""

import io
import json
from pathlib import Path

import pytest

from plyground import new_game, plain_python
from plyground.game.declaration import presentation_of
from plyground.play.model.frames import frame_of

RULES = Path(__file__).parents[1] / "game" / "pairs.py"
# The first player is to move, and wins at 0:2.
NEARLY_WON = "0:0 1:0 0:1 1:1"


@pytest.fixture(autouse=True)
def uncompiled():
    with plain_python():
        yield


@pytest.mark.parametrize("command", [["solve"], ["analyse", "--depth", 2], ["tree"]])
@pytest.mark.parametrize("moves", [NEARLY_WON, "(0, 0), (1, 0), (0, 1), (1, 1)"])
def test_a_search_names_its_move(run, command, moves):
    assert run(*command, RULES, "--moves", moves, "--json").records[-1]["best"] == "0:2"


def test_a_game_is_typed_saved_converted_and_reviewed(run, tmp_path, monkeypatch):
    saved, listed = tmp_path / "game.json", tmp_path / "game.txt"
    monkeypatch.setattr("sys.stdin", io.StringIO("0:0\n1,0\n(0, 1)\n1 1\n2:1\n1:2\n"))
    assert run("play", RULES, "human", "human", "--save", saved).status == 0
    moves = [*NEARLY_WON.split(), "2:1", "1:2"]
    assert json.loads(saved.read_text())["moves"] == moves
    run("convert", saved, "--game", RULES, "--to", "moves", "-o", listed)
    (record,) = run("convert", listed, "--game", RULES).records
    assert (record["moves"], record["result"]) == (moves, -1)
    review = run("review", listed, "--game", RULES, "--depth", 2, "--workers", 0).out
    assert "2:1??" in review
    assert "best was 0:2" in review


def test_a_square_that_is_given_its_action_plays_that_move():
    board = new_game(RULES)
    presentation = presentation_of(board.state)
    assert [each["to"] for each in frame_of(presentation, board)["legal"]] == board.legal_moves
