"""Whole games whose compiled rules once differed from Python, or could not be stopped."""

import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from plyground import Board, Engine, analyse, game, new_game, perft, plain_python, solve
from plyground.checking.rules import check_rules
from plyground.native.subset.library import COUNTERPARTS, METHODS
from tests.native.subset import direct

RULES = Path(__file__).parents[1] / "rules"
MANUAL = Path(__file__).parents[3] / "docs" / "compiling.md"
ENDING = "0 1 3 4 5 1 1 4 2 3 5 5 2 6 3 5 6 4 1 5 2 3 0 0 4 6 4 0 5 6 4 2"


def test_a_key_that_outgrows_a_word_is_left_to_python():
    assert solve(new_game(RULES / "c4_key.py", moves=ENDING)).value == -1


def test_a_records_own_getitem_counts():
    assert solve(new_game(RULES / "dice.py")).value == pytest.approx(90)


def test_a_cached_function_keeps_its_cache():
    assert analyse(new_game(RULES / "fibnim.py"), time=1).best == 8


@pytest.mark.parametrize(
    ("file", "moves", "depth", "leaves"),
    [
        ("pente.py", "0 1 6 2", 6, 101_478),
        pytest.param("uttt.py", "", 6, 4_020_960, marks=pytest.mark.extended),
        pytest.param("checkers.py", "", 7, 179_740, marks=pytest.mark.extended),
    ],
)
def test_first_drafts_compile_and_count_right(file, moves, depth, leaves, caplog):
    assert perft(new_game(RULES / file, moves=moves), depth).leaves == leaves
    assert "plain Python" not in caplog.text


def test_runaway_recursion_is_an_error_at_its_line(spawn):
    done = spawn("perft", RULES / "flood.py", 6, "--moves", "0 1 2 3")
    line = int(re.search(r"flood.py line (\d+): RecursionError", done.err)[1])
    assert done.status == 2
    assert "chain(bits, (at + 1)" in (RULES / "flood.py").read_text().splitlines()[line - 1]


STUCK = """
from typing import NamedTuple
from plyground import game

def runaway(number):
    return sorted([number], key=runaway)[0]

@game
class Stuck(NamedTuple):
    sixes: int = 0
    plies: int = 0

    def player(self):
        return self.plies % 2

    def actions(self):
        return range(7)

    def result(self, action):
        return Stuck(self.sixes + (action == 6), self.plies + 1)

    def terminal(self):
        number = 1
        while self.sixes == self.plies == 5:
            number = NEXT
        return self.plies == 9 or number == 0

    def utility(self, player):
        return 0
"""
WAYS = [[], ["--no-compile"]]


def stuck(folder, step="number * 3 % 7"):
    (path := folder / "stuck.py").write_text(STUCK.replace("NEXT", step))
    return path


@pytest.mark.parametrize("way", WAYS)
def test_an_endless_loop_yields_to_the_clock(way, tmp_path, spawn):
    player = ("--player", "minimax,time=1", "--moves", "6 6 6")
    done = spawn("analyse", stuck(tmp_path), *player, "--json", *way)
    assert (done.status, done.records[-1]["depth"]) == (0, 1)


def test_an_endless_loop_deep_in_compiled_code_yields_to_the_clock(tmp_path, spawn):
    done = spawn("analyse", stuck(tmp_path), "--player", "minimax,time=1", "--json")
    assert (done.status, done.records[-1]["depth"], "plain Python" in done.err) == (0, 4, False)


