"""Rules that cannot be compiled, or only for a while, still play correctly."""

import logging
from typing import NamedTuple

import pytest

from plyground import Board, RulesError, analyse, game, perft, solve
from tests.toy_games import Nim


def notices(caplog):
    said = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    return [message for message in said if "Compiling" not in message]


@game
class Strings(NamedTuple):
    row: str = "|||||"
    side: str = "X"

    def player(self):
        return "XO".index(self.side)

    def actions(self):
        return range(1, min(3, len(self.row)) + 1)

    def result(self, take):
        return Strings(self.row[take:], "O" if self.side == "X" else "X")

    def terminal(self):
        return not self.row

    def utility(self, player):
        return -1 if player == self.player() else 1


def test_strings_run_as_plain_python_after_one_notice(caplog):
    solution = solve(Board(Strings()))
    assert (solution.value, solution.best, analyse(Board(Strings()), depth=5).best) == (1, 1, 1)
    (notice,) = notices(caplog)
    assert '`row: str = "|||||"`' in notice
    assert "use integers" in notice


@game
class RarelyWide(NamedTuple):
    """Random games all but never take the one line on which the number outgrows a word."""

    number: int = 1
    plies: int = 0
    stopped: bool = False

    def player(self):
        return 0

    def actions(self):
        return range(4)

    def result(self, action):
        if action == 3:
            return RarelyWide(self.number * 32, self.plies + 1)
        return self._replace(stopped=True)

    def terminal(self):
        return self.stopped or self.plies == 14

    def utility(self, player):
        return int(self.number > 1 << 62) * (1 - 2 * player)


def test_python_takes_over_from_a_search_that_overflows(caplog):
    result = analyse(Board(RarelyWide()), player="minimax,depth=14")
    assert (result.best, result.proven, result.plies) == (3, "win", 13 + 1)
    (notice,) = notices(caplog)
    assert "self.number * 32" in notice


@game
class Growing(NamedTuple):
    taken: tuple = ()

    def player(self):
        return len(self.taken) % 2

    def actions(self):
        return [1, 2]

    def result(self, take):
        return Growing((*self.taken, take))

    def terminal(self):
        return sum(self.taken) >= 4

    def utility(self, player):
        return -1 if player == self.player() else 1


def test_a_field_that_grows_gets_one_notice_for_the_whole_game(caplog):
    assert [solve(Board(Growing(), moves)).value for moves in ([], [1], [2])] == [1, -1, 1]
    assert len(notices(caplog)) == 1


@game
class Forgetful(Nim):
    def result(self, take):
        return Forgetful(self.stones - take, 1 - self.turn)

    def utility(self, player):
        if player != self.turn:
            return 1
        return None


def test_broken_rules_get_their_line_and_not_a_traceback():
    with pytest.raises(RulesError, match=r"test_runner.py line \d+: a utility is not a number"):
        perft(Board(Forgetful()), 2)


@game
class Endless(NamedTuple):
    count: int = 0
    width: int = 1

    def player(self):
        return self.count % 2

    def actions(self):
        return range(self.width)

    def result(self, action):
        return Endless(self.count + 1, self.width)

    def terminal(self):
        return False

    def utility(self, player):
        return -1 if player == self.player() else 1


@pytest.mark.extended
@pytest.mark.parametrize("player", ["engine,time=0.3", "alphabeta,time=0.3", "mcts,time=0.3"])
@pytest.mark.parametrize("width", [1, 2, 5000])
def test_a_game_that_never_ends_gets_a_move_or_a_stated_limit(player, width):
    try:
        outcome = analyse(Board(Endless(0, width)), player=player).best in range(width)
    except RulesError as error:
        outcome = "1,048,576 actions" in str(error)
    assert outcome


@pytest.mark.extended
def test_a_game_that_never_ends_is_not_solved():
    with pytest.raises(RulesError, match="2,046 plies"):
        solve(Board(Endless()), memory=64)
