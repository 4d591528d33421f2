"""The engine on games with no evaluation."""

import itertools
import math
from pathlib import Path

import pytest

from plyground import Board, Engine, match, new_game, plain_python
from plyground.search import engine
from plyground.search.limits import Limit
from plyground.search.mcts import Simulator
from plyground.search.mcts.trees import MonteCarloTrees
from plyground.search.scores import final_score
from plyground.search.searcher import Iteration, RootMove
from tests.toy_games import GOOD, TRAP, Nim, Tug

EXAMPLES = Path(__file__).parents[2] / "examples"
NODES = 600


@pytest.fixture
def plain():
    with plain_python():
        yield


def facts(result):
    return result.moves, result.depth, result.nodes


@pytest.mark.usefixtures("plain")
class TestInPlainPython:
    def test_random_games_choose_where_alphabeta_sees_no_difference(self):
        result = Engine(nodes=NODES).analyse(Board(Tug()))
        assert (result.best, result.exact, result.proven) == (TRAP, False, None)
        assert 0 < result.score <= 1
        assert result.nodes <= NODES

    def test_without_playouts_it_is_alphabeta_alone(self):
        result = Engine(nodes=NODES, playouts="off").analyse(Board(Tug()))
        assert (result.best, result.score) == (0, 0)

    @pytest.mark.parametrize("limit", [Limit(depth=3), Limit(time=1000, depth=3)])
    def test_under_a_depth_the_score_is_minimaxs_and_random_games_break_the_tie(self, limit):
        result = Engine().analyse(Board(Tug(has_trap=True)), limit)
        assert (result.best, result.score, result.exact, result.depth) == (GOOD, 0, False, 3)

    def test_under_a_depth_equal_moves_are_listed_as_random_games_rank_them(self):
        moves = Engine(depth=3).analyse(Board(Tug()), every_move=True).moves
        assert {each.move for each in moves[:2]} == {GOOD, TRAP}
        assert {each.score for each in moves} == {0}

    @pytest.mark.parametrize("limit", [Limit(nodes=200), Limit(depth=2)])
    def test_a_search_repeats_whatever_came_before(self, limit):
        used, board = Engine(), Board(Tug(), [0])
        used.analyse(Board(Tug()), limit)
        assert facts(used.analyse(board, limit)) == facts(Engine().analyse(board, limit))

    def test_with_no_limit_it_samples_too(self, monkeypatch):
        monkeypatch.setattr("plyground.search.blind._FIRST_ROUND_SECONDS", 0.01)
        results = Engine(time=math.inf).analysis(Board(Tug()))
        assert next(each for each in results if each.nodes > NODES and each.score).best == TRAP

    def test_a_move_that_loses_is_never_chosen(self):
        board = Board(Tug(has_trap=True))
        assert {result.best for result in Engine(nodes=NODES).analysis(board)} == {0, GOOD}

    def test_a_favourite_that_is_shown_to_lose_gives_way_to_the_next(self, monkeypatch):
        ranking = [RootMove(TRAP, 900_000), RootMove(GOOD, 500_000), RootMove(0, 0), RootMove(3, 0)]
        monkeypatch.setattr(MonteCarloTrees, "ranked", lambda trees: ranking.copy())
        results = Engine(nodes=NODES).analysis(Board(Tug(has_trap=True)))
        *_, sampled, last = (best for best, _ in itertools.groupby(each.best for each in results))
        assert (sampled, last) == (TRAP, GOOD)

    def test_a_loss_in_an_unfinished_iteration_is_not_taken_for_the_result(self, monkeypatch):
        cut_short = [
            Iteration(1, [RootMove(0, 0)]),
            Iteration(1, [RootMove(3, final_score(-1, 2))]),
        ]
        monkeypatch.setattr(engine, "_deepen_and_solve", lambda job, root: iter(cut_short))
        result = Engine(nodes=NODES).analyse(Board(Tug()))
        assert (result.best, result.proven) == (TRAP, None)

    def test_every_move_gets_a_proof_or_an_estimate(self):
        result = Engine(nodes=NODES).analyse(Board(Tug(has_trap=True)), every_move=True)
        assert [(each.move, each.proven) for each in result.moves[::3]] == [
            (GOOD, None),
            (TRAP, "loss"),
        ]

    def test_a_game_within_reach_is_proven_with_no_random_game(self, monkeypatch):
        monkeypatch.delattr(Simulator, "__init__")
        result = Engine(time=100).analyse(Board(Nim(9)))
        assert (result.best, result.proven, result.plies) == (1, "win", 5)
        assert result.nodes < 1000

    @pytest.mark.parametrize("nodes", [1, 20, 100, 400])
    def test_what_it_calls_proven_is_true(self, nodes):
        for stones in range(2, 14):
            result = Engine(nodes=nodes).analyse(Board(Nim(stones)), every_move=True)
            for each in result.moves:
                assert each.proven in (None, "loss" if (stones - each.move) % 4 else "win")
            result = Engine(nodes=nodes).analyse(Board(Nim(stones)))
            assert result.proven in (None, "win" if stones % 4 else "loss")


@pytest.mark.extended
@pytest.mark.parametrize(("game", "nodes"), [("connect_four.py", 2000), ("hex.py", 500)])
def test_it_beats_mcts_with_as_many_nodes(game, nodes):
    players = (f"{name},nodes={nodes}" for name in ("engine", "mcts"))
    result = match(EXAMPLES / game, *players, games=40, random_plies=2, seed=1, workers=0)
    assert result.score > 0.6


@pytest.mark.extended
@pytest.mark.parametrize("limit", [Limit(nodes=20_000), Limit(depth=8)])
@pytest.mark.parametrize(
    ("scores", "pot", "best"), [((0, 0), 6, "roll"), ((0, 0), 40, "hold"), ((78, 80), 18, "roll")]
)
def test_at_pig_it_holds_a_large_pot_but_not_just_short_of_the_goal(limit, scores, pot, best):
    state = new_game(EXAMPLES / "pig.py").state._replace(scores=scores, pot=pot)
    assert Engine().analyse(Board(state), limit).best == best


@pytest.mark.extended
@pytest.mark.parametrize(("game", "moves"), [("connect_four.py", "4 4"), ("pig.py", "roll 5")])
def test_compiled_and_plain_searches_are_the_same(game, moves, caplog):
    board = new_game(EXAMPLES / game, moves=moves)
    compiled = facts(Engine(nodes=200).analyse(board))
    assert "plain Python" not in caplog.text
    with plain_python():
        assert facts(Engine(nodes=200).analyse(board)) == compiled
