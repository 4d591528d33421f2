import itertools
import os
import signal
import sys
import time

import pytest

from plyground import ResignationError, RulesError, game, match
from tests.toy_games import Nim


def raises(board):
    raise RuntimeError("oops\x1b[2J")


def hangs(board):
    time.sleep(1000)


def hangs_in_c(board):
    sum(itertools.repeat(0))


def only_at_the_start(fault):
    def flawed(board):
        return fault(board) if not board.moves else board.state.stones % 4 or 1

    return flawed


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (raises, "raised RuntimeError in "),
        (lambda board: 4, "illegal move: 4 is not legal here"),
        (lambda board: None, "illegal move: None is not a move"),
        (lambda board: sys.exit(), "raised SystemExit"),
        (lambda board: os._exit(3), "crashed (exit status 3)"),
        (hangs, "no move within the timeout of 1 s"),
        pytest.param(hangs_in_c, "within the timeout of 1 s", marks=pytest.mark.extended),
    ],
)
def test_a_fault_forfeits_that_game_alone(fault, reason):
    games = []
    flawed = only_at_the_start(fault)
    result = match(Nim(101), flawed, "random", 4, seed=1, timeout=1, on_game=games.append)
    assert result.forfeits == (2, 0)
    assert list(result.by_side.values()) == [(0, 2, 0), (2, 0, 0)]
    assert [reason in game.ending for game in games] == [True, False, True, False]
    assert result.reasons[1].startswith("game 3: flawed ")
    assert result.reasons[1].isprintable()


def test_the_second_player_forfeits_with_either_side():
    result = match(Nim(), "random", raises, games=4)
    assert (result.wins, result.forfeits) == (4, (0, 4))


def test_a_player_that_overspends_its_clock_forfeits():
    def slow(board):
        time.sleep(0.3)
        return 1

    result = match(Nim(101), slow, "random", games=1, clock=1)
    assert result.reasons == ["game 1: slow ran out of time on its clock"]


def test_within_the_time_margin_it_plays_on_with_an_empty_clock():
    class Slow:
        def set_clock(self, seconds_left, increment):
            assert seconds_left >= 0

        def __call__(self, board):
            time.sleep(0.02)
            return 1

    assert match(Nim(9), Slow(), "random", games=2, clock=0.01, time_margin=60).forfeits == (0, 0)


def test_getting_ready_for_a_game_is_not_on_the_clock():
    class SlowStarter:
        def new_game(self, seed):
            time.sleep(1.7)

        def __call__(self, board):
            return 1

    assert match(Nim(1), SlowStarter(), "random", games=1, clock=1).forfeits == (0, 0)


def test_a_resignation_is_a_loss_and_no_forfeit():
    def resigns(board):
        raise ResignationError

    games = []
    result = match(Nim(), resigns, "random", games=2, on_game=games.append)
    assert (result.losses, result.forfeits, result.cut_short) == (2, (0, 0), 0)
    assert [(game.winner, game.ending) for game in games] == [
        (1, "resignation"),
        (0, "resignation"),
    ]


def test_a_player_cannot_change_the_board_of_the_game():
    def meddles(board):
        board.push(1)
        return 1

    games = []
    match(Nim(5), meddles, meddles, games=1, on_game=games.append)
    assert games[0].moves == [1] * 5


def test_a_killed_worker_loses_no_game_and_counts_none_twice(tmp_path):
    def victim(board):
        if len(board.moves) > 4 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return 1

    disturbed, calm = [], []
    for games in (disturbed, calm):
        match(Nim(), victim, "random", games=20, seed=1, on_game=games.append)
    assert (tmp_path / "killed").exists()
    assert disturbed == calm


def test_faulty_rules_end_the_match_and_blame_no_player():
    @game
    class Stuck(Nim):
        def result(self, take):
            return Stuck(-1)

    with pytest.raises(RulesError, match="no actions"):
        match(Stuck(), "random", "random", games=2)
