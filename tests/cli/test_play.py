import io
import json
import re
from pathlib import Path

import pytest

from plyground import Board, new_game, play_game
from plyground.files.saved_games import load_game, save_games
from plyground.folders import data_folder
from plyground.play.commands import respond
from plyground.play.session import Session
from tests.sample_records import random_record
from tests.toy_games import Gamble


@pytest.fixture
def play(run, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def play(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace("; ", "\n")))
        return run("play", "reversi", *arguments)

    return play


def test_going_back_pauses_and_a_new_move_keeps_the_old_line():
    session = Session(new_game("reversi", moves="f5 d6 c3 d3"), ("human", "greedy"))
    assert "Type go to let greedy move" in respond(session, "goto 1").text
    assert session.waits_for_a_person
    assert respond(session, "moves").text == "1.f5 (here) 2.d6 3.c3 4.d3"
    respond(session, "next")
    respond(session, "c4")
    assert not session.waits_for_a_person
    assert respond(session, "line").text.strip() == "1  from move 3: c3 d3"
    respond(session, "line 1")
    assert (session.board.moves, session.tree.line[3]) == (["f5", "d6", "c3"], "d3")
    for slip in ("goto 9", "goto", "back x", "line 5", "z9", "a1"):
        assert not respond(session, slip).board_changed
    assert respond(session, "undo").text == "Took back c3."


def test_chance_is_rolled_by_its_probabilities_and_a_seed_repeats_it():
    def first_throw(seed):
        return play_game(Board(Gamble(), [2]), "random", "random", seed=seed).moves[1]

    throws = list(map(first_throw, range(240)))
    assert throws[:20] == list(map(first_throw, range(20)))
    assert [throws.count(face) for face in (1, 2, 3)] == pytest.approx([40, 80, 120], abs=20)


def test_a_player_hears_once_of_a_game_that_is_replayed():
    class Learner:
        results = ()

        def __call__(self, board):
            return board.legal_moves[0]

        def game_over(self, board, side):
            self.results += (side,)

    session = Session(new_game("reversi:4"), ("random", learner := Learner()))
    for _ in range(2):
        session.go_to(0)
        while session.board.legal_actions:
            session.advance()
    assert learner.results == (1,)


def test_an_interrupted_game_resumes_with_its_players(play):
    assert "no unfinished game" in play("", "--resume").err
    assert "reversi human human --resume" in play("f5; d6; undo; f6", "human", "human").out
    resumed = play("e6; save game.json", "--resume", "--json")
    assert resumed.records == [{"moves": ["f5", "f6", "e6"], "finished": False}]
    assert load_game("game.json").variations == [("f5", "d6")]
    assert len(list(data_folder().rglob("*.json"))) == 1


def test_a_new_game_does_not_replace_an_unfinished_one(play):
    play("f5", "human", "human")
    play("c4", "human", "human")
    assert sorted(load_game(path).moves for path in data_folder().rglob("*.json")) == [
        ["c4"],
        ["f5"],
    ]


