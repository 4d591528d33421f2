"""Selective search may guess, but never passes a guess off as a proof."""

import statistics

from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import Board, Engine, Limit, Solver, game
from tests.search.test_agreement import random_board, seeds, value
from tests.toy_games import SolvableTree


@game
class RashTree(SolvableTree):
    """It trusts estimates that are mere noise, so most of its cuts are wrong."""

    def result(self, action):
        return RashTree(
            self.seed, self.draw(20 + action) % self.spread, self.height - 1, self.spread
        )

    def search_error(self, depth, shallow):
        return 0.5


SOLVERS = [Solver(threads=1), Solver(threads=2), Solver(threads=1, hash=0.01)]
ENGINE = Engine()


@given(seed=seeds, height=st.integers(17, 28), solver=st.sampled_from(SOLVERS))
@settings(max_examples=60)
def test_rough_passes_leave_the_solution_exact(seed, height, solver):
    state, known = RashTree(seed, 0, height, 40), {}
    solution = solver.solve(Board(state))
    assert solution.value == value(state, state.player(), known)
    assert solution.value == value(state.result(solution.best), state.player(), known)


@given(seed=seeds, height=st.integers(8, 28), every_move=st.booleans())
@settings(max_examples=60)
def test_whatever_is_called_exact_or_proven_is_so(seed, height, every_move):
    state, known = RashTree(seed, 0, height, 40), {}
    for result in ENGINE.analysis(Board(state), Limit(nodes=10**7), every_move=every_move):
        for each in result.moves:
            true = value(state.result(each.move), state.player(), known)
            assert not each.exact or each.score == true
            assert each.proven != "win" or true > 0
            assert each.proven != "loss" or true < 0
    assert result.exact
    assert result.score == value(state, state.player(), known)


def test_reversi_needs_far_fewer_nodes_for_nearly_the_same_scores():
    boards = [random_board(seed, 16 + seed) for seed in range(8)]
    quick, full = (
        [Engine(depth=9, selective=setting).analyse(board) for board in boards]
        for setting in ("on", "off")
    )
    assert sum(each.nodes for each in quick) < sum(each.nodes for each in full) / 2
    assert statistics.median(abs(a.score - b.score) for a, b in zip(quick, full, strict=True)) < 2
