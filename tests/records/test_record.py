import json
import random

import pytest

from plyground import Board, InputError, new_game
from plyground.files.game_files import record_of
from plyground.files.saved_games import load_game, save_games
from plyground.records import Record, RecordError
from plyground.writing import new_file
from tests.sample_records import entries, random_record, read, write
from tests.toy_games import Nim


def test_a_new_move_from_an_earlier_ply_keeps_the_old_line():
    record = record_of(new_game("reversi", moves="f5 d6 c3"), "Othello")
    record.play(1, "d6")
    assert (record.game, record.variations) == ("reversi", [])
    record.play(1, "f6")
    assert (record.moves, record.variations) == (["f5", "f6"], [("f5", "d6", "c3")])
    record.play(1, "d6")
    assert (record.moves, record.variations) == (["f5", "d6", "c3"], [("f5", "f6")])
    assert record.board(1).moves == ["f5"]
    with pytest.raises(InputError, match="from 0 to 3"):
        record.board(4)


def test_no_move_is_ever_lost_however_a_game_is_explored():
    dice, record, played = random.Random(1), Record.of(Board(Nim(9)), "Nim"), set()
    for _ in range(200):
        board = record.board(ply := dice.randint(0, len(record.moves)))
        if board.legal_actions:
            record.play(ply, move := dice.choice(board.legal_moves))
            played.add((*board.moves, move))
        lines = [tuple(record.moves), *record.variations]
        assert {line[:end] for line in lines for end in range(1, len(line) + 1)} == played
        assert len(set(lines)) == len(lines)
        outcome = record.board().outcome()
        assert record.result in (None, outcome and outcome.utility)


def test_json_is_read_on_one_line_indented_or_as_an_array():
    records = [random_record(seed, plies=9) for seed in range(3)]
    records[0].play(2, records[0].board(2).legal_moves[-1])
    data = [json.loads(line) for line in write("json", *records).splitlines()]
    assert read(json.dumps(data)) == read(json.dumps(data, indent=2)) == records
    assert read("\n".join(json.dumps(each, indent=1) for each in data)) == records
    assert read(json.dumps(data[0], indent=0).replace("\n{", "{")) == records[:1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "moves": {}}, "format version 2, which is newer"),
        ({"moves": ["f5", "a1"]}, "games, game 1: move 2: 'a1' is not legal"),
        ({"moves": "f5"}, '"moves" must be a list'),
        ({"moves": [["f5"]]}, "is not a move"),
        ({"players": [1, 2]}, '"players" must hold text'),
        ({"result": "won"}, '"result" must be a number'),
        ({"comments": {"7": "?"}}, "comment is on move '7'"),
        ({"variations": [{"ply": 0, "moves": ["h8"]}]}, "variation 1, move 1"),
        ({"variations": [{"ply": 5, "moves": []}]}, "after move 5"),
        ({"variations": [3]}, '"ply" must be a whole number'),
        ({"format": "other"}, "not a saved game"),
    ],
)
def test_a_bad_saved_game_is_named_and_costs_no_other(change, message):
    good = {"game": "reversi", "moves": ["f5"]}
    error, record = entries(f"{json.dumps(good | change)}\n{json.dumps(good)}\n")
    assert message in error
    assert record.moves == ["f5"]


def test_a_saved_game_cut_at_any_point_is_named_as_truncated():
    text = write("json", random_record(1, plies=5))
    for end in range(2, len(text) - 1):
        assert entries(text[:end]) == ["games, game 1: it is truncated"]


def test_loading_never_runs_the_file_that_a_record_names(tmp_path):
    rules = tmp_path / "rules.py"
    rules.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for text in (json.dumps({"game": str(rules), "moves": []}), f"# game: {rules}\n1 2"):
        assert "give its file of rules" in entries(text)[0]
    assert not (tmp_path / "ran").exists()


def test_a_users_game_loads_with_its_rules(tmp_path):
    game = "tests/toy_games.py:Nim"
    for name in ("nim.json", "nim.txt"):
        save_games([record_of(new_game(game, moves="3 1 2"), game)], tmp_path / name)
        assert load_game(tmp_path / name, game=game).moves == [3, 1, 2]
    with pytest.raises(RecordError, match="pgn cannot hold a game of Nim"):
        save_games([load_game(tmp_path / "nim.json", game=game)], tmp_path / "nim.pgn")


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    path = tmp_path / "game.json"
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        save_games([random_record(1, plies=2)], path)

    def fail_halfway():
        with new_file(path, overwrite=True) as file:
            file.write("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_a_draft_has_no_name_that_a_kill_could_leave_behind(tmp_path):
    with new_file(tmp_path / "games", overwrite=False) as file:
        file.write("é" * 100_000)
        assert not list(tmp_path.iterdir())
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == ["é" * 100_000]


def test_the_position_in_play_of_a_finished_game_is_saved(tmp_path):
    record = record_of(new_game("reversi", moves="f5 d6"), "reversi")
    record.result, record.variations = 64, [("f5", "f6", "e6")]
    for record.current in (None, (), ("f5",), ("f5", "f6")):
        save_games([record], tmp_path / "game.json", overwrite=True)
        assert load_game(tmp_path / "game.json") == record
    record.current = ("d3",)
    save_games([record], tmp_path / "game.json", overwrite=True)
    with pytest.raises(RecordError, match="current"):
        load_game(tmp_path / "game.json")
