"""The engine on games with no evaluation. Its clock counts nodes here, so that nothing varies."""

import itertools
import random
from typing import NamedTuple

import pytest

from plyground import Board, Engine, game, plain_python
from plyground.search.limits import Budget
from plyground.search.mcts import MonteCarloTrees
from plyground.search.searcher import RootMove
from plyground.search.threads import SearchThreads
from tests.toy_games import Nim

NODES_A_SECOND = 4000
GOOD, TRAP = 1, 2


@game
class Tug(NamedTuple):
    """The first move gives player 0 a lead that shows only after 40 plies of small gains."""

    has_trap: bool = False
    lead: int = 0
    ply: int = 0
    first: int = 0

    def player(self):
        return self.ply % 2

    def actions(self):
        return range(4 if self.ply == 0 else 3)

    def result(self, action):
        if self.ply == 0:
            return Tug(self.has_trap, {GOOD: 4, TRAP: 9}.get(action, -9), 1, action)
        gain = -action if self.player() else action
        return Tug(self.has_trap, self.lead + gain, self.ply + 1, self.first)

    def is_trapped(self):
        """Random play mostly misses the one reply that springs it."""
        return self.has_trap and (self.first, self.ply) == (TRAP, 2) and self.lead == 9

    def terminal(self):
        return self.ply == 41 or self.is_trapped()

    def utility(self, player):
        return 1 if (self.lead > 0 and not self.is_trapped()) == (player == 0) else -1


@pytest.fixture(autouse=True)
def clock_of_nodes(monkeypatch):
    run, spent = SearchThreads.run, {}

    def run_by_nodes(pool, task, budget, threads=1):
        nodes = pool.nodes + round(budget.seconds_left * NODES_A_SECOND)
        spent["pool"], spent["is_running"] = pool, True
        monkeypatch.setattr(Budget, "max_nodes", nodes)
        try:
            return run(pool, task, budget, threads)
        finally:
            spent["is_running"] = False

    def elapsed(budget):
        is_known = spent and not spent["is_running"]
        return spent["pool"].nodes / NODES_A_SECOND if is_known else 0

    monkeypatch.setattr(SearchThreads, "run", run_by_nodes)
    monkeypatch.setattr(Budget, "elapsed", property(elapsed))
    random.seed(0)
    with plain_python():
        yield


def test_random_games_choose_where_alphabeta_sees_no_difference():
    result = Engine(time=0.5).analyse(Board(Tug()))
    assert (result.best, result.exact, result.proven) == (TRAP, False, None)
    assert 0 < result.score <= 1


def test_a_depth_stays_a_depth():
    result = Engine(time=5, depth=6).analyse(Board(Tug()))
    assert (result.best, result.score, result.depth) == (0, 0, 6)


def test_a_move_that_loses_is_never_chosen():
    board = Board(Tug(has_trap=True))
    assert {result.best for result in Engine(time=0.5).analysis(board)} == {0, GOOD}


def test_a_favourite_that_is_shown_to_lose_gives_way_to_the_next(monkeypatch):
    ranking = [RootMove(TRAP, 900_000), RootMove(GOOD, 500_000), RootMove(0, 0), RootMove(3, 0)]
    monkeypatch.setattr(MonteCarloTrees, "ranked", lambda forest: ranking)
    *_, sampled, last = (
        best
        for best, _ in itertools.groupby(
            result.best for result in Engine(time=0.5).analysis(Board(Tug(has_trap=True)))
        )
    )
    assert (sampled, last) == (TRAP, GOOD)


def test_every_move_gets_a_proof_or_an_estimate():
    result = Engine(time=0.5).analyse(Board(Tug(has_trap=True)), every_move=True)
    assert [(each.move, each.proven) for each in result.moves[::3]] == [
        (GOOD, None),
        (TRAP, "loss"),
    ]


def test_a_game_within_reach_is_proven_and_the_search_ends():
    result = Engine(time=100).analyse(Board(Nim(9)))
    assert (result.best, result.proven, result.plies) == (1, "win", 5)
    assert result.nodes < 1000
