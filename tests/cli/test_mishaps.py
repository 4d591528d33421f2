"""Ctrl-C, a kill, a full disk, no home and a closed pipe, in the midst of each long command."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest

from tests.sample_records import random_record, write

pytestmark = pytest.mark.extended

PATIENCE = 200
OLD = "what was there before"
# Each with the file that it would replace, and the number that makes it last.
COMMANDS = {
    "match": "match reversi greedy random --journal log --csv out.svg --force --games {}",
    "tournament": "tournament reversi greedy random --journal log --csv out.svg --force --games {}",
    "calibrate": "calibrate reversi --nodes 64 --journal log --out out.svg --force --games {}",
    "review": "review {}.txt --depth 2 --journal log --html out.svg --force",
    "convert": "convert {}.txt --to pgn --output out.svg --force",
}
SHORT, LONG = 8, 300_000


@pytest.fixture
def start(tmp_path):
    started = []

    def start(name, size, **options):
        game = write("transcript", random_record(1))
        (tmp_path / f"{size}.txt").write_text(
            game * (min(size, 3000) if name == "review" else size)
        )
        (tmp_path / "out.svg").write_text(OLD)
        command = [
            sys.executable,
            "-m",
            "plyground",
            *COMMANDS.get(name, name).format(size).split(),
        ]
        options = {"stdout": subprocess.DEVNULL, "stdin": subprocess.DEVNULL} | options
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def ending(process):
    """Standard error stays open for as long as any worker lives."""
    errors = process.communicate(timeout=PATIENCE)[1].decode()
    assert "Traceback" not in errors
    assert "Exception ignored" not in errors
    return process.returncode, errors


def wait_until_under_way(folder):
    deadline = time.monotonic() + PATIENCE
    while not any(
        path.read_bytes().count(b"\n") > 2
        for path in [*folder.glob("log"), *folder.glob(".*.part")]
    ):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_leaves_no_worker_and_no_half_file(start, tmp_path, name, blow):
    process = start(
        name,
        100 * LONG if name in ("match", "tournament") else LONG,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until_under_way(tmp_path)
    process.send_signal(blow)
    status, _ = ending(process)
    assert status == (130 if blow == signal.SIGINT else -blow)
    if blow == signal.SIGINT:
        assert not list(tmp_path.glob(".*.part"))
    if blow == signal.SIGKILL or name not in ("match", "tournament"):
        assert (tmp_path / "out.svg").read_text() == OLD


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_is_named_and_the_old_file_kept(start, tmp_path, name):
    assert ending(start(name, SHORT))[0] == 0
    (tmp_path / "log").unlink(missing_ok=True)

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    status, errors = ending(start(name, 10 * SHORT, preexec_fn=fill_up))
    assert status == 2
    assert "log: File too large" in errors or "out.svg: File too large" in errors
    assert (tmp_path / "out.svg").read_text() == OLD
    assert not list(tmp_path.glob("*.part"))


TO_THE_SCREEN = [
    "match reversi greedy random --games {}",
    "calibrate reversi --check --games 2",
    "review {}.txt --depth 2",
    "convert {}.txt",
    "play reversi adaptive random",
]


@pytest.mark.parametrize("command", TO_THE_SCREEN)
def test_a_closed_pipe_ends_it_quietly(start, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(command, SHORT, stdout=writer)
    os.close(writer)
    status, errors = ending(process)
    assert status == 1
    assert "plyground:" not in errors


@pytest.mark.parametrize("command", TO_THE_SCREEN)
def test_it_needs_no_home_to_write_in(start, tmp_path, command):
    nowhere = str(tmp_path / "out.svg" / "home")
    process = start(command, SHORT, env=os.environ | {"HOME": nowhere, "PLYGROUND_DATA": nowhere})
    assert ending(process)[0] == 0
