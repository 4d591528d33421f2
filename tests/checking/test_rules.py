import re

import pytest

RULES = """\
import random
from typing import NamedTuple
from plyground import game

@game
class Nim(NamedTuple):
    stones: int = 9
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def result(self, take):
        return Nim(self.stones - take, 1 - self.turn)

    def terminal(self):
        return self.stones == 0

    def utility(self, player):
        return -1 if player == self.turn else 1
"""
END = "else 1\n"


@pytest.fixture
def check(run, tmp_path):
    def check(old, new, *options):
        assert old in RULES
        (path := tmp_path / "rules.py").write_text(text := RULES.replace(old, new))
        result = run("check", path, "--games", 20, *options)
        line = re.search(r"rules.py line (\d+)", result.out + result.err)
        return result, line and text.splitlines()[int(line[1]) - 1].strip()

    return check


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("take <= self", "take < self", "def actions", "yield an action that passes"),
        ("return -1 if", "return 0 if", "def utility", "not zero-sum"),
        (END, "else None\n", "def utility", "return 0 for a draw"),
        ("1 - self.turn", "1 + self.turn", "def player", "0 for the first player"),
        ("[take for", "[[take, 0] for", "def actions", "write a tuple"),
        ("(1, 2, 3)", "(1, 1)", "def actions", "twice"),
        ("return Nim(", "Nim(", "def result", "must return a new Nim"),
        ("1 - self.turn", "random.randrange(2)", "def result", "CHANCE"),
        ("- take,", "- take + 0 // (self.stones - 4),", "return Nim(", "ZeroDivisionError"),
        ("self.stones - take", "self.stones", "def terminal", "repetitions=3"),
        (END, END + "    def moves_left(self): return 2\n", "def moves_left", "lasts longer"),
        (END, END + "    def action_name(self, a): return 'x'\n", "def action_name", "of its own"),
        (END, END + "    def evaluate(self, p): pass\n", "def evaluate", "not a number"),
        (END, END + "    def evaluate(self, p): return self.stones\n", "def evaluate", "negate it"),
        (END, END + "    def __str__(self): pass\n", "def __str__", "not print it"),
        ("return self.stones == 0", "return self.player", "def terminal", "write `()`"),
        ("turn: int = 0", "turn = 0", "return Nim(", "needs a type"),
        ("return Nim(", "self.turn = 1; return Nim(", "self.turn = 1", "build a new one"),
    ],
)
def test_a_broken_promise_is_shown_at_its_line(check, old, new, line, advice):
    result, blamed = check(old, new, "--no-compile", "--games", 3 if "term" in line else 20)
    assert result.status == 1
    assert blamed.startswith(line)
    assert advice in result.out


def test_the_moves_shown_reach_the_fault(check):
    result, _ = check("take <= self", "take < self", "--no-compile", "--json")
    (finding,) = result.records[0]["findings"]
    assert sum(map(int, finding["moves"])) == 8


def test_an_overflow_is_a_disagreement(check):
    result, blamed = check("- take,", "- take * 2**62 * 4 // 2**62 // 4,")
    assert result.status == 1
    assert "compiled and plain Python disagree" in result.out
    assert blamed.startswith("return Nim(")


def test_a_state_changed_in_place_is_found(check):
    result, _ = check(
        "    turn: int = 0\n\n",
        "    turn: int = 0\n    log: list = []\n\n",
    )
    assert (result.status, "use a tuple" in result.out) == (0, True)
    old = RULES[RULES.index("    turn: int") : RULES.index("        return Nim(")]
    new = old.replace("0\n", "0\n    log: list = []\n", 1) + "        self.log.append(take)\n"
    result, blamed = check(old, new)
    assert (result.status, blamed) == (1, "def result(self, take):")


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        (": int = ", " = ", "give each a type"),
        ("turn: int", "player: int", "rename the field"),
        ("    def terminal", "    @property\n    def terminal", "with no `@property`"),
        ("@game", "raise SystemExit\n@game", "__main__"),
    ],
)
def test_a_class_that_is_no_game_is_refused_with_what_to_write(check, old, new, advice):
    result, _ = check(old, new)
    assert (result.status, advice in result.err) == (2, True)


def test_a_syntax_error_names_its_line(check):
    result, blamed = check("def player(self):", "def player(self)")
    assert (result.status, result.err.count("\n"), blamed) == (2, 1, "def player(self)")


def test_it_says_when_no_game_has_reached_its_end(check):
    result, _ = check("stones: int = 9", "stones: int = 900", "--no-compile", "--time", 1e-9)
    assert (result.status, "`utility` is untested" in result.out) == (0, True)
    assert "No promise is broken" not in result.out
