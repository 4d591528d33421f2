import functools
import re
from fractions import Fraction
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

from plyground import Board, InputError, balance, game, new_game, plain_python
from plyground.arena.balance import page
from tests.action_games import DICE
from tests.toy_games import Nim

NIM = """
from typing import NamedTuple
from plyground import game

@game
class Nim(NamedTuple):
    stones: int = 21
    turn: int = 0
    def player(self): return self.turn
    def actions(self): return [take for take in (1, 2, 3) if take <= self.stones]
    def result(self, take): return Nim(self.stones - take, 1 - self.turn)
    def terminal(self): return self.stones == 0
    def utility(self, player): return -1 if player == self.turn else 1
    def action_name(self, take): return f"<b>{take}"
"""


@functools.cache
def random_play(state):
    """The exact chances of a win for each side and of a draw, and the mean length."""
    if state.terminal():
        utility = state.utility(0)
        return utility > 0, utility < 0, utility == 0, 0
    children = [random_play(state.result(action)) for action in state.actions()]
    *shares, plies = (Fraction(sum(each), len(children)) for each in zip(*children, strict=True))
    return *shares, plies + 1


@pytest.mark.extended
def test_random_tic_tac_toe_has_its_known_shares(run):
    start = new_game("tictactoe")
    *shares, plies = random_play(start.state)
    assert [round(100 * float(share), 1) for share in shares] == [58.5, 28.8, 12.7]
    arguments = ("--player", "random", "--games", 100_000, "--seed", 1, "--json")
    (found,) = run("balance", "tictactoe", *arguments).records
    # Three standard errors.
    for key, share in zip(("first", "second", "draws"), shares, strict=True):
        assert found[key] / 100_000 == pytest.approx(float(share), abs=0.005)
    assert found["mean_plies"] == pytest.approx(float(plies), abs=0.013)
    assert found["edge"]["low"] < shares[0] + shares[2] / 2 < found["edge"]["high"]
    wins, _, draws, _ = random_play(Board(start.state, "b2").state)
    best = found["first_moves"][0]
    assert best["move"] == "b2"
    assert best["low"] < wins + draws / 2 < best["high"]
    assert found["choices"][0] == 9


@pytest.fixture
def plain():
    with plain_python():
        yield


@pytest.mark.usefixtures("plain")
@pytest.mark.parametrize(("start", "winner"), [(Nim(5), 0), (Nim(4), 1), (Nim(5, 1), 1)])
def test_perfect_play_is_decided_from_the_start(start, winner):
    found = balance(start, "mcts,nodes=300,hash=1", 7, seed=1, workers=0)
    assert (found.first, found.second, found.draws) == (7 - 7 * winner, 7 * winner, 0)
    assert (found.decided, set(found.winner_leads)) == (0, {1})
    assert found.thinking.score == 0.5
    if start.stones == 5:
        assert (found.mean_plies, found.lengths) == (3, {3: 7})
        assert {move: each.score for move, each in found.first_moves.items()} == {"1": 1}


@game
class Trap(NamedTuple):
    """The first player loses two plies after the move 0, and wins after the move 1."""

    choice: int = 0
    plies: int = 0

    def player(self):
        return self.plies % 2

    def actions(self):
        return [0] if self.plies else [0, 1]

    def result(self, action):
        return Trap(self.choice + action, self.plies + 1)

    def terminal(self):
        return self.plies == 3

    def utility(self, player):
        return 1 if self.choice != player else -1


@pytest.mark.usefixtures("plain")
def test_more_thinking_and_a_late_lead_are_measured():
    found = balance(Trap(), "minimax,depth=1", 8, seed=1, random_plies=0, workers=0)
    # The player always falls for it, and with two more plies it never does.
    assert (found.second, found.thinking.score) == (8, 1)
    assert (found.mean_choices, found.decided) == (4 / 3, 0.4)
    assert found.edge.high > 0.5, "one game, repeated, is no evidence"


@pytest.mark.usefixtures("plain")
def test_a_player_that_never_varies_gets_random_openings_unless_chance_varies():
    def first(board):
        return board.legal_actions[0]

    assert balance(Nim(9), first, 4, workers=0).random_plies > 0
    found = balance(DICE["tuples"](), first, 2, workers=0, max_plies=3)
    assert (found.random_plies, found.cut_short, found.draws, found.thinking) == (0, 2, 2, None)


@pytest.fixture
def nim(tmp_path, monkeypatch, plain):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nim.py").write_text(NIM)
    return "balance", "nim.py", "--player", "random", "--seed", 1


def test_values_of_a_parameter_stand_side_by_side(run, nim, tmp_path):
    result = run(*nim, "--vary", "stones=1,3", "--games", 20, "--html", "a.html", "--workers", 0)
    assert re.search(r"Game +Nim,stones=1 +Nim,stones=3\n", result.out)
    assert re.search(r"First player wins +20 \(100.0%\) ", result.out)
    page = (tmp_path / "a.html").read_text()
    assert "<b>" not in page
    plots = [ElementTree.fromstring(each) for each in re.findall("<svg.*?</svg>", page)]
    assert plots[-1].get("aria-label") == "The best first moves in Nim,stones=3"
    assert plots[-1].find("circle/title").text.startswith("<b>3: 100.0%")
    assert "exists" in run(*nim, "--html", "a.html").err


def test_workers_and_a_journal_change_nothing(run, nim, tmp_path):
    command = ("balance", "nim.py,stones=6", *nim[2:], "--games", 12, "--json")
    expected = run(*command, "--workers", 0).records
    (partial,) = run(*command, "--time", 1e-9, "--journal", "log", "--workers", 0).records
    assert partial["games"] == 2
    assert run(*command, "--journal", "log", "--workers", 2).records == expected
    assert run(*command, "--journal", "log", "--player", "level:1").status == 2


@pytest.mark.usefixtures("plain")
def test_a_game_with_no_move_by_a_player_still_has_a_page():
    found = balance(DICE["numbers"](first=6, rolling=1), "random", 2, workers=0)
    assert (found.first, found.mean_choices, found.first_moves) == (2, None, {})
    assert "The length of a game" in page([found])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "stones"], "as goal=20,50"),
        (["--vary", "size=1,2"], "choose stones, turn"),
        (["--vary", "stones=0,1"], "already over"),
        (["--vary", "stones=1,2,3,4,5,6,7,8,9"], "up to 8"),
        (["gomoku", "--vary", "stones=1"], "only a file of rules"),
        (["tetris"], "one player"),
        (["--games", 0], "games must be"),
        (["--player", "human"], "without a person"),
    ],
)
def test_bad_input_is_named(run, nim, arguments, message):
    result = run(*nim, *arguments)
    assert result.status == 2
    assert message in result.err


def test_the_library_refuses_a_time_of_nothing():
    with pytest.raises(InputError, match="time must be"):
        balance("tictactoe", time=0)