@pytest.mark.parametrize("player", ["gtp:touch ran", "ran.py:f", "alphabeta,evaluate=ran.py"])
def test_resuming_never_starts_what_a_file_names(play, tmp_path, player):
    play("f5", "human", "human")
    (path,) = data_folder().rglob("*.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"players": ["human", player]}))
    assert "name the players" in play("", "--resume").err
    assert play("", "human", "random", "--load", path).status == 0
    assert not (tmp_path / "ran").exists()


def test_save_replaces_only_its_own_file_unless_told(play, tmp_path):
    (tmp_path / "my game.pgn").write_text("mine")
    typed = "f5; save my game.pgn; save new.pgn; d6; save new.pgn; save no/folder.json"
    told = play(typed, "human", "human").out
    assert "exists; type save! instead" in told
    assert "cannot be written" in told
    assert (tmp_path / "my game.pgn").read_text() == "mine"
    assert load_game("new.pgn").moves == ["f5", "d6"]
    assert "give --force" in play("", "--save", "new.pgn").err
    play("c4; save! my game.pgn", "human", "human")
    assert load_game("my game.pgn").moves == ["c4"]


def test_a_finished_game_is_loaded_to_look_at_and_a_bad_file_changes_nothing(play, tmp_path):
    games = [random_record(seed) for seed in range(2)]
    save_games(games, "two.ggf")
    save_games([random_record(1, "reversi:6")], "small.json")
    typed = "load two.ggf 2; goto 7; load two.ggf; load small.json; load none; quit"
    result = play(typed, "human", "greedy", "--json")
    assert result.records[0]["moves"] == games[1].moves[:7]
    for words in ("2 games to choose from", "reversi:6, not of reversi", "none cannot be read"):
        assert words in result.err
    result = play("next", "--load", "two.ggf", "--pick", 1, "--ply", 3, "--json")
    assert result.records[0]["moves"] == games[0].moves[:4]
    assert not list(data_folder().rglob("games/*/*.json"))


def test_two_programs_play_to_the_end_into_a_file(play):
    (record,) = play("", "greedy", "random", "--save", "game.ggf", "--json").records
    saved = load_game("game.ggf")
    assert (saved.moves, saved.result) == (record["moves"], record["utility"])
    assert saved.players == ("greedy", "random")


def test_a_resigned_game_counts_as_lost_and_is_not_resumed(play):
    done = play("d3; goto 0; resign; goto end; resign", "--save", "game.ggf")
    assert "play a move first" in done.out
    assert "Black resigns.\nGame over." in done.out
    assert ":r]" in Path("game.ggf").read_text()
    (profile,) = (data_folder() / "profiles").rglob("*.json")
    assert json.loads(profile.read_text())["run"] == -1
    assert "no unfinished game" in play("", "--resume").err


def test_a_damaged_game_does_not_keep_another_from_being_resumed(play, caplog):
    play("f5", "human", "human")
    (data_folder() / "games" / "reversi" / "later.json").write_text('{"game": "rev')
    assert play("", "--resume", "--json").records == [{"moves": ["f5"], "finished": False}]
    assert "later.json, game 1: it is truncated" in caplog.text


def test_a_lone_computer_plays_the_person_and_only_a_person_is_rated(play):
    assert "White> " in play("", "greedy").out
    assert "Game over" in play("", "greedy", "adaptive").out
    assert not (data_folder() / "profiles").exists()
    assert "write level:casual" in play("", "human", "casual").err


def test_the_board_is_drawn_plainly_or_in_colour(play, monkeypatch):
    arguments = ("", "human", "human", "--moves", "f5")
    plain = play(*arguments).out
    assert "\n3  -  -  -  -  -  -  -  -   Last move: f5\n4  -  -  -  O  X  +  -  - \n" in plain
    assert "X (X) -" in plain
    for name, value in {"FORCE_COLOR": "1", "COLORTERM": "truecolor", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert re.search(r"\x1b\[1;[\d;]+m ● \x1b\[0m", play(*arguments).out)


def test_moves_that_were_taken_back_are_not_played_by_load_or_resume(play):
    play("f5; d6; c3; undo; undo; save game.json; save game.txt", "human", "human")
    assert play("goto end", "--resume", "--json").records[0]["moves"] == ["f5", "d6", "c3"]
    for start in (["--resume"], ["--load", "game.json"], ["--load", "game.txt"]):
        assert play("", "human", "human", *start, "--json").records[0]["moves"] == ["f5"]


def test_looking_at_an_earlier_move_changes_nothing(play):
    play("f5; d6; goto 0; z9; save game.json", "human", "human")
    assert (load_game("game.json").moves, load_game("game.json").variations) == (["f5", "d6"], [])


def test_a_resignation_stands_while_other_moves_are_tried(play):
    play("f5; d6; resign", "human", "human", "--save", "game.json")
    typed = "goto 1; f6; resign; line; save tried.json"
    told = play(typed, "human", "human", "--load", "game.json").out
    assert "Move 2 of 2. Black resigns. White wins." in told
    assert "from move 2: d6 (the game as it ended)" in told
    assert "The game's result stands: Black resigns. White wins." in told
    tried = load_game("tried.json")
    assert (tried.moves, tried.result, tried.variations) == (["f5", "d6"], -64, [("f5", "f6")])
    again = play("", "human", "human", "--load", "tried.json", "--json")
    assert again.records[0]["moves"] == ["f5", "f6"]


def test_two_programs_play_a_game_of_their_own_from_a_finished_one(play):
    save_games([random_record(1)], "old.json")
    arguments = ("--load", "old.json", "--ply", 9, "--save", "new.ggf", "--json")
    (played,) = play("", "greedy", "greedy", *arguments).records
    saved = load_game("new.ggf")
    assert (saved.moves, saved.result) == (played["moves"], played["utility"])
