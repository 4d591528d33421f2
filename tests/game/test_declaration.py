import logging
import re
import sys
from pathlib import Path

import pytest

from plyground import Declaration, InputError, RulesError, analyse, new_game, record_of
from plyground.game.contract import OPTIONAL_METHODS
from plyground.game.declaration import declaration_of
from tests.toy_games import Nim

DOCS = Path(__file__).parents[2] / "docs"
RULES = """
from typing import NamedTuple
from plyground import game

@game
class Heap(NamedTuple):
    stones: int = 21
    turn: int = 0

    def player(self): return self.turn
    def actions(self): return range(1, min(3, self.stones) + 1)
    def result(self, take): return Heap(self.stones - take, 1 - self.turn)
    def terminal(self): return self.stones == 0
    def utility(self, player): return -1 if player == self.turn else 1
"""
DECLARATION = """
from plyground import Declaration
from .rules import Heap

class HeapDeclaration(Declaration):
    rules = Heap
    variants = {"heap": Heap(), "heap:small": Heap(5)}

    def evaluator(self, state):
        from .weights import TABLE

        return TABLE
"""
WEIGHTS = """
from typing import NamedTuple
import numpy as np

class Table(NamedTuple):
    leads: np.ndarray

    def value(self, state, player, ply):
        return self.leads[state.stones % 4] * (1 if player == state.turn else -1)

TABLE = Table(np.array([-0.5, 0.5, 0.5, 0.5]))
"""


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "heap").mkdir()
    for name, text in {"__init__": DECLARATION, "rules": RULES, "weights": WEIGHTS}.items():
        (folder / f"{name}.py").write_text(text)
    return folder


def test_a_game_of_five_methods_has_every_default():
    assert type(declaration_of(Nim())) is Declaration


def test_a_misspelled_part_and_missing_rules_are_refused():
    with pytest.raises(RulesError, match="no part 'evaluater'; choose rules, variants"):
        type("Misspelled", (Declaration,), {"rules": Nim, "evaluater": None})
    with pytest.raises(RulesError, match="Bare needs `rules`"):
        type("Bare", (Declaration,), {})
    assert type(declaration_of(Nim())) is Declaration


@pytest.mark.parametrize(
    ("ending", "stones", "recorded"),
    [
        ("", 21, "heap"),
        ("/", 21, "heap"),
        ("/__init__.py", 21, "heap"),
        (":Heap", 21, "heap"),
        (":HEAP:small", 5, "heap:small"),
        (",stones=5", 5, "heap:small"),
        (":Heap,stones=9", 9, "Heap,stones=9"),
    ],
)
def test_a_folder_is_named_with_a_class_a_variant_or_parameters(folder, ending, stones, recorded):
    board = new_game(f"{folder}{ending}")
    assert (board.state.stones, record_of(board, f"{folder}{ending}").game) == (stones, recorded)


def test_a_wrong_variant_lists_the_right_ones(folder):
    with pytest.raises(InputError, match=r"say which game .*:Heap, .*:heap, .*:heap:small"):
        new_game(f"{folder}:huge")
    with pytest.raises(InputError, match="a variant takes no parameters"):
        new_game(f"{folder}:heap:small,stones=3")


def test_a_bare_name_is_never_a_folder(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    folder.rename("morris")
    assert type(new_game("morris").state).__name__ == "Morris"
    assert type(new_game("./morris").state).__name__ == "Heap"


def test_an_edit_of_any_file_of_a_folder_counts_at_once(folder):
    def lead():
        state = new_game(folder).state
        return declaration_of(state).evaluator(state).leads[1]

    assert lead() == 0.5
    (folder / "weights.py").write_text(WEIGHTS.replace("0.5", "0.7"))
    assert lead() == 0.7


def test_a_folder_that_fails_to_load_leaves_no_module_behind(folder):
    (folder / "__init__.py").write_text(f"{DECLARATION}\n1 / 0\n")
    before = {name for name in sys.modules if name.startswith("user_file")}
    with pytest.raises(ZeroDivisionError):
        new_game(folder)
    assert {name for name in sys.modules if name.startswith("user_file")} == before


@pytest.mark.parametrize("asks", [False, True])
def test_arrays_compile_only_for_a_game_that_asks_for_numba(folder, asks, caplog):
    (folder / "__init__.py").write_text(f"__numba__ = {asks}\n{DECLARATION}")
    with caplog.at_level(logging.WARNING):
        result = analyse(new_game(folder), depth=2)
    assert (result.best, result.score) == (1, 0.5)
    assert ("runs as plain Python" in caplog.text) != asks


def test_the_manual_lists_every_part_and_every_optional_method():
    parts = {name for name in vars(Declaration) if not name.startswith("_")}
    assert parts <= set(re.findall(r"`(\w+)", (DOCS / "declaring.md").read_text()))
    named = re.findall(r"`(\w+)\(", (DOCS / "writing-a-game.md").read_text())
    assert set(OPTIONAL_METHODS) <= set(named)
