import random

import pytest

from plyground import Board, Engine, InputError, analyse, new_game
from plyground.game.declaration import declaration_of
from plyground.games.reversi import Reversi
from plyground.games.reversi.book import read_book
from plyground.games.reversi.book_building import BookBuilder
from plyground.training import TrainingRun
from tests.games.reversi.test_network import mirror_images


def book_scores(state):
    return declaration_of(state).book(state)


def book_line(engine):
    board = new_game("reversi")
    while book_scores(board.state):
        result = engine.choose(board)
        assert result.nodes == 0
        assert result.score >= max(book_scores(board.state).values()) - 1.001
        board.push(result.best)
    return tuple(board.moves)


def test_games_leave_the_book_by_many_good_lines():
    engine = Engine(time=60)
    random.seed(1)
    lines = {book_line(engine) for _ in range(40)}
    assert len(lines) >= 10
    assert min(map(len, lines)) >= 4


@pytest.mark.parametrize("moves", ["", "f5", "f5d6", "f5f6e6", "f5d6c3"])
def test_mirror_images_have_the_same_scores(moves):
    images = mirror_images(new_game("reversi", moves=moves))
    (scores,) = {tuple(sorted(book_scores(image.state).values())) for image in images}
    assert scores


@pytest.mark.parametrize("settings", [{"time": 0.05, "book": "off"}, {"depth": 3}, {"nodes": 500}])
def test_a_search_takes_its_place_when_it_is_off_or_play_must_repeat(settings):
    assert Engine(**settings).choose(new_game("reversi", moves="f5d6")).nodes > 0


def test_a_built_book_holds_minimax_values(tmp_path):
    builder = BookBuilder(Reversi())
    builder.depth = 2
    run = TrainingRun(builder, tmp_path, rounds=3)
    assert [row["positions"] for row in run.run(0)] == [1, 2, 5]
    # Every position of the first two plies is open, and its moves were searched two plies deep.
    scores = read_book(run.weights_file).scores(Reversi())
    expected = analyse(Board(Reversi()), depth=4, player="alphabeta").score
    assert list(scores.values()) == pytest.approx([expected] * 4, abs=1e-5)

    run.weights_file.write_bytes(run.weights_file.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"reversi-book\.npz is damaged"):
        read_book(run.weights_file)
