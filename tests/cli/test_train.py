"""`train` on a user's game, and the commands that then play with what it learned."""

import csv
import functools
import json
import random
import shutil
import signal
import subprocess

import numpy as np
import pytest

from plyground import analyse, new_game, solve
from plyground.catalog import ladders
from plyground.folders import weights_folder
from plyground.search import trained
from tests.arena.test_resuming import cluster, running  # noqa: F401
from tests.trained_games import EXAMPLES, trained_connect_four, write_race

END = "        return -1 if player == self.turn else 1\n"
MATCH = ("engine,depth=2", "random", "--games", 40, "--seed", 1, "--json")


@pytest.fixture
def rules(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(trained, "_said", set())
    return trained_connect_four(tmp_path_factory)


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
    assert "line 29" in err or "race.py:29" in err
    assert not weights_folder().exists()


def test_a_game_that_is_over_at_once_is_refused(run, tmp_path):
    status, _, err = run("train", f"{write_race(tmp_path)},total=21")
    assert (status, "nothing to learn" in err) == (2, True)


@pytest.mark.extended
class TestATrainedGame:
    def test_train_tells_its_progress_and_its_files(self, rules):
        output, weights = (rules.parent / "output.txt").read_text(), next(rules.parent.glob("*.npz"))
        (row,) = csv.DictReader(weights.with_suffix(".curve.csv").read_text().splitlines())
        assert float(row["score"]) > 0.5
        assert "<svg" in weights.with_suffix(".curve.html").read_text()
        for words in (row["score"], weights.name, ".curve.html", "Levels 1 to 6 are rated"):
            assert words in output
        assert "The game now plays with these weights." in output

    def test_its_levels_are_those_of_its_weights(self, rules):
        start = new_game(rules).state
        assert ladders.file_for_weights(start) == next(rules.parent.glob("*.ladder.json"))
        assert ladders.measured_ladder(start).levels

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
    def test_a_command_says_that_it_uses_the_weights(self, rules, spawn, command):
        status, _, err = spawn(command[0], rules, *command[1:])
        assert status == 0, err
        assert err.count("plays with the trained weights in") == 1

    def test_it_beats_its_untrained_self(self, rules, run):
        players = ("engine,depth=3", "engine,depth=3,evaluate=rules")
        result = run("match", rules, *players, "--games", 100, "--seed", 1, "--json").records[-1]
        assert result["wins"] > 2 * result["losses"]

    def test_endings_are_solved_and_analysed_exactly_draws_included(self, rules):
        @functools.cache
        def value(state):
            if state.terminal():
                return state.utility(state.player())
            return max(-value(state.result(action)) for action in state.actions())

        rng, seen = random.Random(0), []
        while seen.count(0) < 5:
            board = new_game(rules)
            while len(board.moves) < 31 and (moves := quiet_moves(board)):
                board.push(rng.choice(moves))
            if len(board.moves) == 31:
                seen.append(value(board.state))
                assert solve(board, threads=1, time=60).value == seen[-1]
                result = analyse(board, nodes=10**6)
                assert (result.exact, result.score) == (True, seen[-1])
        assert set(seen) == {-1, 0, 1}

    def test_a_review_takes_the_estimates_for_expected_results(self, rules, run, tmp_path):
        (game := tmp_path / "game.txt").write_text("4 1 4 1 4 2 4")
        result = run("review", game, "--game", rules, "--depth", 3, "--json")
        assert result.status == 0, result.err
        print(result.out)

    def test_a_cluster_gets_the_weights(self, rules, spawn, cluster, tmp_path):  # noqa: F811
        """The workers have another data folder, and do not find the weights by themselves."""
        copy = shutil.copy(rules, tmp_path)
        (tmp_path / "weights").mkdir()
        shutil.copy(next(rules.parent.glob("*.npz")), tmp_path / "weights")
        match = functools.partial(spawn, "match", copy, *MATCH, PLYGROUND_DATA=tmp_path)
        there, here, without = (
            [each.get("moves") for each in result.records] + [result.records[-1]["wins"]]
            for result in (match("--cluster", cluster[0]), match(), match(PLYGROUND_WEIGHTS="off"))
        )
        assert there == here != without

    def test_a_journal_is_not_resumed_with_other_weights(self, rules, spawn, tmp_path):
        match = functools.partial(spawn, "match", rules, *MATCH, "--journal", tmp_path / "journal")
        assert match().status == 0
        status, _, err = match(PLYGROUND_WEIGHTS="off")
        assert (status, "weights" in err) == (2, True)

    def test_ctrl_c_keeps_the_weights_and_the_same_command_goes_on(self, rules, spawn):
        shutil.copytree(rules.parent, weights_folder())
        game, weights = EXAMPLES / "connect_four.py", next(weights_folder().glob("*.npz"))
        before, pipes = weights.read_bytes(), {"stdout": subprocess.PIPE, "text": True}
        with running("plyground", "train", game, "--time", 1000, **pipes) as process:
            assert process.stdout.readline().startswith("Resuming after")
            process.send_signal(signal.SIGINT)
            assert "Run this again to resume." in process.stdout.read()
            assert process.wait() == 130
        assert weights.read_bytes() == before

        assert "already" in spawn("train", game).out
        with np.load(weights.with_suffix(".checkpoint")) as checkpoint:
            spent = json.loads(str(checkpoint["course progress"]))["spent"]
        result = spawn("train", game, "--time", spent + 1, "--json")
        assert [row["round"] for row in result.records] == [2]
        assert "To hand them out" in result.err
        assert ladders.file_for_weights(new_game(game).state) == ladders.beside(weights)


def quiet_moves(board):
    state = board.state
    return [state.action_name(it) for it in state.actions() if not state.result(it).terminal()]
