"""What a release stored opens whole. That release wrote each file in `stored/`."""

import contextlib
import sqlite3
from pathlib import Path

import pytest

from plyground import load_game
from plyground.bench.server_process import ServerProcess
from tests.web.browsing import Browser

RELEASES = sorted(Path(__file__).with_name("stored").iterdir())
every_release = pytest.mark.parametrize("stored", RELEASES, ids=[each.name for each in RELEASES])


@every_release
def test_a_saved_game(stored):
    record = load_game(stored / "game.jsonl")
    assert (record.players, record.result) == (("random", "greedy"), -6)
    assert record.board().outcome().utility == -6


@every_release
def test_a_visitor_finds_the_games_in_the_database_and_plays_on(stored, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "games.sqlite")) as database:
        database.executescript((stored / "database.sql").read_text())
    with ServerProcess(f"sqlite:///{tmp_path}/games.sqlite") as server:
        visitor = Browser(server.port)
        visitor.headers = {"Cookie": f"plyground={'0123456789abcdef' * 2}"}
        morris, reversi = map(visitor.show, visitor.get("/api/games")["games"])
        assert [each["move"] for each in morris["moves"]] == ["a1", "d2"]
        assert [seat["player"] for seat in morris["seats"]] == ["human", "level:3"]
        later = visitor.do(reversi, "move", move="e6")
        assert [each["move"] for each in later["moves"]] == ["f5", "f6", "e6"]
        assert later["variations"] == [{"ply": 1, "moves": ["d6", "c3"]}]
