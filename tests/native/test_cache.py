import linecache
import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from plyground import folders
from plyground.native import NotCompilableError, cache, compiled, kernel

RULES = """
from typing import NamedTuple

CONSTANT = 1
TABLE = [[1], [2, 3]]
PRICES = {1: 4}

class Settings:
    SIZE = 5

def scaled(factor):
    return lambda number: number * factor

closure = scaled(6)

def helper(number, extra=7):
    return number + extra + other.OFFSET

class State(NamedTuple):
    number: int = 8
    BONUS = 9

    def value(self):
        parts = CONSTANT + TABLE[self.number % 2][0] + PRICES[1] + Settings.SIZE + self.BONUS
        return parts + closure(helper(self.number)) + State().number - 10

def value(state):
    return state.value()
"""
EDITS = [
    ("CONSTANT = 1", "CONSTANT = 2"),
    ("[[1],", "[[5],"),
    ("{1: 4}", "{1: 5}"),
    ("SIZE = 5", "SIZE = 6"),
    ("scaled(6)", "scaled(7)"),
    ("extra=7", "extra=8"),
    ("int = 8", "int = 9"),
    ("BONUS = 9", "BONUS = 1"),
    ("- 10", "+ 10"),
]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path / "cache"))


def load(text):
    rules = {"__name__": "rules", "other": ModuleType("other")}
    rules["other"].OFFSET = 3
    run_cell(text, rules)
    return rules


def run_cell(text, namespace):
    """As a notebook does, which keeps each cell's text."""
    name = f"<cell {hash(text)}>"
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    exec(compile(text, name, "exec"), namespace)


def answers(rules):
    state = rules["State"](2)
    return compiled(rules["value"], state)(state), rules["value"](state)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_takes_effect(edit):
    before, after = answers(load(RULES)), answers(load(RULES.replace(*edit)))
    assert before[0] == before[1] != after[1] == after[0]


def test_a_redefinition_in_a_running_process_takes_effect():
    rules = load(RULES)
    seen = [answers(rules)]
    for change in [
        "CONSTANT = 50",
        "TABLE[0][0] = 70",
        "other.OFFSET = 90",
        "def helper(number): return 1000",
        "State.value = lambda self: -1",
    ]:
        run_cell(change, rules)
        seen.append(answers(rules))
    assert all(machine == plain for machine, plain in seen)
    assert len(set(seen)) == len(seen)


def test_a_special_method_that_is_added_takes_effect():
    rules = load(RULES.replace("self.number))", "self[0]))"))
    answers(rules)
    run_cell("State.__getitem__ = lambda self, at: 0", rules)
    with pytest.raises(NotCompilableError, match="__getitem__"):
        answers(rules)


def test_an_upgrade_compiles_afresh(monkeypatch):
    answers(load(RULES))
    answers(load(RULES))
    assert len(list(cache.folder().iterdir())) == 1
    monkeypatch.setattr(kernel, "toolchain", lambda: "another version")
    answers(load(RULES))
    assert len(list(cache.folder().iterdir())) == 2


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:99] + bytes([b[99] ^ 1]) + b[100:]]
)
def test_a_damaged_file_is_replaced(damage):
    expected = answers(load(RULES))
    (path,) = cache.folder().iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cache.read(path.name) is None
    assert answers(load(RULES)) == expected
    assert cache.read(path.name)


def test_a_cache_that_cannot_be_written_costs_only_a_warning(tmp_path, caplog):
    (tmp_path / "cache").write_text("a file in the way stops even the superuser")
    machine, plain = answers(load(RULES))
    assert machine == plain
    assert "cannot be kept" in caplog.text


def test_the_oldest_files_go(monkeypatch):
    monkeypatch.setattr(cache, "MAX_FILES", 2)
    for age, key in enumerate("abc"):
        cache.write(key, b"code")
        os.utime(cache.folder() / key, (age, age))
    assert [cache.read(key) for key in "abc"] == [None, b"code", b"code"]


def test_the_cache_lies_in_the_users_home_and_not_in_the_install(tmp_path, monkeypatch):
    monkeypatch.delenv("PLYGROUND_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cache.folder().is_relative_to(folders.cache_folder())
    assert folders.cache_folder().is_relative_to(tmp_path)


SCRIPT = """
import sys
from plyground.native import compiled
from tests.native import idioms

position = idioms.Position((1, 1, 1, 0, 2, 0, 0, 0, 0))
print(compiled(idioms.generators, position, 0)(position, 5) == idioms.generators(position, 5))
print("numba" in sys.modules)
"""


def test_two_first_runs_at_once_leave_code_that_a_third_loads_without_numba():
    def start():
        root = Path(__file__).parents[2]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([sys.executable, "-c", SCRIPT], cwd=root, text=True, **pipes)

    for process in [start(), start()]:
        assert process.communicate()[0].split()[0] == "True"
    assert len(list(cache.folder().iterdir())) == 1
    assert start().communicate()[0].split() == ["True", "False"]
