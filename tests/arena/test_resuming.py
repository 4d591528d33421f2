"""Matches that are killed, here and on a real Dask scheduler with two workers."""

import contextlib
import json
import subprocess
import sys
import time

import pytest

RULES = """
from typing import NamedTuple
from plyground import game
from heap import STONES

@game
class Nim(NamedTuple):
    stones: int = STONES
    turn: int = 0
    def player(self): return self.turn
    def actions(self): return [take for take in (1, 2, 3) if take <= self.stones]
    def result(self, take): return Nim(self.stones - take, 1 - self.turn)
    def terminal(self): return self.stones == 0
    def utility(self, player): return -1 if player == self.turn else 1
"""
PLAYER = """
import os, random, time

def choose(board):
    time.sleep(0.002)
    if board.moves[:3] == [3, 3, 3]:
        os._exit(5)
    return random.choice(board.legal_moves)
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def command(tmp_path):
    for name, text in {"nim.py": RULES, "heap.py": "STONES = 30", "mine.py": PLAYER}.items():
        (tmp_path / name).write_text(text)
    return ["match", tmp_path / "nim.py", f"{tmp_path}/mine.py:choose", "random", "--games", 120]


@pytest.fixture
def cluster(tmp_path_factory):
    """The address, and the scheduler and two workers that cannot import the user's files."""
    folder = tmp_path_factory.mktemp("cluster")
    found = ["--scheduler-file", folder / "scheduler.json", "--host", "127.0.0.1"]
    found += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["distributed.cli.dask_worker", *found, "--no-nanny", "--nthreads", 1]
    with contextlib.ExitStack() as stack:
        processes = [
            stack.enter_context(running(*each, cwd=folder, stderr=subprocess.DEVNULL))
            for each in (["distributed.cli.dask_scheduler", *found, "--port", 0], worker, worker)
        ]
        wait_for(lambda: found[1].exists() and found[1].read_text().endswith("}"))
        yield json.loads(found[1].read_text())["address"], processes


def check_resuming(spawn, folder, command, *where, meanwhile=lambda: None):
    alone = spawn(*command, "--seed", 1, "--csv", folder / "alone.csv", "--json").records[0]
    assert 0 < alone["forfeits"][0] < 30
    journal = folder / "journal"
    resumable = [*command, *where, "--journal", journal, "--csv", folder / "resumed.csv"]
    with running("plyground", *resumable, "--seed", 1):
        wait_for(lambda: journal.exists() and journal.read_text().count("\n") > 10)
        meanwhile()
        wait_for(lambda: journal.read_text().count("\n") > 25)
    assert journal.read_text().count("\n") < 61
    resumed = spawn(*resumable)
    assert "Resuming" in resumed.err
    assert (folder / "resumed.csv").read_text() == (folder / "alone.csv").read_text()
    return resumable


def test_a_killed_match_resumes_with_the_same_games_and_no_other_settings(spawn, tmp_path, command):
    resumable = check_resuming(spawn, tmp_path, command)
    assert "random plies was None, and is now 2" in spawn(*resumable, "--random-plies", 2).err
    (tmp_path / "mine.py").write_text(PLAYER.replace("0.002", "0.003"))
    refused = spawn(*resumable)
    assert (refused.status, refused.err.count("\n")) == (2, 1)
    assert "player A was" in refused.err
    assert (tmp_path / "resumed.csv").read_text() == (tmp_path / "alone.csv").read_text()


@pytest.mark.extended
def test_so_does_one_on_a_cluster_that_loses_a_worker(spawn, tmp_path, command, cluster):
    address, (_, *workers) = cluster
    check_resuming(spawn, tmp_path, command, "--cluster", address, meanwhile=workers[0].kill)


@pytest.mark.extended
def test_a_cluster_compiles_rules_that_it_cannot_import(command, cluster):
    script = f"""
import plyground
board = plyground.new_game({str(command[1])!r})
def play(**where):
    return [
        plyground.match(board, a, "random", games, seed=1, **where).pairs
        for a, games in [("random", 2000), ("alphabeta,depth=3", 20), (lambda board: 1, 20)]
    ]
assert play(cluster={cluster[0]!r}) == play()
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=240)


@pytest.mark.extended
def test_a_lost_scheduler_is_reported_in_a_line_with_the_games_so_far(tmp_path, command, cluster):
    address, (scheduler, *_) = cluster
    journal = tmp_path / "journal"
    arguments = [*command[:-1], 100_000, "--cluster", address, "--journal", journal]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with running("plyground", *arguments, **pipes) as match:
        wait_for(lambda: journal.exists() and journal.read_text().count("\n") > 10)
        scheduler.kill()
        report, errors = match.communicate(timeout=240)
    assert (match.returncode, "Traceback" in errors) == (2, False)
    assert errors.splitlines()[-1].startswith(f"plyground: the cluster at {address} failed")
    assert "Elo" in report


@pytest.mark.extended
def test_a_cluster_gives_the_same_balance(spawn, command, cluster):
    study = ["balance", command[1], "--vary", "stones=5,8", "--player", "level:2", "--games", 8]
    study += ["--seed", 1, "--json", "--no-compile"]
    here, there = spawn(*study).records, spawn(*study, "--cluster", cluster[0]).records
    assert [each["game"] for each in there] == ["Nim,stones=5", "Nim,stones=8"]
    assert there == here
