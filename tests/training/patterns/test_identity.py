"""Weights outlast an edit that changes nothing, and no other."""

import pytest

from plyground import new_game
from plyground.training.patterns.identity import identity_of
from plyground.training.patterns.weights import Heading
from tests.trained_games import write_race

END = "        return -1 if player == self.turn else 1\n"


def identity(folder, old="", new="", parameters=""):
    return identity_of(new_game(f"{write_race(folder, old, new)}{parameters}").state)


def test_the_name_of_a_file_is_the_same_in_every_release(tmp_path):
    rules = write_race(tmp_path)
    names = [Heading.of(new_game(f"{rules}{it}").state).file_name for it in ("", ",goal=30")]
    assert names == ["Race.c4982202ac26.npz", "Race.goal-30.704fdfd2b46.npz"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Add one to three", "Add 1, 2 or 3"),
        ("[1, 2, 3]", "range(3, 0, -1)  # the largest first"),
        (END, f"{END}    def action_name(self, step): return f'+{{step}}'\n"),
    ],
)
def test_an_edit_that_leaves_the_play_alone_keeps_the_identity(tmp_path, old, new):
    assert identity(tmp_path / "edited", old, new) == identity(tmp_path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[1, 2, 3]", "[1, 2, 4]"),
        ("[1, 2, 3]", "[1, 2] if self.total == 17 else [1, 2, 3]"),
        ("-1 if player == self.turn else 1", "1 if player == self.turn else -1"),
        (">= self.goal", "> self.goal"),
        ("goal: int = 21", "goal: int = 22"),
        ("total: int = 0\n    turn: int = 0", "turn: int = 0\n    total: int = 0"),
        ("goal: int = 21", "goal: int = 21\n    spare: int = 0"),
        ("@game", "@game(quiet_plies=9)"),
        (END, f"{END}    def evaluate(self, player): return self.total * (1 - 2 * player)\n"),
        (END, f"{END}    def features(self): return [self.total % 4]\n"),
    ],
)
def test_other_rules_fields_or_inputs_have_another_identity(tmp_path, old, new):
    assert identity(tmp_path / "edited", old, new).digest != identity(tmp_path).digest


def test_a_parameter_counts_and_is_found_to_be_constant(tmp_path):
    usual, longer = identity(tmp_path), identity(tmp_path, parameters=",goal=30")
    assert usual.digest != longer.digest
    assert usual.constants.keys() == {"goal"}
    assert usual.constants != longer.constants
