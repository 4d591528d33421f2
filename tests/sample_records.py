"""Seeded games for the tests of files, and short ways to read and write them."""

import io
import random

from plyground import new_game
from plyground.catalog import formats
from plyground.files import game_files


def random_record(seed, game="reversi", plies=200, position=None):
    dice, board = random.Random(seed), new_game(game, position=position)
    for _ in range(plies):
        if board.legal_actions:
            board.push(dice.choice(board.legal_actions))
    return game_files.record_of(board, game)


def record_with_a_pass():
    records = map(random_record, range(100))
    return next(record for record in records if "pass" in record.moves[:-5])


def entries(content, **options):
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    found = game_files.read_entries(stream, "games", **options)
    return [str(entry) if isinstance(entry, Exception) else entry.record for entry in found]


def read(content, **options):
    found = entries(content, **options)
    assert [error for error in found if isinstance(error, str)] == []
    return found


def write(kind, *records):
    return "".join(formats.writable_format(kind).write(records))
