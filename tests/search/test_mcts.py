import threading
from typing import NamedTuple

import pytest

from plyground import Board, InputError, game, new_game, plain_python
from plyground.search.limits import Limit
from plyground.search.mcts import MonteCarlo
from tests.toy_games import GO_ON, Gamble, Nim, RandomTree, Stall, expectimax, rank


@pytest.mark.parametrize("stones", [1, 5, 6, 7, 8])
def test_small_nim_is_proven(stones):
    result = MonteCarlo(nodes=100_000, seed=1).analyse(Board(Nim(stones)))
    assert (result.proven, result.exact) == ("win" if stones % 4 else "loss", True)
    assert stones % 4 in (0, result.best)
    assert result.nodes < 100_000


def test_a_seed_repeats_the_search_compiled_or_not():
    def search(seed):
        result = MonteCarlo(nodes=300, seed=seed).analyse(Board(Nim(30)), every_move=True)
        return result.nodes, result.moves

    with plain_python():
        plain = search(4)
    assert search(4) == plain != search(5)
    assert plain[0] == 300


@pytest.mark.parametrize("seed", range(1, 25))
def test_proofs_agree_with_minimax_on_trees_with_repeated_turns(seed):
    state = RandomTree(seed, height=4)
    with plain_python():
        result = MonteCarlo(nodes=50_000, seed=seed).analyse(Board(state), every_move=True)
    for move in result.moves:
        outcome, margin, _ = rank(state.result(move.move), state.player(), 9)
        assert move.proven == {1: "win", 0: None, -1: "loss"}[outcome]
        assert abs(move.score) <= abs(margin)
    assert (
        rank(state.result(result.best), state.player(), 9)[0] == rank(state, state.player(), 9)[0]
    )


def test_with_dice_it_nears_the_expected_utility():
    state = Gamble(throws=1)
    with plain_python():
        result = MonteCarlo(nodes=6000, seed=1).analyse(Board(state), every_move=True)
    for move in result.moves:
        assert move.score == pytest.approx(expectimax(state.result(move.move), 0), abs=0.15)


@game(players=1)
class Digits(NamedTuple):
    number: int = 0
    left: int = 3

    def player(self):
        return 0

    def actions(self):
        return range(4)

    def result(self, digit):
        return Digits(4 * self.number + digit, self.left - 1)

    def terminal(self):
        return self.left == 0

    def utility(self, player):
        return 1000 - 10 * abs(self.number - 38)


def test_one_player_gets_the_highest_score():
    with plain_python():
        assert MonteCarlo(nodes=3000, seed=1).analyse(Board(Digits())).line == (2, 1, 2)


def test_it_makes_progress_before_the_clock_draws_the_game():
    board = Board(Stall(distance=1, squares=100), [0] * 10)
    with plain_python():
        result = MonteCarlo(nodes=500, seed=1).analyse(board, every_move=True)
    assert [(move.move, move.proven, move.exact) for move in result.moves] == [
        (GO_ON, "win", True),
        (0, None, True),
    ]


def test_a_heuristic_takes_the_place_of_random_games():
    def likes_few(state, player):
        return (1000 - state.stones) * (1 if player == 0 else -1)

    with plain_python():
        player = MonteCarlo(nodes=3, evaluate=lambda state, who: likes_few(state, who) ** 3)
        assert player.analyse(Board(Nim(1000)), every_move=True).best == 3


def test_a_full_tree_only_stops_growing():
    result = MonteCarlo(nodes=5000, hash=0.02, seed=1, threads=2).analyse(Board(Nim(200)))
    assert 2500 <= result.nodes <= 5000


def test_a_stopped_search_still_gives_a_legal_move():
    stop = threading.Event()
    stop.set()
    assert MonteCarlo().analyse(Board(Nim()), stop=stop).best in (1, 2, 3)


def test_a_depth_is_refused():
    with pytest.raises(InputError, match="mcts has no depth"):
        MonteCarlo().analyse(Board(Nim()), Limit(depth=3))


@pytest.mark.extended
def test_it_beats_random_play_at_reversi(run):
    result = run("match", "reversi", "mcts,nodes=500", "random", "--games", 10, "--json")
    assert result.records[-1]["wins"] >= 9
    assert MonteCarlo(nodes=10)(new_game("reversi")) in ("d3", "c4", "f5", "e6")
