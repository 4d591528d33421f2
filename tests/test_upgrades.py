"""What a release stored opens whole. That release wrote each file in `stored/`."""

import contextlib
import json
import pkgutil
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


JOBS = {
    "match": "reversi random greedy --games 6 --seed 1",
    "tournament": "morris random level:1 alphabeta,depth=1 --games 2 --seed 1 "
    "--random-plies 2 --max-plies 40",
    "score": "tetris:10x6 dellacherie --games 3 --seed 1 --max-moves 20",
    "review": "--moves f5d6c3d3 --depth 1",
}


@pytest.fixture
def resume(run, tmp_path):
    """Runs a job on the first lines of the journal that 0.2.0 wrote for it."""

    def resume(command, lines=None, more=""):
        stored = (STORED / "0.2.0" / f"{command}.journal").read_text().splitlines(keepends=True)
        (journal := tmp_path / "journal").write_text(kept := "".join(stored[:lines]))
        arguments = f"{JOBS[command]} {more} --workers 0 --no-compile --json".split()
        done = run(command, *arguments, "--journal", journal)
        return done, journal.read_text().removeprefix(kept).splitlines()

    return resume


@pytest.mark.parametrize("command", JOBS)
def test_a_finished_journal_of_0_2_needs_no_more_work(resume, command):
    done, added = resume(command)
    assert (done.status, added) == (0, [])


def test_a_match_that_0_2_began_ends_as_it_did_there(resume):
    done, added = resume("match", lines=2)
    assert [json.loads(line)["task"] for line in added] == [1, 2]
    assert [done.records[0][name] for name in ("wins", "losses", "draws")] == [3, 2, 1]


def test_a_journal_of_0_2_is_refused_for_another_request(resume):
    done, added = resume("match", more="--max-plies 30")
    assert (done.status, added) == (2, [])
    assert "max plies was 10000" in done.err


@pytest.mark.parametrize(
    ("home", "names"),
    [
        ("plyground:Engine", "judge_for"),
        ("plyground.game.errors", "IllegalMoveError InputError"),
        ("plyground.game.picture", "Picture Square"),
        ("plyground.games.reversi.matrix", "from_matrix successors to_matrix"),
        ("plyground.games.tetris", "Game"),
        ("plyground.games.tetris.events", "Ended Placed"),
        ("plyground.games.tetris.features", "holes"),
        ("plyground.play.app", "App Control MemoryStore Request"),
        ("plyground.review.tree", "as_text trace_search trace_typed"),
        ("plyground.search.retrograde", "Endings Table use_tables"),
    ],
)
def test_the_names_that_earlier_manuals_show_still_work(home, names):
    owner = pkgutil.resolve_name(home)
    assert [name for name in names.split() if not hasattr(owner, name)] == []
