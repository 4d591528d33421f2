"""What a release stored opens whole. That release wrote each file in `stored/`."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

from benchmarks.server_process import ServerProcess
from plyground import load_game
from plyground.export import device
from plyground.export.contents import Contents
from tests.export.test_device import Worker
from tests.web.browsing import Browser

STORED = Path(__file__).with_name("stored")
RELEASES = sorted(STORED.iterdir())
every_release = pytest.mark.parametrize("stored", RELEASES, ids=[each.name for each in RELEASES])


@every_release
def test_a_saved_game(stored):
    record = load_game(stored / "game.jsonl")
    assert (record.players, record.result) == (("random", "greedy"), -6)
    assert record.board().outcome().utility == -6


@contextlib.contextmanager
def visitors_of(release, folder):
    with contextlib.closing(sqlite3.connect(folder / "games.sqlite")) as database:
        database.executescript((STORED / release / "database.sql").read_text("utf-8"))
    with ServerProcess(f"sqlite:///{folder}/games.sqlite") as server:
        visitors = Browser(server.port), Browser(server.port)
        for visitor, cookie in zip(visitors, ("0123456789abcdef", "fedcba9876543210"), strict=True):
            visitor.headers = {"Cookie": f"plyground={cookie * 2}"}
        yield visitors


def check_games_of_the_app(lines, show, save):
    """Oldest first: the moves in play, all the moves in the move list, and the result."""
    x_wins = "a1 a2 b1 b2 c1"
    expected = [
        ("a1 d2", "a1 d2", None),
        ("f5 f6", "f5 f6", None),
        ("f5 d6", "f5 d6 c3 d3", None),
        ("", "", "Black resigns. White wins."),
        ("a1 a2 b1 b2", "a1 a2 b1 b2", "X resigns. O wins."),
        (x_wins, x_wins, "X wins."),
        ("", x_wins, "X wins."),
        ("f5 d6", "f5 d6", "White resigns. Black wins."),
        ("a1-d1", "a1-d1", None),
    ]
    games = list(map(show, lines))
    for line, game, (path, listed, result) in zip(lines, games, expected, strict=True):
        moves = [each["move"] for each in game["moves"]]
        assert (moves[: game["ply"]], moves) == (path.split(), listed.split())
        assert line["outcome"] == (game["result"] and game["result"]["text"]) == result
        assert ("result" in json.loads(save(game)["text"])) == bool(result)
    assert games[1]["variations"] == [{"ply": 1, "moves": ["d6", "c3"]}]
    assert games[4]["variations"] == [{"ply": 4, "moves": ["c1"]}]
    assert (lines[7]["names"], games[7]["comments"]) == (["Zoë", "Åke"], {"1": "A note"})


def test_the_database_of_0_2_keeps_every_game_and_a_request_that_waits(tmp_path):
    with visitors_of("0.2.0", tmp_path) as (visitor, friend):
        asked, *lines = visitor.get("/api/games")["games"]
        check_games_of_the_app(
            lines[::-1], visitor.show, lambda game: visitor.get(f"/api/games/{game['id']}/file")
        )
        assert visitor.get("/api/catalog/reversi")["adaptive"]["games"] == 1
        visitor.do(visitor.show(asked), "takeback", accept=True, ply=1)
        assert friend.do(friend.show(asked), "move", move="f6")["ply"] == 2


def test_the_storage_of_an_app_exported_by_0_2_keeps_every_game(monkeypatch):
    monkeypatch.setattr(device, "installed_app", Contents({}, shipped=True).app)
    rows = (STORED / "0.2.0" / "device.jsonl").read_text("utf-8").splitlines()
    worker = Worker(map(json.loads, rows))
    check_games_of_the_app(
        worker.ask("GET", "api/games")["games"][::-1],
        lambda line: worker.ask("GET", f"api/games/{line['id']}"),
        lambda game: worker.ask("GET", f"api/games/{game['id']}/file"),
    )


def test_a_visitor_finds_the_games_in_the_database_of_0_1_and_plays_on(tmp_path):
    with visitors_of("0.1.0", tmp_path) as (visitor, _):
        morris, reversi = map(visitor.show, visitor.get("/api/games")["games"])
        assert [each["move"] for each in morris["moves"]] == ["a1", "d2"]
        assert [seat["player"] for seat in morris["seats"]] == ["human", "level:3"]
        later = visitor.do(reversi, "move", move="e6")
        assert [each["move"] for each in later["moves"]] == ["f5", "f6", "e6"]
        assert later["variations"] == [{"ply": 1, "moves": ["d6", "c3"]}]
