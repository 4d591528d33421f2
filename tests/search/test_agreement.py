"""Every search gives the answer of a plain recursive oracle."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import Board, Engine, Limit, new_game, plain_python, player, solve
from plyground.search.solver import Solver
from tests.toy_games import Gamble, RandomTree, SolvableTree, expectimax, rank

TINY = 0.0001
SEARCHERS = {
    "engine": Engine(),
    "tiny table": Engine(hash=TINY),
    "two threads": Engine(threads=2),
    "minimax": player("minimax"),
    "alphabeta": player("alphabeta"),
    "negamax": player("negamax"),
}
SOLVERS = [Solver(threads=1), Solver(threads=2), Solver(threads=2, hash=TINY)]
seeds = st.integers(0, 10**6)
spreads = st.sampled_from([3, 20, 10**6])


def rank_of(result):
    if result.proven is None:
        return (0, result.score, 0)
    return (
        (1, result.score, -result.plies)
        if result.proven == "win"
        else (-1, result.score, result.plies)
    )


def random_board(seed, plies, name="reversi"):
    board, dice = new_game(name), random.Random(seed)
    while len(board.moves) < plies and board.legal_moves:
        board.push(dice.choice(board.legal_moves))
    if not board.legal_moves:
        board.pop()
    return board


@pytest.mark.parametrize("name", SEARCHERS)
@given(seed=seeds, spread=spreads, depth=st.integers(1, 7))
@settings(max_examples=60)
def test_score_and_move_on_random_trees(name, seed, spread, depth):
    state = RandomTree(seed, spread=spread)
    expected = rank(state, state.player(), depth)
    result = SEARCHERS[name].analyse(Board(state), Limit(depth=depth))
    assert rank_of(result) == expected
    assert rank(state.result(result.best), state.player(), depth - 1, 1) == expected
    if result.exact:
        assert result.score == rank(state, state.player(), state.height)[1]


@pytest.mark.parametrize("name", SEARCHERS)
@given(seed=seeds, spread=spreads, depth=st.integers(1, 6))
@settings(max_examples=25)
def test_score_of_every_move(name, seed, spread, depth):
    state = RandomTree(seed, spread=spread)
    result = SEARCHERS[name].analyse(Board(state), Limit(depth=depth), every_move=True)
    expected = {a: rank(state.result(a), state.player(), depth - 1, 1) for a in state.actions()}
    assert {each.move: rank_of(each) for each in result.moves} == expected
    assert [rank_of(each) for each in result.moves] == sorted(expected.values(), reverse=True)


def value(state, player, known):
    if state not in known:
        if state.terminal():
            known[state] = state.utility(player)
        else:
            values = [value(state.result(a), player, known) for a in state.actions()]
            known[state] = max(values) if state.player() == player else min(values)
    return known[state]


@pytest.mark.parametrize("rules", [RandomTree, SolvableTree])
@given(seed=seeds, height=st.integers(1, 16), solver=st.sampled_from(SOLVERS))
@settings(max_examples=60)
def test_solver_on_random_trees(rules, seed, height, solver):
    state, known = rules(seed, 0, height, 40), {}
    expected = value(state, state.player(), known)
    solution = solver.solve(Board(state))
    assert solution.value == expected
    assert value(state.result(solution.best), state.player(), known) == expected
    outcome = solver.solve(Board(state), margin=False)
    assert outcome.value == (expected > 0) - (expected < 0)
    achieved = value(state.result(outcome.best), state.player(), known)
    assert (achieved > 0) - (achieved < 0) == outcome.value


@given(seed=seeds)
@settings(max_examples=15)
def test_plain_python_searches_the_same_nodes(seed):
    board = Board(RandomTree(seed))
    for searcher in SEARCHERS["engine"], SEARCHERS["alphabeta"]:
        fast = searcher.analyse(board, Limit(depth=5))
        with plain_python():
            plain = searcher.analyse(board, Limit(depth=5))
        assert (plain.best, plain.score, plain.nodes) == (fast.best, fast.score, fast.nodes)


def test_plain_python_reversi_searches_the_same_nodes():
    middle, late = random_board(1, 20), random_board(2, 51)
    fast = Engine(depth=4).analyse(middle), solve(late, threads=1)
    with plain_python():
        plain = Engine(depth=4).analyse(middle), solve(late, threads=1)
    assert [(r.best, r.nodes) for r in plain] == [(r.best, r.nodes) for r in fast]


@given(seed=seeds, plies=st.integers(0, 48), depth=st.integers(1, 5))
@settings(max_examples=40)
def test_reversi_at_a_depth(seed, plies, depth):
    board = random_board(seed, plies)
    results = [searcher.analyse(board, Limit(depth=depth)) for searcher in SEARCHERS.values()]
    assert len({(result.score, result.proven) for result in results}) == 1


@pytest.mark.parametrize("seed", range(4))
def test_two_threads_on_a_reversi_tree_large_enough_to_share(seed):
    board = random_board(seed, 14 + seed)
    expected = SEARCHERS["alphabeta"].analyse(board, Limit(depth=8)).score
    for table in (64, TINY):
        engine = Engine(depth=8, threads=2, hash=table, selective="off")
        assert engine.analyse(board).score == expected


@given(seed=seeds, empties=st.integers(1, 14), solver=st.sampled_from(SOLVERS))
@settings(max_examples=40)
def test_reversi_endgames(seed, empties, solver):
    board = random_board(seed, 60 - empties)
    if board.state.moves_left() > 14:
        return
    scores = SEARCHERS["alphabeta"].analyse(board, Limit(depth=40), every_move=True).moves
    solution, played = solver.solve(board), Engine(nodes=10**9).analyse(board)
    best_moves = {each.move for each in scores if each.score == scores[0].score}
    assert solution.value == played.score == scores[0].score
    assert played.exact
    assert {solution.best, played.best} <= best_moves
    board.push_all(played.line)
    sign = 1 if len(played.line) % 2 == 0 else -1
    assert solver.solve(board).value == sign * played.score


@pytest.mark.parametrize("state", [Gamble(), Gamble(9, 4, 1), Gamble(2, 2, 1, True)])
def test_chance_is_averaged(state):
    viewer = 0 if state.throwing else state.holder
    assert solve(Board(state)).value == pytest.approx(expectimax(state, viewer), abs=1e-5)
