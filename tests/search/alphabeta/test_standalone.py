"""Compiled code that owns a worker, as self-play does."""

from pathlib import Path

import pytest

from plyground import Board, analyse, new_game, plain_python
from plyground.game import hooks
from plyground.native import new_words
from plyground.search.alphabeta.standalone import StandaloneSearch, nodes_searched, search_to_depth
from plyground.search.evaluator import OwnEstimate
from plyground.search.scores import value_of
from tests.toy_games import Gamble, expectimax

# Code that handles a worker is compiled as the package's own is, and not as a user's rules.
__numba__ = True

KALAH = Path(__file__).parents[3] / "examples" / "kalah.py"
PLIES, DEPTH = 6, 3


def self_play(worker, evaluator, state, actions, scores):
    for ply in range(PLIES):
        best = search_to_depth(worker, evaluator, state, DEPTH)
        actions[ply], scores[ply] = best.action, best.score
        state = hooks.play(state, best.action)
    return nodes_searched(worker)


def test_self_play_compiles_and_finds_what_minimax_does(caplog):
    board, actions, scores = new_game(KALAH), new_words(PLIES), new_words(PLIES)
    assert StandaloneSearch(1).run(self_play, OwnEstimate(), board.state, actions, scores) > PLIES
    assert "plain Python" not in caplog.text
    for action, score in zip(actions, scores, strict=True):
        with plain_python():
            result = analyse(board, player="minimax", depth=DEPTH, every_move=True)
        chosen = next(each for each in result.moves if each.move == board.name_of(action))
        assert chosen.score == result.score == value_of(score)
        board.push(chosen.move)


def test_with_chance_the_score_is_the_expectation():
    def score(worker, evaluator, state):
        return search_to_depth(worker, evaluator, state, 50).score

    state = Board(Gamble(1)).state
    with plain_python():
        found = StandaloneSearch(1).run(score, OwnEstimate(), state)
    assert value_of(found) == pytest.approx(expectimax(state, 0), abs=1e-5)
