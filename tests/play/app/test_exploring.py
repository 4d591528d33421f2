import pytest

from plyground.play.app import exploring
from tests.play.hosting import moves_of, refused
from tests.sample_records import random_record, read

GAMES = "f5d6c3 1-0\nc4e3f4 0-1\nf5a1\nd3c3 ½-½\n"


def test_a_file_is_sent_once_and_again_when_its_index_is_gone(ann):
    game = ann.start(moves="e6 f4")
    found = ann.do(game, "explore", text=GAMES, ply=1)
    rows = [(row["move"], row["games"], row["opening"]) for row in found["moves"]]
    assert rows == [("f4", 2, "Perpendicular"), ("f6", 1, "Diagonal")]
    assert (found["count"], len(found["problems"])) == (3, 1)
    later = ann.do(game, "explore", token=found["token"])
    assert [row["listed"][0]["number"] for row in later["moves"]] == [1, 2]
    exploring._kept.clear()
    assert ann.do(game, "explore", token=found["token"])["needs_file"]


def test_a_file_of_another_game_is_refused(ann):
    refused(400, "morris", ann.do, ann.start(), "explore", text="# game: morris\nd2 d6")


def test_a_game_starts_from_an_opening_and_shows_its_name(ann):
    assert "Tiger" in ann.ask("GET", "catalog/reversi")["openings"]
    game = ann.start(moves=ann.ask("GET", "catalog/reversi/opening", name="tiger")["moves"])
    assert (moves_of(game), game["opening"]) == ("f5 d6 c3 d3 c4", "Tiger")
    assert len(ann.ask("GET", "catalog/reversi/opening", name="balanced")["moves"]) == 8
    refused(400, "Unknown opening", ann.ask, "GET", "catalog/morris/opening", name="tiger")


@pytest.mark.parametrize("name", ["reversi:4", "morris:twelve", "tictactoe:4,4,3", "gomoku:9"])
def test_a_saved_position_names_its_game_where_it_has_to(ann, name):
    game = ann.start(name, moves=random_record(1, name, 5).moves)
    (record,) = read(ann.get(game, "file", format="position")["text"])
    assert (record.game, record.position) == (game["game"], game["frame"]["position"])


def test_moves_after_a_pasted_position_are_played(ann):
    record = random_record(1, plies=2, position=random_record(1, plies=9).board().position())
    text = f"{record.position};{''.join(record.moves)}"
    assert ann.ask("POST", "files", text=text, game="reversi")["record"]["moves"] == record.moves
