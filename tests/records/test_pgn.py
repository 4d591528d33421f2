"""PGN for the games besides Reversi."""

import dataclasses
import random

import pytest

from plyground import new_game
from tests.sample_records import entries, random_record, read, write

SANMILL = (
    '[Event "Sanmill-Game"]\r\n[Date "2026.3.7"]\r\n[White "Human"]\r\n[Black "AI"]\r\n'
    '[Result "0-1"]\r\n{variant}[PlyCount "8"]\r\n\r\n'
    " 1.    d2 d6\n 2.    b2 d5 (2... f2 {{safer}})\n 3.    f2!xd5 g7\n 4.    d5 0-1"
)


@pytest.mark.parametrize(
    ("variant", "game"),
    [
        ('[Variant "Nine Men\'s Morris"]\r\n', "morris"),
        ('[Variant "Twelve Men\'s Morris"]\r\n', "morris:twelve"),
        ("", "morris"),
    ],
)
def test_a_game_as_sanmill_saves_it(variant, game):
    (record,) = read(SANMILL.format(variant=variant))
    assert (record.game, record.players, record.result) == (game, ("Human", "AI"), -1)
    assert record.moves == ["d2", "d6", "b2", "d5", "f2xd5", "g7", "d5"]
    assert record.comments == {("d2", "d6", "b2", "f2"): "safer"}


def test_sanmills_fen_lists_the_inner_ring_first():
    fen = "O*****@*/**O*****/*@****** w p p 2 7 2 7 0 0 0 0 0 0 0 0 3"
    (record,) = read(f'[FEN "{fen}"]\n[SetUp "1"]\n\n1. a1 *')
    assert record.start == new_game("morris", moves="d5 c4 f4 g7").state
    assert fen.removesuffix(" 3") in write("pgn", record)
    (error,) = entries(f'[FEN "{fen.replace("p p", "p r")}"]\n\n1. xc4 *', game="morris")
    assert "between a mill and its removal" in error


@pytest.mark.parametrize("kind", ["psq", "sgf"])
def test_files_of_gomoku_read_back(kind):
    dice, games = random.Random(2), []
    names = [
        "gomoku",
        "gomoku:20",
        "gomoku:9,7",
        *["tictactoe", "tictactoe:7,4,4"] * (kind == "sgf"),
    ]
    for seed, name in enumerate(4 * names):
        is_set_up = kind == "sgf" and seed % 3 == 0
        position = random_record(seed, name, 3).board().position() if is_set_up else None
        record = random_record(seed, name, dice.choice([0, 1, 12, 90]), position)
        record.players = dice.choice([(), ("Zoë", "A [b]")])
        record.result = dice.choice([None, -1, 0, 1]) if record.result is None else record.result
        games.append(record)
    assert read(write(kind, *games)) == games


def test_a_variant_that_we_lack_is_named():
    (error,) = entries(SANMILL.format(variant='[Variant "El Filja"]\n'))
    assert "El Filja" in error


@pytest.mark.parametrize("kind", ["json", "pgn", "moves"])
def test_files_of_every_two_player_game_read_back(kind):
    names = ["morris", "morris:twelve", "morris:lasker", "tictactoe", "tictactoe:7,4,4", "gomoku"]
    dice, games = random.Random(1), []
    for seed, name in enumerate(3 * names):
        position = random_record(seed, name, 4).board().position() if seed % 5 == 0 else None
        record = random_record(seed, name, dice.choice([0, 2, 30, 90]), position)
        if kind != "moves" and record.moves:
            record.players, record.comments = ("Zoë", "A [b]"), {tuple(record.moves[:1]): "(c)"}
            others = set(record.board(1).legal_moves) - set(record.moves[1:2])
            record.variations = [(record.moves[0], min(others))]
        games.append(record)
    assert list(map(dataclasses.astuple, read(write(kind, *games)))) == [
        dataclasses.astuple(game) for game in games
    ]
