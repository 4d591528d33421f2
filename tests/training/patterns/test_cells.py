"""Cells and neighbours, found in the fields of games whose boards are known."""

import functools
import random
from pathlib import Path

import numpy as np
import pytest

from plyground import new_game
from plyground.training.patterns import geometry
from plyground.training.patterns.cells import find_cells, swapped_words
from plyground.training.patterns.numbers import FieldReader
from plyground.training.patterns.random_games import RandomGames

EXAMPLES = Path(__file__).parents[3] / "examples"


def flat(value):
    return [n for item in value for n in flat(item)] if isinstance(value, tuple) else [value]


@functools.cache
def sampled(example, games):
    """The first state, random games that are played here in plain Python, and their cells."""
    start, rng, rows = new_game(EXAMPLES / example).state, random.Random(0), []
    for _ in range(games):
        state, ply = start, 0
        while not state.terminal():
            actions = list(state.actions())
            rows.append(
                [ply, state.player(), action := rng.choice(actions), len(actions), *flat(state)]
            )
            state, ply = state.result(action), ply + 1
        rows.append([ply, state.player(), 0, 0, *flat(state)])
    table = np.array(rows)
    played = RandomGames(
        FieldReader(table.shape[1] - 4), *table.T[:4], table[:, 4:], np.zeros(len(table))
    )
    swapped = played.numbers[:, swapped_words(played)]
    numbers = np.where(played.players[:, None] == 1, swapped, played.numbers)
    return start, played, find_cells(numbers, played.players)


def test_two_bitboards_that_change_places_are_one_board():
    _, games, cells = sampled("connect_four.py", 1500)
    assert swapped_words(games).tolist() == [1, 0, 2]
    squares = [column * 7 + row for column in range(7) for row in range(6)]
    assert [(cell.words, cell.bit) for cell in cells] == [((0, 1), bit) for bit in squares]
    changes = sum(cell.raws[games.moves] != cell.raws[games.moves + 1] for cell in cells)
    assert set(changes) == {1}


@pytest.mark.parametrize(("example", "count"), [("kalah.py", 14), ("hex.py", 49)])
def test_counts_and_pieces_are_cells_and_the_turn_is_not(example, count):
    _, games, cells = sampled(example, 100)
    assert swapped_words(games).tolist() == list(range(count + 1))
    assert [(cell.words, cell.bit) for cell in cells] == [((it,), None) for it in range(count)]


@pytest.mark.parametrize("is_declared", [True, False])
def test_neighbours_are_the_squares_around(is_declared, monkeypatch):
    if not is_declared:
        monkeypatch.setattr(geometry, "declared_diagram", lambda state: None)
    found = geometry.find_geometry(*sampled("connect_four.py", 1500))
    squares = [divmod(cell, 6) for cell in range(42)]
    around = [
        {at for at, (x, y) in enumerate(squares) if max(abs(x - column), abs(y - row)) == 1}
        for column, row in squares
    ]
    assert list(map(set, found.neighbours)) == around
    mirror = {at: (6 - column) * 6 + row for at, (column, row) in enumerate(squares)}
    assert found.symmetries[1:] == [mirror] * is_declared


def test_a_declared_hexagon_has_six_neighbours():
    found = geometry.find_geometry(*sampled("hex.py", 100))
    assert sorted(found.neighbours[24]) == [17, 18, 23, 25, 30, 31]
    assert found.symmetries[1] == {cell: 48 - cell for cell in range(49)}
