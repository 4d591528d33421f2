import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import Board, InputError, analyse, new_game, plain_python, player, score
from plyground.games.tetris import start
from plyground.games.tetris.network import usual_file
from tests.games.tetris.oracle import WEIGHTS, pieces, wells

# Scores are kept to six decimals.
CLOSE = {"abs": 1e-5, "rel": 1e-12}
QUICK = "preview=0,lookahead=none"


def check_against_every_line(name, well, piece, later, lookahead):
    board = well.board(f"{piece} {later}")
    worths = {move: well.worth(move, later, WEIGHTS[name], lookahead) for move in well.moves(piece)}
    searcher = player(f"{name},preview=1,lookahead={lookahead},beam=all", board)
    result = searcher.analyse(board)
    assert result.score == pytest.approx(max(worths.values()), **CLOSE)
    assert worths[result.best] == pytest.approx(result.score, **CLOSE)
    every = searcher.analyse(board, every_move=True).moves
    assert {each.move: each.score for each in every} == pytest.approx(worths, **CLOSE)


@pytest.mark.parametrize("lookahead", ["worst", "expected"])
@pytest.mark.parametrize("name", WEIGHTS)
@settings(max_examples=6)
@given(wells(4, 7), pieces, pieces | st.just(""))
def test_the_pruned_search_equals_the_oracles_whole_tree(name, lookahead, well, piece, later):
    check_against_every_line(name, well, piece, later, lookahead)


@settings(max_examples=60)
@given(wells(10, 10), pieces)
def test_compiled_features_are_the_oracles(well, piece):
    check_against_every_line("dt10", well, piece, "", "none")


@pytest.mark.extended
@pytest.mark.parametrize("name", WEIGHTS)
@settings(max_examples=25)
@given(wells(10, 20), pieces, pieces)
def test_on_the_full_board_pruning_changes_no_score(name, well, piece, later):
    board = well.board(f"{piece} {later}")
    pruned = player(f"{name},preview=1,lookahead=worst", board)
    whole = player("minimax,depth=4,chance=worst", board)
    whole.evaluator = pruned.evaluator_for(board.state)
    ours, theirs = pruned.analyse(board), whole.analyse(Board(board.state.as_seen(1)))
    assert ours.score == theirs.score


@pytest.mark.parametrize("name", ["dt10", "engine"])
@settings(max_examples=10)
@given(wells(10, 10), pieces)
def test_without_preview_the_next_piece_plays_no_part(name, well, piece):
    results = [
        analyse(well.board(f"{piece} {later}"), player=f"{name},preview=0,lookahead=worst")
        for later in ("", "I", "S")
    ]
    assert len({(each.best, each.score, each.nodes) for each in results}) == 1


@pytest.mark.parametrize("position", ["S", "##......#./#.###..##./.####.###./" * 3 + " T"])
def test_the_network_gives_the_same_bits_compiled_or_not(position):
    def scores():
        board = new_game("tetris:10x10", position=position)
        return analyse(board, player=f"engine,{QUICK}", every_move=True).moves

    with plain_python():
        plain = scores()
    assert scores() == plain


def test_weights_can_be_set():
    board = new_game("tetris:10x10", position="#########. I")
    assert analyse(board, player="dt10").best != "I1a"
    assert analyse(board, player="dellacherie,weights=1,0,0,0,0,0").best == "I1a"


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("dt10,weights=1,2,3", "takes 9 numbers .*, not 3"),
        ("classic,weights=1 2 3 heavy", "bumpiness must be a number"),
        ("classic,weights=1 2 3 nan", "bumpiness must be a number"),
        ("bcts,preview=2", "preview must be a whole number from 0 to 1"),
        ("bcts,lookahead=far", "none, worst, expected"),
        ("engine,beam=0", "beam must be"),
        ("engine,time=1", "no option 'time'"),
        ("engine,weights=missing.npz", "missing.npz cannot be read"),
        (f"engine,weights={__file__}", "is damaged, or was not written by"),
        (
            f"engine,weights={usual_file(start(10, 6).GRID)}",
            "train tetris:10x10` writes other weights",
        ),
    ],
)
def test_bad_options_name_their_cause(spec, words):
    with pytest.raises(InputError, match=words):
        analyse(new_game("tetris:10x10", position="T I"), player=spec)


def test_weights_of_another_version_are_refused(tmp_path):
    with np.load(usual_file(start(10, 10).GRID)) as stored:
        np.savez(tmp_path / "new.npz", **{**stored, "version": 2})
    with pytest.raises(InputError, match="version 2"):
        analyse(new_game("tetris:10x10", position="T"), player=f"engine,weights={tmp_path}/new.npz")


def test_a_state_that_no_game_reaches_never_gets_to_compiled_code():
    board = new_game("tetris:10x10", position="T I")
    with pytest.raises(InputError, match="not a position"):
        analyse(Board(board.state._replace(stack=(-1, -1))), player="dt10")


def test_with_no_network_for_a_size_the_engine_says_so(caplog):
    board = new_game("tetris:4x7", position="T I")
    assert player(f"engine,{QUICK}", board)(board) == player("dt10", board)(board)
    assert "plyground train tetris:4x7" in caplog.text


def test_the_engine_outlasts_dt10_against_the_hostile_dealer():
    ours, theirs = (
        score("tetris:10x10", name, 4, seed=0, dealer="hostile", max_moves=300, workers=0)
        for name in (f"engine,{QUICK}", "dt10")
    )
    assert ours.mean > theirs.mean


@pytest.mark.extended
@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("dellacherie", 2250, 2500), ("bcts", 3400, 4000), ("dt10", 4900, 5600)],
)
def test_published_players_clear_their_published_lines(name, least, most):
    assert 0.9 * least <= score("tetris:10x10", name, 2000, seed=1).mean <= 1.1 * most


@pytest.mark.extended
@pytest.mark.parametrize(
    ("game", "effort", "games", "lines"),
    [
        ("tetris:10x10", QUICK, 60, 11_000),
        ("tetris:10x6", "preview=1,lookahead=expected", 8, 4_700),
    ],
)
def test_the_engine_clears_twice_the_best_published_lines(game, effort, games, lines):
    """Stopping the long games saves time, and can only lower the mean."""
    assert score(game, f"engine,{effort}", games, seed=1, max_moves=4 * lines).mean >= lines
