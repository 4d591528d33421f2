"""What is called solved, proven or exact is so under the rules that `Board` enforces."""

import contextlib
import itertools
import random
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from plyground import (
    CHANCE,
    Board,
    Engine,
    InputError,
    RulesError,
    analyse,
    game,
    new_game,
    plain_python,
    player,
    solve,
)
from plyground.game import traits
from plyground.search import solver
from plyground.search.evaluator import OwnEstimate
from plyground.search.graph.solving import solve_graph
from plyground.search.limits import UNLIMITED, Budget
from plyground.search.searcher import SearchJob
from plyground.search.solver import Solver, SolverStoppedError
from plyground.search.threads import SearchThreads
from plyground.tree import trace_search
from tests import mazes
from tests.mazes import after, played_out, sign_of

RULES = Path(__file__).with_name("rules")
PIG = Path(__file__).parents[2] / "examples" / "pig.py"
WITH_HISTORY = [
    mazes.Twice,
    mazes.Clocked,
    mazes.Chesslike,
    mazes.Solitaire,
    mazes.ClockedDice,
    mazes.RepeatedDice,
    mazes.Keyed,
    mazes.Folded,
]
SOLVER = Solver(threads=1, hash=1)


def ways(every, compiled, few, many):
    """Each kind of game on a few boards as plain Python, and some on many, compiled."""
    plain = [pytest.param(rules, few, plain_python, id=rules.__name__) for rules in every]
    slow = {"marks": pytest.mark.extended}
    fast = [
        pytest.param(rules, many, contextlib.nullcontext, id=f"{rules.__name__} compiled", **slow)
        for rules in compiled
    ]
    return pytest.mark.parametrize(("rules", "count", "way"), plain + fast)


def boards(rules, count, plies=5):
    """Unfinished games, most with a history."""
    for seed in range(count):
        dice = random.Random(seed)
        fields = (
            seed,
            dice.randint(6, 12 if traits(rules).quiet_plies else 8),
            dice.randint(0, 2),
            0,
            3,
        )
        start = mazes.Keyed(mazes.Maze(*fields)) if rules is mazes.Keyed else rules(*fields)
        yield mazes.wander(Board(start), dice, dice.randrange(plies))


def by_graph(board):
    pool = SearchThreads()
    return solve_graph(SearchJob(board, OwnEstimate(), Budget(lambda: UNLIMITED), pool), 1)


def by_solver(board):
    solution = SOLVER.solve(board)
    return solution.best, solution.value, solution.plies


@ways(WITH_HISTORY, [mazes.Chesslike, mazes.RepeatedDice, mazes.Keyed], 20, 200)
def test_the_solution_is_that_of_playing_every_line_out(rules, count, way):
    for board in boards(rules, count):
        known = {}
        utility, plies = played_out(board, known)
        with way():
            answers = by_graph(board), by_solver(board)
        for best, value, distance in answers:
            assert value == pytest.approx(sign_of(board) * utility, abs=1e-8)
            if board.turn != CHANCE:
                assert after(board, best, known)[0] == pytest.approx(utility, abs=1e-8)
            if distance is not None:
                assert distance == plies == after(board, best, known)[1]


@ways(WITH_HISTORY, [mazes.Chesslike], 5, 200)
def test_what_a_search_calls_proven_or_exact_is_true(rules, count, way):
    # The last keeps its table from move to move, while the history grows.
    searchers = [player("alphabeta,depth=5"), player("mcts,nodes=60,seed=1"), Engine(depth=8)]
    searchers.append(Engine(depth=8, time=3600, threads=1))
    claims = 0
    for seed, board in enumerate(boards(rules, count, plies=3)):
        known, dice = {}, random.Random(seed)
        for every_move in (False, True, False):
            for searcher in searchers if board.turn != CHANCE else ():
                with way():
                    result = searcher.analyse(board, every_move=every_move)
                claims += mazes.check_claims(board, result, known, every_move)
            mazes.wander(board, dice, 2)
    assert claims > count


@ways([mazes.Unruled], [mazes.Unruled], 40, 300)
def test_endless_play_is_worth_what_a_repetition_is(rules, count, way):
    for board in boards(rules, count):
        utility, plies = played_out(Board(mazes.Twice(*board.state)))
        with way():
            _, value, distance = by_graph(board)
        assert (value, distance or 0) == (sign_of(board) * utility, plies)