@pytest.mark.extended
@pytest.mark.parametrize("way", WAYS)
def test_an_endless_loop_yields_to_ctrl_c(way, tmp_path):
    command = [sys.executable, "-m", "plyground", "analyse", stuck(tmp_path), "--json", *way]
    command += ["--player", "minimax,time=100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while '"depth": 4' not in process.stdout.readline():
            assert process.poll() is None
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 128 + signal.SIGINT


def test_recursion_through_a_builtin_does_not_overflow_the_stack(tmp_path, spawn):
    done = spawn("perft", stuck(tmp_path, "runaway(number)"), 6, "--no-compile")
    assert (done.status, "stuck.py line 6: RecursionError" in done.err) == (2, True)


@game
class Wide(NamedTuple):
    """It has more actions than fit on the stack, and lists that outgrow the first chunk."""

    total: int = 0
    plies: int = 0

    def player(self):
        return self.plies % 2

    def actions(self):
        pairs = [(a, b) for a in range(70) for b in range(70)]
        return [pair for pair in pairs if (pair[0] + pair[1] + self.total) % 7 == 0]

    def result(self, pair):
        return Wide(self.total + pair[0] * pair[1], self.plies + 1)

    def terminal(self):
        return self.plies == 2

    def utility(self, player):
        return 0


def test_many_actions_go_to_the_heap(caplog):
    leaves = sum(len(Wide().result(pair).actions()) for pair in Wide().actions())
    assert perft(Board(Wide()), 2).leaves == leaves
    assert "plain Python" not in caplog.text


def mobility(state, player):
    moves = len([action for action in state.actions() if not state.result(action).terminal()])
    return moves if player == state.player() else -moves


@pytest.mark.extended
def test_a_heuristic_calls_the_methods_of_a_shipped_game(caplog):
    board = new_game("reversi", moves="f5d6")
    searcher = Engine(depth=3, evaluate=mobility)
    machine = searcher.analyse(board)
    with plain_python():
        plain = searcher.analyse(board)
    assert (machine.best, machine.score, machine.nodes) == (plain.best, plain.score, plain.nodes)
    assert "plain Python" not in caplog.text


MANY_OBSTACLES = """
from typing import NamedTuple
from plyground import game

def free(cells):
    print(end="")
    return [at for at in {0, 1, 2} - {len(cells)} if not cells[at]]

@game
class Rough(NamedTuple):
    cells: tuple = (0, 0, 0)
    name: str = "rough"
    last: object = None

    def player(self):
        return sum(self.cells) % 2

    def actions(self):
        return free(self.cells)

    def result(self, at):
        cells = list(self.cells)
        try:
            cells[at] = 1
        except IndexError:
            pass
        return Rough(tuple(cells), self.name, self.last)

    def terminal(self):
        return all(self.cells) is True

    def utility(self, player):
        return 0
"""


def test_check_lists_every_obstacle_once():
    report = check_rules(Board(direct.load(MANY_OBSTACLES).Rough()), games=2)
    advice = ["type str", "None", "`is` compiles only", "`print`", "sorted(", "`try`"]
    assert len(report.obstacles) == len(advice)
    assert all(part in obstacle for part, obstacle in zip(advice, report.obstacles, strict=True))


def test_check_times_each_method_and_names_the_busiest_helper():
    with plain_python():
        report = check_rules(new_game(RULES / "checkers.py"), games=1)
    assert {timing.method for timing in report.timings} >= {"actions", "result", "resets_clock"}
    assert report.timings[0].helper.name in ("paths", "jumps")
    slowest = check_rules(Board(Wide()), games=2).timings[0]
    assert slowest.method == "actions"


def test_the_manual_lists_exactly_the_functions_that_compile():
    text = MANUAL.read_text("utf-8")
    table = text[text.index("| Built-ins") : text.index("`map` takes")]
    listed = {
        name
        for row in table.splitlines()
        for name in re.findall(r"`(\w+)`", row.partition(" | ")[2])
    }
    assert listed == {function.__name__ for function in COUNTERPARTS}
    assert all(f"`{name}`" in text for _, name in METHODS)


OTHERS_CODE = """
import collections, numba

class Pair(collections.namedtuple("Pair", "a b")):
    def total(self):
        return self.a + self.b

def behaviour():
    same = numba.njit(lambda a, b: a is b)
    added = numba.njit(lambda a, b: a + b)
    added(1, 2)
    try:
        method = numba.njit(lambda pair: pair.total())(Pair(1, 2))
    except numba.TypingError:
        method = None
    return same(1, True), "add nsw" in added.inspect_llvm(added.signatures[0]), method

before = behaviour()
from plyground.native.bits import popcount
from plyground.native.arguments import shape_of
from plyground.native.compiler import compile_function
compile_function(popcount, shape_of((1,)))
assert behaviour() == before == (False, True, None), (behaviour(), before)
"""


def test_nobody_elses_numba_code_changes():
    subprocess.run([sys.executable, "-c", OTHERS_CODE], check=True)
