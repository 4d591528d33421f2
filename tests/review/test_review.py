import dataclasses
import functools
import json
import math
import re
import shutil
import subprocess

import pytest

from plyground import (
    Analysis,
    Board,
    Engine,
    InputError,
    load_game,
    new_game,
    plain_python,
    play_game,
    record_of,
)
from plyground.review import Note, Review, Reviewer, review_game
from plyground.review.page import write_page
from plyground.review.report import verdict
from plyground.search.limits import Limit
from plyground.search.results import ScoredMove
from tests.sample_records import random_record, write
from tests.toy_games import GOOD, TRAP, Gamble, Nim, Tug, expectimax


@functools.cache
def perfect(state, player):
    if state.terminal():
        return state.utility(player)
    values = [perfect(state.result(action), player) for action in state.actions()]
    return max(values) if state.player() == player else min(values)


def late_game(seed):
    position = random_record(seed, plies=53).board().position()
    return random_record(seed, position=position)


@pytest.mark.parametrize("budget", [{"depth": 20}, {"time": 600}])
@pytest.mark.parametrize("seed", range(3))
def test_exact_notes_equal_plain_minimax(seed, budget):
    record = late_game(seed)
    states, notes = record.board().states, review_game(record, **budget).notes
    assert [note.move for note in notes] == record.moves
    for note, before, after in zip(notes, states, states[1:], strict=False):
        assert note.exact
        assert note.best_value == perfect(before, note.side)
        assert note.value == perfect(after, note.side)
        assert note.loss == note.best_value - note.value
        assert perfect(Board(before, note.line[:1]).state, note.side) == note.best_value


def test_the_engine_does_not_condemn_its_own_choice():
    player = "engine,depth=3,book=off"
    review = review_game(play_game(new_game("reversi"), player, player), depth=3)
    assert {note.loss for note in review.notes} == {0}
    assert (review.accuracy, review.turning_points) == ([100, 100], [])


def test_random_play_is_less_accurate_than_the_engines():
    board = play_game(new_game("reversi"), "random,seed=1", "engine,depth=4,book=off")
    review = review_game(board, depth=3)
    assert review.accuracy[0] < review.accuracy[1] - 5
    assert all(note.loss >= 0 and note.depth == 3 for note in review.notes if not note.exact)


def test_the_moves_that_throw_away_a_win_are_the_turning_points():
    # A multiple of four loses for the side to move.
    review = review_game(Board(Nim(10), [2, 1, 1, 2, 1, 3]), depth=12)
    assert [note.ply for note in review.turning_points] == [3]
    assert [verdict(note) for note in review.notes] == [None, None, "blunder", None, None, None]
    assert review.notes[2][2:6] == (1, -1, 3, 1)


def test_chance_gets_no_note_and_is_averaged():
    board = Board(Gamble(), [2, 3, 1])
    first, last = review_game(board, depth=12).notes
    assert (first.ply, last.ply) == (1, 3)
    assert first.best_value == pytest.approx(expectimax(Gamble(), 0), abs=0.01)


def test_with_no_evaluation_and_no_time_a_mistake_is_still_found(monkeypatch):
    monkeypatch.setattr(Limit, "seconds", property(lambda limit: 1e-9 if limit.time else math.inf))
    with plain_python():
        (note,) = review_game(Board(Tug(), [0])).notes
    assert note.best in (GOOD, TRAP)
    assert (verdict(note), note.exact) == ("blunder", False)


def test_with_no_evaluation_only_solved_play_is_called_flawless():
    with plain_python():
        unsolved = review_game(Board(Tug(), [TRAP]), depth=4)
        solved = review_game(Board(Nim(5), [1, 1, 3]), depth=9)
        poor = review_game(Board(Tug(), [0]), depth=4)
    assert (unsolved.accuracy[0], solved.accuracy) == (None, [100, 100])
    assert poor.accuracy[0] < 5
    assert verdict(poor.notes[0]) == "blunder"


def test_a_time_and_a_depth_together_are_refused():
    with pytest.raises(InputError, match="not both"):
        review_game(new_game("reversi"), time=1, depth=1)


MARKUP = '</script><img src=x onerror="document.title=1"><!--'


@pytest.fixture
def page():
    record = late_game(1)
    record.players, record.comments = (MARKUP, "Zoë $x"), {(): MARKUP}
    return "".join(write_page([review_game(record, depth=9)], MARKUP))


def test_the_page_holds_names_only_as_data_and_needs_no_other_file(page):
    assert "<img" not in page
    assert not re.search(r'(?m)https?:(?!//www.w3.org/2000/svg")|<link|url\((?!"#)|^@?import', page)
    data = json.loads(re.search(r'class="game">(.*?)</script>', page)[1])
    assert data["players"] == [MARKUP, "Zoë $x"]


