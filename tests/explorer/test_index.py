"""The explorer against a count that compares drawn boards, turned by hand."""

import collections
import itertools
import random

import numpy as np
import pytest

from plyground import Board, Explorer, InputError, Record, explore, new_game, read_games
from plyground.explorer.keys import key_of, keys_along
from plyground.game.declaration import presentation_of
from plyground.game.presentation import owners_of
from plyground.records import replay
from tests.sample_records import random_record, read, write
from tests.toy_games import Nim


def least_drawing(state):
    presentation = presentation_of(state)
    size = [1 + max(place[axis] for place in presentation.layout.places) for axis in (2, 1)]
    grid = np.full(size, " ")
    for (_, x, y, *_), owner in zip(
        presentation.layout.places, owners_of(state.diagram()), strict=True
    ):
        grid[y, x] = owner
    images = [np.rot90(each, turns) for each in (grid, grid.T) for turns in range(4)]
    least = min("".join(image.flat) for image in images if image.shape == grid.shape)
    return least, state.player(), str(state.diagram().hands)


@pytest.mark.parametrize(
    ("game", "plies"),
    [("reversi", 5), ("reversi:6", 5), ("tictactoe", 9), ("tictactoe:9,2,4", 3), ("morris", 3)],
)
def test_counts_agree_with_boards_that_are_turned_by_hand(game, plies, monkeypatch):
    monkeypatch.setattr(replay, "_PLAIN_PLIES", 10**9)
    dice, games = random.Random(1), [random_record(seed, game, plies) for seed in range(40)]
    expected = collections.defaultdict(lambda: collections.defaultdict(list))
    for number, record in enumerate(games, 1):
        record.result = dice.choice([1, 0, -1, None])
        drawings = list(map(least_drawing, record.board().states))
        for before, after in itertools.pairwise(drawings):
            expected[before][after].append((number, record.result))
    explorer = Explorer(games)
    for board in (record.board(ply) for record in games[:4] for ply in range(3)):
        found = {}
        for each in explorer.continuations(board, listed=len(games)):
            results = [one.result for one in each.listed]
            assert each[1:5] == (len(results), *map(results.count, (1, 0, -1)))
            (after,) = {
                least_drawing(Board(board.state, [m]).state) for m in [each.move, *each.mirrors]
            }
            found[after] = [(one.number, one.result) for one in each.listed]
        assert found == expected[least_drawing(board.state)]


@pytest.mark.parametrize(
    "game",
    [
        "reversi",
        *(pytest.param(g, marks=pytest.mark.extended) for g in ("morris", "gomoku", "tictactoe")),
    ],
)
def test_compiled_keys_are_pythons(game, monkeypatch):
    monkeypatch.setattr(replay, "_PLAIN_PLIES", 0)
    for record in (random_record(seed, game, 70) for seed in range(3)):
        assert list(keys_along(record.start, record.moves)) == list(
            map(key_of, record.board().states)
        )


def test_a_transposition_counts_and_the_move_that_was_played_names_its_mirror_images():
    explorer = Explorer(read("f5d6c3d3c4f4\nf5d6c4d3c3f4\ne6f4c3c4d3\nf5f6\n"))
    (first,) = explorer.continuations(new_game("reversi"))
    assert (first.move, first.games, sorted(first.mirrors)) == ("f5", 4, ["c4", "d3", "e6"])
    (tiger,) = explorer.continuations(new_game("reversi", moves="d3c5f6f5e6"))
    assert (tiger.move, [one[::3] for one in tiger.listed]) == ("e3", [(1, 5), (2, 5)])


def test_a_game_that_repeats_a_position_counts_once():
    moves = 2 * ["a1-a4", "g1-g4", "a4-a1", "g4-g1"]
    start = new_game("morris", position="a1,b4,c5,d7/g1,f4,e3,d2/0/0/w")
    (only,) = Explorer([Record("morris", start.state, moves)]).continuations(start)
    assert (only.move, only.games) == ("a1-a4", 1)


def test_a_users_game_is_explored_by_its_positions():
    explorer = Explorer(read("1 2 3 *\n2 1 3 *\n3 1 *", game=Nim()))
    assert [each[:2] for each in explorer.continuations(Board(Nim(), "2 1"))] == [(3, 2)]
    with pytest.raises(InputError, match="not one of Nim"):
        explorer.continuations(new_game("reversi"))


def test_the_command_gives_rows_and_names_what_it_leaves_out(run, tmp_path):
    path = tmp_path / "games.txt"
    path.write_text(
        "f5d6 1-0\nf5a1\nc4e3 0-1\nd3c3 ½-½\n" + write("moves", random_record(1, "morris", 2))
    )
    done = run("explore", path, "--moves", "e6", "--json")
    rows = [(row["move"], row["games"], row["first"], row["opening"]) for row in done.records]
    assert rows == [("f4", 2, 1, "Perpendicular"), ("f6", 1, 0, "Diagonal")]
    assert [one["number"] for one in done.records[0]["listed"]] == [1, 3]
    assert done.status == 1
    assert "game 2: move 2" in done.err
    assert "game 5: it is of morris" in done.err
    assert "none goes on" in run("explore", path, "--opening", "tiger").out
    assert run("explore", path, "--moves", "a1").status == 2


def test_a_year_of_tournaments(reversi_data):
    archive = reversi_data / "WTH_2025.wtb"
    replies = collections.Counter(record.moves[1] for record in read_games(archive))
    found = explore(archive).continuations(new_game("reversi", moves="f5"))
    assert {each.move: each.games for each in found} == replies
