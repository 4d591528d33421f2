import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import (
    CHANCE,
    IllegalMoveError,
    InputError,
    InvalidMoveError,
    InvalidPositionError,
    new_game,
)
from plyground.games.tetris import features
from tests.games.tetris.oracle import TURNS, Well, pieces, wells

# The usual sizes, the extremes, and those whose columns just fill a word.
SIZES = [(10, 20), (10, 10), (10, 6), (4, 4), (12, 30), (9, 6), (7, 8), (11, 17)]
any_wells = st.sampled_from(SIZES).flatmap(lambda size: wells(*size))
FEATURES = {
    "heights": features.summed_heights,
    "bumps": features.bumpiness,
    **{
        name: getattr(features, name)
        for name in Well(4, 4).features()
        if name not in ("heights", "bumps")
    },
}


@settings(max_examples=120)
@given(any_wells, pieces)
def test_drops_and_clears_are_the_oracles(well, piece):
    board = well.board(f"{piece} O")
    assert board.legal_moves == well.moves(piece)
    for move, action in zip(board.legal_moves, board.legal_actions, strict=True):
        state, (after, earned) = board.state.result(action), well.drop(move)
        assert state.terminal() == (after is None)
        assert state.utility(0) == earned.get("lines", 0)
        assert Well.of(state).cells == (after or well).cells


@settings(max_examples=200)
@given(any_wells)
def test_every_feature_is_the_oracles(well):
    state = well.board("O").state
    assert {name: of(state.GRID, state.stack) for name, of in FEATURES.items()} == well.features()


def test_a_piece_that_sticks_out_ends_the_game_though_it_fills_a_row():
    board = new_game("tetris:4x4", position="###./#.##/#.##/#.## I O", moves="I1d")
    assert board.outcome().utility == 0


def test_four_lines_at_once():
    board = new_game("tetris:4x4", position="###./###./###./###. I O", moves="I1d")
    assert board.position() == "O ? lines=4"


def test_the_dealer_is_chance_and_shows_one_piece_ahead():
    board = new_game("tetris")
    assert (board.turn, sorted(board.legal_moves)) == (CHANCE, sorted(TURNS))
    board.push_all("T I")
    assert (board.turn, len(board.legal_moves)) == (0, 34)
    board.push_all("t2C s")
    assert board.position() == "..###...../...#...... I S"


@given(any_wells, pieces, pieces | st.just(""))
def test_positions_survive_text_and_pickling(well, piece, upcoming):
    board = well.board(f"{piece} {upcoming}")
    assert type(board.state).from_text(board.position()) == board.state
    assert type(pickle.loads(pickle.dumps(board.state))) is type(board.state)


@pytest.mark.parametrize(
    "text",
    [
        "#.../##.# T I",
        "x---/xx-x ti",
        "\ufeff....\r\n#...\r\n##.#\r\n\r\nT, I\r\n",
        "|1000|\n|1101|\nT I",
        "J___/JJ_O t i",
    ],
)
def test_a_position_as_people_type_it(text):
    assert new_game("tetris:4x4", position=text).position() == "#.../##.# T I"


def test_a_drawing_reads_back():
    board = new_game("tetris:6x5", position="#...../##.#.. T I lines=1234")
    assert new_game("tetris:6x5", position=str(board)).state == board.state


@pytest.mark.parametrize(
    ("name", "options", "error", "words"),
    [
        ("tetris:3x10", {}, InputError, "width must be from 4 to 12, not 3"),
        ("tetris:10x31", {}, InputError, "height must be from 4 to 30, not 31"),
        ("tetris:big", {}, InputError, "WIDTHxHEIGHT"),
        ("tetris", {"position": "Q I"}, InvalidPositionError, "unknown piece 'Q'"),
        ("tetris", {"position": "##.. T"}, InvalidPositionError, "has 4 cells"),
        ("tetris", {"position": "########## T"}, InvalidPositionError, "is full"),
        ("tetris", {"position": "####!####. T"}, InvalidPositionError, "has '!'"),
        ("tetris", {"position": "#########."}, InvalidPositionError, "current piece"),
        ("tetris", {"position": "? T"}, InvalidPositionError, "before the current"),
        ("tetris:4x4", {"position": "#.../" * 5 + " T"}, InvalidPositionError, "5 rows"),
        ("tetris", {"moves": "Q"}, InvalidMoveError, "unknown piece 'Q'"),
        ("tetris", {"moves": "T I left"}, InvalidMoveError, "as in T2c"),
        ("tetris", {"moves": "T I T0i"}, IllegalMoveError, "'T0i' is not legal"),
    ],
)
def test_bad_input_names_its_cause(name, options, error, words):
    with pytest.raises(error, match=words):
        new_game(name, **options)
