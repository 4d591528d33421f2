import math
import os
import signal
import threading
import time
from itertools import pairwise

import pytest

from plyground import (
    Board,
    Engine,
    InputError,
    Limit,
    SearchInterrupted,
    analyse,
    analysis,
    new_game,
    player,
    solve,
)
from plyground.search.solver import SolverStoppedError
from tests.search.test_agreement import random_board
from tests.toy_games import Nim

SEARCHERS = ["engine", "engine,threads=2", "classic", "minimax", "negamax"]


@pytest.mark.parametrize("stones", [1, 4, 21, 22, 400, 1001])
def test_nim_is_solved_with_its_distance(stones):
    solution, spare = solve(Board(Nim(stones))), stones % 4
    assert solution.value == (1 if spare else -1)
    assert solution.plies == stones // 4 * 2 + (spare > 0)
    assert not spare or solution.best == spare


def test_a_game_longer_than_a_search_can_go_is_solved_if_it_fits_in_memory():
    solution = solve(Board(Nim(10**5)), threads=1)
    assert (solution.value, solution.plies) == (-1, 10**5 // 2)
    with pytest.raises(InputError, match="2,046 plies"):
        solve(Board(Nim(10**6)), threads=1, memory=1)


def test_a_proven_result_outranks_any_estimate():
    def wild(state, player):
        return math.inf if state.stones == 2 else -math.inf

    win = analyse(Board(Nim(3)), depth=1, evaluate=wild)
    assert (win.best, win.score, win.exact, win.proven, win.plies) == (3, 1, True, "win", 1)


def test_a_heuristic_of_ones_own_decides():
    def prefer_19(state, player):
        return 0.25 if state.stones == 19 else 0

    result = analyse(Board(Nim()), depth=1, evaluate=prefer_19)
    assert (result.best, result.score, result.exact) == (2, 0.25, False)


def test_each_depth_is_streamed_with_a_legal_line():
    board = random_board(5, 20)
    results = list(analysis(board, depth=7))
    assert [result.depth for result in results] == [1, 2, 3, 4, 5, 6, 7]
    for result in results:
        assert result.line[0] == result.best
        board.copy().push_all(result.line)
    assert len(results[-1].line) == 7


@pytest.mark.parametrize("game", ["reversi", "morris", "gomoku"])
def test_an_iteration_that_is_cut_short_leaves_a_whole_line(game):
    board = new_game(game)
    for _ in range(3):
        board.push(board.legal_moves[len(board.legal_moves) // 2])
    results = [analyse(board, nodes=nodes) for nodes in range(40_000, 100_000, 10_000)]
    for result in results:
        board.copy().push_all(result.line)
        assert len(result.line) >= result.depth


@pytest.mark.parametrize("limit", [{"depth": 9}, {"nodes": 150_000}])
def test_one_thread_repeats_exactly_whatever_came_before(limit):
    board, engine = random_board(7, 18), Engine(**limit)
    first = engine.analyse(board)
    engine.analyse(board, Limit(depth=10))
    for again in engine.analyse(board), Engine(**limit).analyse(board):
        assert (again.line, again.score, again.nodes) == (first.line, first.score, first.nodes)


@pytest.mark.parametrize("name", SEARCHERS)
@pytest.mark.parametrize("nodes", [1, 300, 60_000])
def test_a_node_limit_is_kept_and_gives_a_legal_move(name, nodes):
    board = random_board(2, 12)
    result = analyse(board, player=name, nodes=nodes)
    assert result.best in board.legal_moves
    assert 0 < result.nodes <= nodes


def test_the_limit_can_change_between_moves_and_during_one():
    board, engine = new_game("reversi"), Engine(depth=2)
    assert engine.analyse(board).depth == 2
    engine.limit = Limit(time=math.inf)
    for result in engine.analysis(board):
        if result.depth == 3:
            engine.limit = Limit(depth=5)
    assert result.depth == 5


def test_the_default_is_to_think_for_a_second():
    assert analyse(random_board(1, 10)).seconds >= 1


def test_a_forced_move_takes_no_search():
    board = new_game("reversi", moves="d3c3b3b2f5a3a1c1")
    assert Engine(time=math.inf)(board) == "pass"


@pytest.mark.parametrize("name", SEARCHERS)
def test_another_thread_can_stop_it(name):
    board, stop = new_game("reversi"), threading.Event()
    threading.Timer(0.1, stop.set).start()
    assert analyse(board, player=name, depth=60, stop=stop).best in board.legal_moves

    searcher = player(f"{name},time=inf", board)
    results = searcher.analysis(board)
    next(results)
    threading.Timer(0.05, searcher.stop).start()
    assert list(results)[-1].best in board.legal_moves


def test_ctrl_c_stays_an_interrupt_and_carries_a_legal_move():
    board = new_game("reversi")
    analyse(board, depth=1)
    threads_before = set(threading.enumerate())
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt) as raised:
        analyse(board, time=math.inf)
    timer.join()
    assert isinstance(raised.value, SearchInterrupted)
    assert raised.value.analysis.best in board.legal_moves
    # A thread waits a moment for another task, and then ends.
    deadline = time.monotonic() + 30
    while set(threading.enumerate()) - threads_before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert set(threading.enumerate()) <= threads_before


def test_a_stopped_solver_gives_no_value():
    stop = threading.Event()
    threading.Timer(0.1, stop.set).start()
    with pytest.raises(SolverStoppedError):
        solve(new_game("reversi"), stop=stop)


def test_one_engine_serves_two_searches_at_once():
    engine, boards = Engine(depth=6), [random_board(seed, 15) for seed in (1, 2)]
    together = list(zip(*map(engine.analysis, boards), strict=True))[-1]
    assert [r.nodes for r in together] == [engine.analyse(board).nodes for board in boards]


def test_the_engine_goes_over_to_the_solver():
    board = random_board(4, 43)
    result = analyse(board, time=600, every_move=True)
    for each in result.moves:
        board.push(each.move)
        assert (each.exact, each.score) == (True, -solve(board).value)
        board.pop()


@pytest.mark.parametrize(
    "limit",
    [
        {"time": -1},
        {"time": 0},
        {"time": math.nan},
        {"time": "soon"},
        {"depth": 0},
        {"depth": 2.5},
        {"depth": True},
        {"depth": 10**9},
        {"nodes": -5},
        {"threads": 0},
    ],
)
def test_bad_limits_are_named(limit):
    with pytest.raises(InputError, match=f"{next(iter(limit))} must be"):
        analyse(new_game("reversi"), **limit)


def test_a_finished_game_has_a_value_and_no_move():
    board = Board(Nim(0))
    assert (solve(board).value, solve(board).best) == (-1, None)
    with pytest.raises(InputError, match="over"):
        analyse(board)


@pytest.mark.parametrize(
    "moves",
    [
        "f5f6e6f4e3d3f3d2g4g5g3g6",
        "f5f6c4g5h5f4g4h3f7e6f3e3",
        "f5d6c3f4f6d3f3g4g3e6e3g6",
        "f5d6c3g5e6f4f6f3e3c4h5d3",
    ],
)
def test_an_unfinished_iteration_never_plays_worse_than_the_last_move(moves):
    # The table widens after 20,000 nodes, and forgets which action to try first.
    board, engine = new_game("reversi", moves=moves), Engine(selective="off")
    results = engine.analysis(board, Limit(depth=12))
    last, following = next(pair for pair in pairwise(results) if pair[0].nodes > 20_000)
    every = engine.analyse(board, Limit(depth=following.depth), every_move=True).moves
    scores = {each.move: each.score for each in every}
    for nodes in range(last.nodes, following.nodes, (following.nodes - last.nodes) // 12):
        assert scores[engine.analyse(board, Limit(nodes=nodes)).best] >= scores[last.best]


def test_a_time_too_large_for_a_float_is_refused():
    with pytest.raises(InputError, match="time must be"):
        Limit(time=10**400)
