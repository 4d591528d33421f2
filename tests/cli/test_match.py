import csv
import io

import pytest

from plyground import read_games, tournament
from plyground.arena.spreadsheets import GameSheet, write_standings
from tests.sample_records import random_record, write
from tests.toy_games import Nim

MATCH = ("match", "reversi:6", "greedy", "random", "--games", 10, "--seed", 1)


def test_json_and_text_tell_the_same_match(run):
    (record,), text = run(*MATCH, "--json").records, run(*MATCH).out
    assert record["wins"] + record["losses"] + record["draws"] == 10
    assert record["wins"] == sum(side["wins"] for side in record["by_side"].values())
    assert f"{round(record['elo']):+} (95%: {round(record['elo_low']):+} to" in text
    assert "as Black" in text


@pytest.mark.parametrize(
    "content",
    [
        "e4 e3\nb3\n",
        '\ufeffMy openings\r\n\r\n# first\r\nE4E3,,\r\n"b3"  # second\r\n',
    ],
)
def test_openings_are_played_in_pairs(run, tmp_path, content):
    (tmp_path / "openings.txt").write_text(content)
    run(*MATCH, "--openings", tmp_path / "openings.txt", "--csv", tmp_path / "games.csv")
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert [row["moves"][:2] for row in rows[:6]] == ["e4", "e4", "b3", "b3", "e4", "e4"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--openings", "missing.txt"), "missing.txt cannot be read"),
        (("--csv", "missing/games.csv"), "folder that does not exist"),
        (("--csv", "same", "--journal", "same"), "named twice"),
        (("--sprt", "5"), "ELO0,ELO1"),
        (("--random-plies", -1), "from 0 to 1,000"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    done = run(*MATCH, *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_a_tournament_gives_a_table_a_sheet_and_a_plot(run, tmp_path):
    players = ("random", "corner-greedy", "greedy")
    files = ("--csv", tmp_path / "table.csv", "--plot", tmp_path / "ratings.svg")
    done = run("tournament", "reversi:6", *players, "--games", 60, "--seed", 1, *files)
    rows = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert rows[0]["player"] == "corner-greedy" == done.out.splitlines()[1].split()[1]
    assert sum(float(row["elo"]) for row in rows) == pytest.approx(0, abs=0.2)
    assert "corner-greedy" in (tmp_path / "ratings.svg").read_text()


def test_names_stay_text_in_csv():
    games, table = io.StringIO(), io.StringIO()
    players = {"=1+1": "random", '@a,"b"\nc': "random"}
    write_standings(table, tournament(Nim(), players, 2, on_game=GameSheet(games)))
    for sheet, column in ((games, "first"), (table, "player")):
        names = {row[column] for row in csv.DictReader(io.StringIO(sheet.getvalue()))}
        assert names == {"'=1+1", '\'@a,"b"\nc'}


@pytest.mark.parametrize("name", ["games.json", "games.ggf", "games.pgn"])
def test_saved_games_are_the_games_that_were_played(run, tmp_path, name):
    run("match", "reversi", *MATCH[2:], "--save", tmp_path / name, "--csv", tmp_path / "games.csv")
    rows = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    saved = [(*each.players, " ".join(each.moves)) for each in read_games(tmp_path / name)]
    assert saved == [(row["first"], row["second"], row["moves"]) for row in rows]


def test_a_file_is_replaced_only_on_request_or_by_the_job_that_wrote_it(run, tmp_path):
    (kept := tmp_path / "games.pgn").write_text("mine")
    assert "give --force" in run(*MATCH, "--save", kept, "--journal", tmp_path / "log").err
    assert kept.read_text() == "mine"
    assert run(*MATCH, "--save", kept, "--journal", tmp_path / "log", "--force").status == 0
    assert run(*MATCH, "--save", kept, "--journal", tmp_path / "log").status == 0
    assert len(list(read_games(kept))) == 10


@pytest.mark.parametrize("kind", ["pgn", "ggf", "json", "moves"])
def test_openings_come_from_any_file_of_games(run, tmp_path, kind):
    openings = [random_record(seed, "reversi:6", plies=40) for seed in range(3)]
    options = ("--opening-plies", 4, "--save", tmp_path / "games.json")
    (tmp_path / "book").write_text(write(kind, *openings))
    run(*MATCH, "--openings", tmp_path / "book", *options)
    starts = [game.moves[:4] for game in read_games(tmp_path / "games.json")]
    assert starts[:6:2] == starts[1:6:2] == [opening.moves[:4] for opening in openings]
    assert run("match", "reversi", *MATCH[2:], "--openings", tmp_path / "book").status == 2


def test_shuffled_openings_follow_the_seed_and_are_all_played(run, tmp_path):
    lines = ["".join(random_record(seed, "reversi:6", plies=6).moves) for seed in range(5)]
    (tmp_path / "book").write_text("\n".join(lines))

    def order(seed):
        files = ("--openings", tmp_path / "book", "--save", tmp_path / "games.json", "--force")
        run(*MATCH[:-1], seed, *files, "--shuffle")
        return ["".join(game.moves[:6]) for game in read_games(tmp_path / "games.json")][::2]

    assert order(1) == order(1) != order(2)
    assert sorted(order(1)) == sorted(lines)


def test_a_name_labels_a_player_and_hides_no_change_from_a_journal(run, tmp_path):
    def play(spec):
        files = ("--journal", tmp_path / "log", "--json")
        return run("match", "reversi:6", spec, "random, Name = old one", "--games", 2, *files)

    assert play("greedy,name=new,seed=1").records[0]["players"] == ["new", "old one"]
    assert "player A was" in play("greedy,name=new,seed=2").err


def test_a_clock_may_be_written_with_its_increment(run, tmp_path):
    assert run(*MATCH, "--clock", "60+0.5", "--journal", tmp_path / "log").status == 0
    same = ("--clock", 60, "--increment", 0.5, "--journal", tmp_path / "log")
    assert run(*MATCH, *same).status == 0
    assert "increment already" in run(*MATCH, "--clock", "60+1", "--increment", 1).err
    assert "clock must be a number" in run(*MATCH, "--clock", "1:00").err