@pytest.mark.extended
@pytest.mark.skipif(not shutil.which("chromium"), reason="install the package chromium")
def test_a_browser_draws_the_page_with_names_as_text(page, tmp_path):
    path = tmp_path / "review.html"
    path.write_text(page)
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    drawn = subprocess.run(
        ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", path.as_uri()],
        capture_output=True,
        text=True,
        timeout=200,
    ).stdout
    assert drawn.count("data-square=") == 64
    assert "Black: &lt;/script&gt;&lt;img" in drawn
    assert "<img" not in drawn


def test_a_file_is_reviewed_by_workers_and_resumed_from_a_journal(run, tmp_path):
    path, games = tmp_path / "games.txt", [late_game(seed) for seed in range(3)]
    path.write_text(write("transcript", *games) + "f5a1\n")
    arguments = ("review", path, "--depth", 9, "--json", "--journal", tmp_path / "journal")
    first, again = run(*arguments, "--workers", 2), run(*arguments)
    assert first.status == 1
    assert "game 4: move 2" in first.err
    alone = [review_game(game, depth=9).to_json() for game in games]
    assert first.records == again.records == [{"number": n} | r for n, r in enumerate(alone, 1)]


def test_the_table_and_the_page_from_the_command_line(run, tmp_path):
    path, page = tmp_path / "game.ggf", tmp_path / "review.html"
    record = late_game(2)
    record.players = ("Ann\x1b[2J", "[red]Bob")
    path.write_text(write("ggf", record))
    table = run("review", path, "--depth", 9).out
    assert table.count("exact") == len(record.moves)
    assert "([red]Bob)" in table
    assert "\x1b" not in table
    assert run("review", path, "--depth", 9, "--html", page).status == 0
    assert "give --force" in run("review", path, "--depth", 9, "--html", page).err
    assert page.read_text().endswith("</html>\n")


def test_a_page_of_morris_knows_its_lines_and_each_moves_points():
    record = record_of(new_game("morris", moves="d2 d6 b2 d5 f2xd5"), "morris")
    note = Note(5, 0, "f2xd5", 0, "f2xd6", 1, ["f2xd6"], 1, False, 1, False, 0.5, 1)
    page = "".join(write_page([Review(record, [note])], "Morris"))
    data = json.loads(re.search(r'class="game">(.*?)</script>', page)[1])
    assert (len(data["layout"]["squares"]), len(data["layout"]["links"])) == (24, 32)
    last = data["frames"][-1]
    assert last["played"] == {"path": ["f2", "d5"], "source": None, "target": "f2", "victim": "d5"}
    assert last["best"]["path"] == ["f2", "d6"]
    assert last["hands"] == [6, 7]


def test_no_first_move_is_worse_than_its_mirror_images():
    for move in new_game("reversi").legal_moves:
        review = review_game(play_on(new_game("reversi", moves=move), 4), time=0.2)
        assert review.notes[0].loss == 0


def play_on(board, plies):
    for _ in range(plies):
        board.push(board.legal_moves[0])
    return board


def test_a_solver_that_is_stopped_short_does_not_pass_its_bound_for_a_value(monkeypatch):
    def analysis(self, board, limit, every_move):
        move = board.legal_moves[0]
        for score, proven in ((13.5, None), (2, "win")):
            scored = ScoredMove(move, score, False, proven, None, (move,))
            yield Analysis(*dataclasses.astuple(scored)[:6], 20, 1, 0.0, (scored,))

    monkeypatch.setattr(Engine, "analysis", analysis)
    monkeypatch.setattr(Reviewer, "prepare", lambda *_: None)
    assert review_game(play_on(new_game("reversi"), 1)).notes[0].value == 13.5


def test_typed_moves_are_reviewed_and_saved_with_the_better_lines(run, tmp_path):
    options = ("--game", "tictactoe", "--depth", 9, "--save", tmp_path / "notes.pgn")
    assert "O wins." in run("review", "--moves", "b3 b2 a3 c3 a2 a1", *options).out
    saved = load_game(tmp_path / "notes.pgn")
    assert saved.comments == {("b3", "b2", "a3", "c3", "a2"): "Blunder (-1); best was a1 (0)."}
    assert [line[:5] for line in saved.variations] == [("b3", "b2", "a3", "c3", "a1")]
    assert "named twice" in run("review", tmp_path / "notes.pgn", *options, "--force").err
    assert "with --moves" in run("review", "f5d6c3").err
