import signal
import statistics
import subprocess
import sys
import time

import pytest

from plyground import Board, jobs, player, score
from plyground.api.contests import new_series
from plyground.games.tetris import Game, start
from plyground.jobs import JobOptions
from plyground.jobs.bundle import pack, unpack

DICE = '''
from typing import NamedTuple
from plyground import CHANCE, game

@game(players=1)
class Dice(NamedTuple):
    """Choose twice between a sure 2 and a die."""

    total: int = 0
    turns: int = 2
    rolling: bool = False

    def player(self):
        return CHANCE if self.rolling else 0

    def actions(self):
        return range(1, 7) if self.rolling else range(0, 2)

    def result(self, action):
        if self.rolling or action == 0:
            return Dice(self.total + (action or 2), self.turns - 1, False)
        return Dice(self.total, self.turns, True)

    def terminal(self):
        return self.turns == 0

    def utility(self, player):
        return self.total

def roll(board):
    return 1

def cheat(board):
    return 9
'''
TETRIS = ("score", "tetris:10x10", "dt10", "--seed", 1)


@pytest.fixture
def dice(tmp_path):
    (path := tmp_path / "dice.py").write_text(DICE)
    return path


def outcome(record):
    return {key: value for key, value in record.items() if key != "seconds"}


def test_the_figures_are_those_of_the_games_one_by_one(run):
    first = start(10, 10)
    games = [Game(first, seed=jobs.seed_for(1, number)) for number in range(6)]
    for game in games:
        game.rush(player("dt10", Board(first)), 10**9)
    lines = [game.state.lines for game in games]
    (record,) = run(*TETRIS, "--games", 6, "--json").records
    assert record["mean"] == pytest.approx(statistics.mean(lines))
    assert record["standard_error"] == pytest.approx(statistics.stdev(lines) / 6**0.5)
    assert (record["games"], record["capped"]) == (6, 0)
    assert (record["moves"], record["most"]) == (sum(game.pieces for game in games), max(lines))
    (alone,) = run(*TETRIS, "--games", 6, "--json", "--workers", 0).records
    assert outcome(alone) == outcome(record)


def test_a_cap_is_reported_as_a_cap(run):
    (record,) = run(*TETRIS, "--games", 3, "--pieces", 100, "--json").records
    assert (record["capped"], record["max_moves"], record["moves"]) == (3, 100, 300)
    text = run(*TETRIS, "--games", 3, "--max-moves", 100).out
    assert "with 3 capped" in text
    assert "not the mean of whole games" in text


def test_one_game_has_no_standard_error(run):
    assert run(*TETRIS, "--games", 1, "--json").records[0]["standard_error"] is None


def test_a_users_game_and_function(run, dice):
    (record,) = run("score", dice, f"{dice}:roll", "--games", 400, "--seed", 1, "--json").records
    # Two dice: the mean is 7, and the variance 35 / 6.
    assert record["mean"] == pytest.approx(7, abs=0.4)
    assert record["standard_error"] == pytest.approx((35 / 6 / 400) ** 0.5, rel=0.15)
    assert record["moves"] == 800
    assert score(dice, lambda board: 0, 2, max_moves=2, workers=0).capped == 0


def test_a_users_dice_can_be_averaged_or_feared(run, dice):
    def verdict(chance):
        options = ("--player", f"alphabeta,depth=4,chance={chance}", "--json", "--no-compile")
        last = run("analyse", dice, *options).records[-1]
        return last["best"], last["score"]

    assert (verdict("expected"), verdict("worst")) == ((1, 7), (0, 4))


def test_a_journal_is_resumed_and_refuses_other_settings(run, tmp_path):
    journal = ("--journal", tmp_path / "journal", "--json")
    run(*TETRIS, "--games", 2, *journal)
    (resumed,) = run("score", "tetris:10x10", "dt10", "--games", 4, *journal).records
    assert outcome(resumed) == outcome(run(*TETRIS, "--games", 4, "--json").records[0])
    assert run(*TETRIS, "--games", 4, *journal).records == [resumed]
    assert "dealer" in run(*TETRIS, "--dealer", "bag", *journal).err
    assert "player" in run("score", "tetris:10x10", "bcts", *journal).err


@pytest.mark.parametrize("name", ["dt10", "engine,preview=0,lookahead=none"])
def test_the_work_can_be_sent_to_a_cluster(name):
    series = new_series("tetris:10x10", name, 1, JobOptions(0), seed=1, dealer="bag", max_moves=500)
    (sent,) = unpack(pack(series)).play()
    (own,) = series.play()
    assert (sent.utility, sent.moves) == (own.utility, 500)


def test_ctrl_c_reports_the_finished_games(tmp_path):
    journal = tmp_path / "journal"
    arguments = map(str, (*TETRIS, "--games", 10**6, "--journal", journal, "--workers", 1))
    command = [sys.executable, "-m", "plyground", *arguments]
    # A test run that was started in the background would pass on its deafness to Ctrl-C.
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=listen) as process:
        while process.poll() is None and not (
            journal.exists() and '"task": 3' in journal.read_text()
        ):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().startswith("Mean score")
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["reversi", "random"], "use `match`"),
        (["tetris", "human"], "use `play`"),
        (["tetris", "dt10", "--games", "0"], "games must be"),
        (["tetris", "dt10", "--pieces", "0"], "max moves must be"),
        (["tetris", "dt10", "--dealer", "kind"], "uniform, bag, hostile"),
        (["tetris", "dt10", "--position", "T ? over"], "already over"),
        (["DICE", "random", "--dealer", "bag"], "no choice of dealers"),
        (["DICE", "DICE:cheat"], "9 is not legal"),
    ],
)
def test_bad_input_gets_one_line(run, dice, arguments, words):
    status, out, err = run("score", *(each.replace("DICE", str(dice)) for each in arguments))
    assert (status, out, err.count("\n"), words in err) == (2, "", 1, True)