@pytest.mark.parametrize("repetitions", [0, 3])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        # The loser outlasts the clock by a line that would lose by more.
        ("A0:B,X B1:+1,C C1:D D1:+2 X1:D,-1", 0),
        # The same, where B has first been seen with time to spare.
        ("A1:B,Y Y1:B B1:+1,C C1:+2", 0),
        # S is first reached with no time left, and then by a longer way with resets.
        ("A0:P,!Q P0:R R0:S Q0:!T T0:!U U0:!S S0:V V0:+1", 1),
        # The game ends on the very ply on which the clock runs out.
        ("A0:B B1:C C0:+1", 1),
    ],
)
def test_games_in_which_the_clock_just_matters(text, value, repetitions):
    board = mazes.sketch(text, quiet_plies=3, repetitions=repetitions)
    assert played_out(board)[0] == value
    with plain_python():
        assert by_graph(board).value == by_solver(board)[1] == sign_of(board) * value
        for analysis in Engine(depth=8).analysis(board):
            mazes.check_claims(board, analysis, {}, every_move=False)


@game(repetitions=2)
class Loop(NamedTuple):
    """Five places in a ring. Only place 0 has a way out, which wins."""

    place: int

    def player(self):
        return 0

    def actions(self):
        return range(2 if self.place == 0 else 1)

    def result(self, action):
        return Loop(-1 if action else (self.place + 1) % 5)

    def terminal(self):
        return self.place < 0

    def utility(self, player):
        return -1 if player else 1


class LoopTable(NamedTuple):
    def value(self, state, player, ply):
        return 0

    def known_result(self, state):
        return True, 1, 1 + -state.place % 5


@pytest.mark.extended
def test_a_win_that_the_engine_remembers_does_not_hold_after_another_history():
    engine = Engine(depth=8, time=3600)
    boards = Board(Loop(1)), Board(Loop(5), [0]), Board(Loop(0), [0])
    assert [engine.analyse(board).proven for board in boards] == ["win", "win", None]


def test_a_tables_win_that_has_to_repeat_a_position_is_cursed():
    solver, engine = Solver(evaluate=LoopTable()), Engine(depth=1, evaluate=LoopTable())
    fresh, spoiled = Board(Loop(1)), Board(Loop(0), [0])
    with plain_python():
        assert [solver.solve(board).value for board in (fresh, spoiled)] == [1, 0]
        assert solver.solve(spoiled).cursed == engine.analyse(spoiled).cursed == "win"
        assert (engine.analyse(fresh).proven, engine.analyse(spoiled).proven) == ("win", None)


def reachable(start):
    states = [start]
    for state in states:
        if not state.terminal():
            states += {state.result(action) for action in state.actions()} - {*states}
    return states


def expectations(states, choices):
    """Each state's expected utility under fixed choices, by squaring the matrix of the chain."""
    chain = np.zeros((len(states), len(states)))
    for row, state in zip(chain, states, strict=True):
        if state.terminal():
            row[states.index(state)] = 1
            continue
        for action in state.actions() if state.player() == CHANCE else [choices[state]]:
            weight = state.probability(action) if state.player() == CHANCE else 1
            row[states.index(state.result(action))] += weight
    for _ in range(20):
        chain /= chain.sum(axis=1, keepdims=True)
        chain = chain @ chain
    return chain @ [state.utility(0) if state.terminal() else 0 for state in states]


def strategies(states, side):
    own = [state for state in states if not state.terminal() and state.player() == side]
    every = itertools.product(*(state.actions() for state in own))
    return [dict(zip(own, actions, strict=True)) for actions in every]


@ways([mazes.Dice], [mazes.Dice], 40, 300)
def test_with_dice_and_loops_the_best_moves_get_the_value_against_any_strategy(rules, count, way):
    fractions = 0
    for seed in range(count):
        states = reachable(rules(seed, 9, 0, 0, 2 + seed % 3))
        with way():
            solutions = [SOLVER.solve(Board(state)) for state in states]
        pairs = list(zip(states, solutions, strict=True))
        values = np.array([sign_of(Board(state)) * solution.value for state, solution in pairs])
        best = {state: solution.best for state, solution in pairs}
        for side, sign in enumerate((1, -1)):
            replies = [expectations(states, best | other) for other in strategies(states, side)]
            assert (sign * np.array(replies)).max(axis=0) == pytest.approx(sign * values, abs=1e-8)
        fractions += any(values % 1)
    assert fractions > count / 10


@pytest.mark.parametrize(
    ("file", "value"), [("shuffle.py", 0), ("quiet_nim.py", 0), ("cycle.py", 0), ("trap.py", 1)]
)
def test_small_games_as_plain_python(run, file, value):
    assert run("solve", RULES / file, "--json", "--no-compile").records[0]["value"] == value


def test_the_engine_compares_states_as_the_board_does(run):
    assert "(draw)" in run("analyse", RULES / "shuffle.py", "--depth", 8, "--no-compile").out


def test_a_drawn_search_tree_ends_at_a_repetition():
    trace = trace_search(new_game(str(RULES / "shuffle.py")), 8)
    assert [node.score for node in trace.root.walk()] == [0, 0, 0]


@pytest.mark.extended
def test_the_first_player_of_pig_wins_as_often_as_neller_and_presser_found(run):
    (record,) = run("solve", PIG, "--json").records
    assert (round(50 + 50 * record["value"], 2), record["best"]) == (53.06, "roll")


