import functools
import operator

import pytest

from plyground import Board, player, solve
from plyground.checking.rules import check_rules
from tests.newcomers import styles

PLAIN = {
    "Copied": "use a tuple",
    "Sorted": "__post_init__",
    "InDict": "an integer for each key",
    "InDeque": "type deque",
    "InObject": "type Table",
}


def value_by_nim_sum(state):
    return 1 if functools.reduce(operator.xor, (state.heaps[at] for at in range(3))) else -1


@pytest.mark.parametrize("name", [*PLAIN, pytest.param("Frozen", marks=pytest.mark.extended)])
def test_the_solver_is_right_however_the_state_is_held(name):
    start = getattr(styles, name)()
    for state in (start, *map(start.result, start.actions())):
        assert solve(Board(state)).value == value_by_nim_sum(state)


@pytest.mark.parametrize("name", PLAIN)
def test_a_level_plays_a_state_that_python_cannot_hash(name):
    board = Board(getattr(styles, name)())
    assert player("level:3", board)(board) in board.legal_moves


@pytest.mark.parametrize(("name", "advice"), PLAIN.items())
def test_the_check_says_what_keeps_it_from_compiling(name, advice):
    report = check_rules(Board(getattr(styles, name)()), games=3)
    assert report.findings == []
    assert advice in report.plain_because


def test_a_dataclass_compiles():
    report = check_rules(Board(styles.Frozen()), games=10)
    assert (report.findings, report.plain_because) == ([], None)


def test_a_dataclass_that_changes_itself_is_found(monkeypatch):
    monkeypatch.setattr(styles.copy, "deepcopy", lambda state: state)
    (finding, *_) = check_rules(Board(styles.Copied()), games=1).findings
    assert "changes the state" in finding.problem
