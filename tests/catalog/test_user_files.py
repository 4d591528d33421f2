import os
import py_compile

import pytest

from plyground import new_game, perft

RULES = """
from typing import NamedTuple
from plyground import game
from take_limits import MOST

@game
class Nim(NamedTuple):
    stones: int = 21
    def player(self): return 0
    def actions(self): return range(1, MOST + 1)
    def result(self, take): return Nim(self.stones - take)
    def terminal(self): return self.stones <= 0
    def utility(self, player): return 0
"""


def write_game(folder, most):
    folder.mkdir(exist_ok=True)
    (folder / "rules.py").write_text(RULES)
    helper = folder / "take_limits.py"
    helper.write_text(f"MOST = {most}\n")
    os.utime(helper, (0, 0))
    return folder / "rules.py"


def test_an_edited_helper_takes_effect_though_its_size_and_time_are_the_same(tmp_path):
    rules = write_game(tmp_path, 2)
    py_compile.compile(tmp_path / "take_limits.py")
    assert perft(new_game(rules), 2).leaves == 4
    assert type(new_game(rules).state) is type(new_game(rules).state)
    assert perft(new_game(write_game(tmp_path, 3)), 2).leaves == 9


def test_two_games_keep_their_own_helpers_of_one_name(tmp_path):
    first, second = write_game(tmp_path / "a", 2), write_game(tmp_path / "b", 5)
    counts = [len(new_game(rules).legal_moves) for rules in (first, second, first)]
    assert counts == [2, 5, 2]


@pytest.mark.extended
def test_each_edit_takes_effect_in_the_next_process(tmp_path, spawn):
    def leaves():
        return spawn("perft", rules, 2, "--json").records[0]["leaves"]

    rules = write_game(tmp_path, 2)
    assert [leaves(), leaves()] == [4, 4]
    write_game(tmp_path, 3)
    assert leaves() == 9
    rules.write_text(RULES.replace("range(1,", "range(2,"))
    assert leaves() == 4
