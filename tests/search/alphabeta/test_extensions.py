"""The one-reply extension, which an evaluator may ask for."""

from typing import NamedTuple

import pytest

from plyground import Board, Engine, game, plain_python


@game
class Corridors(NamedTuple):
    """The first move picks a corridor of only moves. Past the second, the first player is ahead."""

    length: int
    corridor: int = 0
    ply: int = 0

    def player(self):
        return self.ply % 2

    def actions(self):
        return [1] if 0 < self.ply <= self.length else [1, 2]

    def result(self, action):
        return self._replace(corridor=self.corridor or action, ply=self.ply + 1)

    def terminal(self):
        return False

    def utility(self, player):
        return 1 - 2 * player


class Lured(NamedTuple):
    """Inside the corridors, the first looks better."""

    extends: bool

    def value(self, state, player, ply):
        lead = 3 if state.ply > state.length else -1
        return (lead if state.corridor == 2 else 0) * (1 - 2 * player)

    def extends_only_moves(self):
        return self.extends


@pytest.mark.parametrize(
    ("length", "depth", "extends", "expected"),
    [
        (5, 1, False, (1, 0)),
        (5, 1, True, (2, 3)),
        (5, 3, False, (1, 0)),
        (5, 3, True, (2, 3)),
        (10**6, 3, True, (1, 0)),
    ],
)
def test_only_moves_cost_no_depth_up_to_a_limit(length, depth, extends, expected):
    with plain_python():
        result = Engine(depth=depth, evaluate=Lured(extends)).analyse(Board(Corridors(length)))
    assert (result.best, result.score) == expected
