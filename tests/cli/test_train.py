"""`train` on a user's game, and the commands that then play with what it learned."""

import csv
import functools
import json
import random
import re
import shutil
import signal
import subprocess

import pytest

from plyground import analyse, new_game, solve
from plyground.catalog import ladders
from plyground.folders import data_folder, weights_folder
from tests.arena.test_resuming import cluster, running  # noqa: F401
from tests.trained_games import CONNECT_FOUR, copy_trained_weights, trained_data, write_race

END = "        return -1 if player == self.turn else 1\n"
MATCH = ("match", CONNECT_FOUR, "level:1", "level:2", "--games", 40, "--seed", 1, "--json")


@pytest.fixture
def weights(tmp_path_factory):
    return copy_trained_weights(tmp_path_factory, data_folder())


@pytest.mark.parametrize(
    ("features", "problem"),
    [
        ("[0.5]", "gives 0.5"),
        ("[1] * (1 + self.turn)", "gives 1 numbers and then 2 numbers"),
        ("[1 // self.total]", "raises ZeroDivisionError"),
    ],
)
def test_features_that_cannot_be_learned_from_are_named(run, tmp_path, features, problem):
    rules = write_race(tmp_path, END, f"{END}    def features(self): return {features}\n")
    status, _, err = run("train", rules)
    assert status == 2
    assert problem in err
    assert "race.py line 29" in err
    assert not weights_folder().exists()


def test_a_game_that_is_over_at_once_is_refused(run, tmp_path):
    status, _, err = run("train", f"{write_race(tmp_path)},total=21")
    assert (status, "nothing to learn" in err) == (2, True)


@pytest.mark.extended
def test_train_tells_its_progress_and_its_files(weights, tmp_path_factory):
    output = (trained_data(tmp_path_factory) / "output.txt").read_text()
    (row,) = csv.DictReader(weights.with_suffix(".curve.csv").read_text().splitlines())
    assert float(row["score"]) > 0.5
    assert "<svg" in weights.with_suffix(".curve.html").read_text()
    for words in (row["score"], weights.name, ".curve.html", "Levels 1 to 6 are rated"):
        assert words in output
    assert "The game now plays with these weights." in output


@pytest.mark.extended
def test_the_levels_are_those_of_the_weights_and_not_those_from_before(weights):
    start, ladder = new_game(CONNECT_FOUR).state, ladders.beside(weights)
    assert ladders.measured_ladder(start).levels == json.loads(ladder.read_text())["levels"]
    ladder.unlink()
    assert CONNECT_FOUR.with_suffix(".ladder.json").exists()
    assert ladders.measured_ladder(start) is None


@pytest.mark.extended
@pytest.mark.parametrize(
    "command",
    [
        ("analyse", "--depth", 2),
        ("solve", "--moves", " ".join("111111222222333333555555")),
        ("match", "level:2", "random", "--games", 2),
        ("balance", "--games", 4),
        ("play", "level:1", "level:2"),
    ],
    ids=lambda command: command[0],
)
def test_a_command_says_once_that_it_uses_the_weights(weights, spawn, command):
    status, _, err = spawn(command[0], CONNECT_FOUR, *command[1:])
    assert status == 0, err
    assert err.count(f"plays with the trained weights in {weights}") == 1


@pytest.mark.extended
def test_endings_are_solved_and_analysed_exactly_draws_included(weights):
    @functools.cache
    def value(state):
        if state.terminal():
            return state.utility(state.player())
        return max(-value(state.result(action)) for action in state.actions())

    rng, seen = random.Random(0), []
    while seen.count(0) < 5:
        board = new_game(CONNECT_FOUR)
        while len(board.moves) < 31 and (moves := quiet_moves(board.state)):
            board.push(rng.choice(moves))
        if len(board.moves) == 31:
            seen.append(value(board.state))
            assert solve(board, threads=1, time=60).value == seen[-1]
            result = analyse(board, nodes=10**6)
            assert (result.exact, result.score) == (True, seen[-1])
    assert set(seen) == {-1, 0, 1}


def quiet_moves(state):
    return [state.action_name(it) for it in state.actions() if not state.result(it).terminal()]


@pytest.mark.extended
def test_a_review_takes_the_estimates_for_expected_results(weights, run, tmp_path):
    (game := tmp_path / "game.txt").write_text("4 1 4 1 4 2 4")
    (review,) = run("review", game, "--game", CONNECT_FOUR, "--depth", 3, "--json").records
    first, best = review["moves"][0], analyse(new_game(CONNECT_FOUR), depth=3).score
    assert first["best_value"] == pytest.approx(best, abs=1e-3)
    assert first["best_chance"] == pytest.approx((1 + best) / 2, abs=1e-3)


@pytest.mark.extended
def test_a_cluster_gets_the_weights(spawn, cluster, tmp_path, tmp_path_factory):  # noqa: F811
    """The workers have another data folder, and so do not find them by themselves."""
    copy_trained_weights(tmp_path_factory, tmp_path)
    for name, options in {"there.txt": ("--cluster", cluster[0]), "here.txt": ()}.items():
        result = spawn(*MATCH, *options, "--save", tmp_path / name, PLYGROUND_DATA=tmp_path)
        assert result.status == 0, result.err
    assert (tmp_path / "there.txt").read_text() == (tmp_path / "here.txt").read_text()


@pytest.mark.extended
def test_a_journal_is_not_resumed_with_other_weights(weights, spawn, tmp_path):
    match = ("match", CONNECT_FOUR, "engine,depth=2", "random", "--journal", tmp_path / "journal")
    assert spawn(*match).status == 0
    status, _, err = spawn(*match, PLYGROUND_WEIGHTS="off")
    assert (status, "weights" in err) == (2, True)


@pytest.mark.extended
def test_ctrl_c_keeps_the_weights_and_more_time_goes_on(spawn, tmp_path_factory):
    shutil.copytree(trained_data(tmp_path_factory) / "weights", weights_folder())
    weights, pipe = next(weights_folder().glob("*.npz")), {"stdout": subprocess.PIPE, "text": True}
    before = weights.read_bytes()
    with running("plyground", "train", CONNECT_FOUR, "--time", 1000, **pipe) as process:
        assert process.stdout.readline().startswith("Resuming after")
        process.send_signal(signal.SIGINT)
        assert "Run this again to resume." in process.stdout.read()
        assert process.wait() == 130
    assert weights.read_bytes() == before

    spent = re.search(r"had (\d+) s of training already", spawn("train", CONNECT_FOUR).out)[1]
    result = spawn("train", CONNECT_FOUR, "--time", int(spent) + 1, "--json")
    assert [row["round"] for row in result.records] == [2]
    assert "To hand them out" in result.err
    assert ladders.file_for_weights(new_game(CONNECT_FOUR).state) == ladders.beside(weights)
