import itertools

import pytest

from plyground import Engine, InputError, Limit, match, new_game, opening_name, review_game
from plyground.explorer.keys import key_of
from plyground.explorer.openings import named_openings, opening_boards


@pytest.mark.parametrize(
    ("moves", "name"),
    [
        ("", None),
        ("c4", None),
        ("c4c5", "Parallel"),
        ("c4e3f6e6f5", "Tiger"),
        ("f5d6c4d3c3", "Tiger"),
        ("c4e3f6e6f5c5c3g5", "Kung"),
        ("c4e3f4c5d6f3e6c3d3e2b5f5", "Rotating Flat"),
        ("c4c3d3c5f6", "Buffalo"),
        ("c4c3d3c5d6f4f5d2g4d7", "Sailboat"),
        ("c4c3d3c5d6c7", "Cow"),
    ],
)
def test_a_game_has_the_name_of_its_last_named_position(moves, name):
    assert opening_name(new_game("reversi", moves=moves)) == name


def test_each_name_has_a_position_of_its_own():
    start = new_game("reversi")
    for name in named_openings(start.state).lines:
        (board,) = opening_boards(start, name.upper(), None)
        assert opening_name(board) == name
    assert opening_name(new_game("reversi:6", moves="e4e3")) is None


def test_analysis_and_reviews_name_the_opening(run):
    options = ("reversi", "--opening", "cow", "--depth", 1)
    assert run("analyse", *options).out.startswith("Opening: Cow\n")
    assert run("analyse", *options, "--json").records[-1]["opening"] == "Cow"
    assert (
        review_game(new_game("reversi", moves="f5f6e6"), depth=1).to_json()["opening"] == "Diagonal"
    )


def test_balanced_openings_follow_the_seed_and_hold_at_a_greater_depth():
    def lines(seed):
        return list(itertools.islice(opening_boards(new_game("reversi"), "balanced", seed), 6))

    boards = lines(1)
    assert [each.moves for each in lines(1)] == [each.moves for each in boards]
    assert len({key_of(board.state) for board in boards + lines(2)}) == 12
    for board in boards:
        assert len(board.moves) == 8
        assert abs(Engine(book="off").analyse(board, Limit(depth=14)).score) <= 3


def test_a_match_gives_each_pair_its_opening():
    def starts(game, opening, **options):
        games = []
        match(
            game,
            "random",
            "random",
            4,
            opening=opening,
            on_game=games.append,
            seed=1,
            workers=0,
            **options,
        )
        return [game.moves for game in games]

    assert {"".join(moves[:5]) for moves in starts("reversi", "Tiger")} == {"f5d6c3d3c4"}
    first, again, second, _ = (moves[:4] for moves in starts("reversi", "xot", opening_plies=4))
    assert first == again != second
    with pytest.raises(InputError, match=r"unknown opening 'Tiger'; choose balanced$"):
        starts("morris", "Tiger")
    with pytest.raises(InputError, match="not both"):
        starts("reversi", "Tiger", openings=["f5"])


def test_a_short_game_gets_a_short_opening():
    assert 0 < len(next(opening_boards(new_game("tictactoe"), "balanced", 1)).moves) <= 3