def test_a_game_is_not_over_where_chance_moves_next(run):
    out = run("solve", RULES / "cycle.py", "--moves", "0 0 0 0").out
    assert out == "value 0; the game is over, since the position has occurred 3 times\n"
    out = run("solve", RULES / "coin.py", "--no-compile").out
    assert out.startswith("value +0.8 for Player 1, chance moves next")


@game(quiet_plies=30)
class Doubling(NamedTuple):
    """Its number outgrows a word only far from the start, where no trial of the rules looks."""

    number: int = 1
    throwing: bool = True

    def player(self):
        return CHANCE

    def actions(self):
        return [0, 1]

    def probability(self, action):
        return 1 if action else 3

    def result(self, action):
        return Doubling(self.number * 8, action == 0)

    def terminal(self):
        return not self.throwing

    def utility(self, player):
        return -1 if player else 1


@pytest.mark.extended
def test_plain_python_takes_over_in_the_middle_of_a_graph(caplog):
    assert solve(Board(Doubling())).value == pytest.approx(1 - 0.75**30, abs=1e-8)
    assert "runs as plain Python" in caplog.text


@game
class Wander(NamedTuple):
    """A walk on a line with no end. Whoever is to move at `goal` has lost."""

    place: int = 0
    turn: int = 0
    goal: int = -(10**9)

    def player(self):
        return self.turn

    def actions(self):
        return [-1, 1]

    def result(self, step):
        return Wander(self.place + step, 1 - self.turn, self.goal)

    def terminal(self):
        return self.place == self.goal

    def utility(self, player):
        return -1 if player == self.turn else 1


def test_a_game_with_cycles_that_does_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr(solver, "_BRIEF_NODES", 100)
    monkeypatch.setattr(solver, "_LAST_NODES", 100)
    refusal = r"it has cycles, and over [\d,]+ positions, more than fit in 1 MB"
    with plain_python(), pytest.raises(InputError, match=refusal):
        solve(Board(Wander()), memory=1)


def test_where_paths_are_too_many_a_draw_without_repetition_stands(monkeypatch):
    @game(repetitions=3)
    class Either(Wander):
        def __eq__(self, other):
            return self.place == other.place

        def result(self, step):
            return Either((self.place + step) % 30, 1 - self.turn, self.goal)

    monkeypatch.setattr(solver, "_BRIEF_NODES", 0)
    monkeypatch.setattr(solver, "_LAST_NODES", 0)
    with plain_python():
        assert solve(Board(Either()), memory=0.1).value == 0
        with pytest.raises(InputError, match="makes each way to a position count apart"):
            solve(Board(Either()), memory=0.001)


def test_the_graph_yields_to_the_clock_and_to_a_stop(monkeypatch, run):
    monkeypatch.setattr(solver, "_BRIEF_NODES", 0)
    stop = threading.Event()
    threading.Timer(0.1, stop.set).start()
    with plain_python(), pytest.raises(SolverStoppedError):
        solve(Board(Wander()), stop=stop)
    done = run("solve", PIG, "--time", 0.1, "--no-compile")
    assert (done.status, "not found in 0.1 s" in done.err) == (2, True)


@game(repetitions=2)
class Ring(Wander):
    """Once round, and then out by way of the first place, which makes that a repetition."""

    def actions(self):
        return [1, -1] if self.place == 0 else [1]

    def result(self, step):
        return Ring((self.place + 1) % 1100 if step > 0 else -1, 0, -1)

    def utility(self, player):
        return -1 if player else 1


@pytest.mark.extended
def test_a_history_longer_than_a_search_remembers_still_counts():
    with plain_python():
        assert solve(Board(Ring(1, 0, -1))).value == 1
        assert solve(Board(Ring(0, 0, -1), [1] * 1090)).value == 0


class Opaque:
    pass


@game(repetitions=3)
@dataclass
class Boxed:
    make: object
    box: object = None

    def player(self):
        return 0

    def actions(self):
        return [0, 1]

    def result(self, action):
        return Boxed(self.make, self.make())

    def terminal(self):
        return False

    def utility(self, player):
        return 0


@game(repetitions=3)
class ByIdentity(Boxed):
    __eq__ = object.__eq__

    def result(self, action):
        return ByIdentity(self.make)


@pytest.mark.parametrize(
    "state",
    [Boxed(Opaque), Boxed(lambda: np.zeros(2)), Boxed(lambda: float("nan")), ByIdentity(int)],
)
@pytest.mark.parametrize("use", [lambda board: board.push(0), solve, analyse])
@pytest.mark.parametrize("way", [plain_python, contextlib.nullcontext])
def test_repetitions_of_states_that_cannot_be_compared_are_refused(state, use, way):
    with way(), pytest.raises(RulesError, match="`repetitions` needs states that `==` can compare"):
        use(Board(state))
