import random

import pytest

from plyground import Board, InputError, new_game
from plyground.records.replay import play_out, replay
from tests.sample_records import random_record


def on_a_board(start, moves):
    try:
        board = Board(start, moves)
    except InputError:
        return None
    return board.moves, (outcome := board.outcome()) and outcome.utility


@pytest.mark.parametrize(
    "game",
    [
        "reversi",
        "morris",
        *(
            pytest.param(game, marks=pytest.mark.extended)
            for game in ("reversi:4", "morris:lasker", "tictactoe", "gomoku")
        ),
    ],
)
def test_compiled_code_agrees_with_the_board(game):
    dice = random.Random(5)
    for seed in range(25):
        record = random_record(seed, game)
        moves = [move for move in record.moves if move != "pass"]
        assert play_out(record.start, moves) == (record.moves, record.result)
        moves[dice.randrange(len(moves))] = dice.choice(record.moves)
        if moves[-1] != "pass":
            assert play_out(record.start, moves) == on_a_board(record.start, moves)


def test_it_knows_a_draw_by_repetition():
    start = new_game("morris", position="a1,b4,c5,d7/g1,f4,e3,d2/0/0/w").state
    moves = 2 * ["a1-a4", "g1-g4", "a4-a1", "g4-g1"]
    assert play_out(start, moves[:-1]) == (moves[:-1], None)
    assert play_out(start, moves) == (moves, 0)
    assert play_out(start, [*moves, "a1-a4"]) is None


@pytest.mark.parametrize("plain_plies", [0, 10**9])
def test_the_passes_after_a_game_are_dropped_however_it_is_replayed(monkeypatch, plain_plies):
    monkeypatch.setattr("plyground.records.replay._PLAIN_PLIES", plain_plies)
    record = random_record(1)
    assert replay(record.start, [*record.moves, "PA", "pass"]) == (record.moves, record.result)
    with pytest.raises(InputError, match="move 2: "):
        replay(record.start, ["f5", "pass"])
