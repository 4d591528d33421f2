"""Ctrl-C, a kill, a full disk, no home and a closed pipe, in the midst of each long command."""

import contextlib
import functools
import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.sample_records import random_record, write

pytestmark = pytest.mark.extended

PATIENCE = 200
BUSY_SECONDS = 1.5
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
        (tmp_path / f"{size}.txt").write_text(game * min(size, LONG if name == "convert" else 3000))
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


def wait_until_under_way(process, folder, meanwhile=lambda: None):
    """Until there are some results: in the journal, or in a draft that has no name."""
    deadline, watched = time.monotonic() + PATIENCE, psutil.Process(process.pid)

    def is_under_way():
        if "--journal" in process.args:
            return any(path.read_bytes().count(b"\n") > 20 for path in folder.glob("log"))
        return sum(watched.cpu_times()[:2]) > BUSY_SECONDS

    while not is_under_way():
        assert time.monotonic() < deadline
        assert process.poll() is None
        meanwhile()
        time.sleep(0.05)


def heeding_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_leaves_no_worker_and_no_half_file(start, tmp_path, name, blow):
    size = 100 * LONG if name in ("match", "tournament") else LONG
    process = start(name, size, preexec_fn=heeding_ctrl_c)
    wait_until_under_way(process, tmp_path)
    process.send_signal(blow)
    status, _ = ending(process)
    is_heeded = blow == signal.SIGINT or (blow == signal.SIGTERM and "--games" in process.args)
    assert status == (130 if is_heeded else -blow)
    assert not list(tmp_path.glob(".*"))
    keeps_games = is_heeded and name in ("match", "tournament")
    assert ((tmp_path / "out.svg").read_text() == OLD) != keeps_games


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        ("analyse reversi --time 600", ""),
        ("solve reversi", ""),
        ("perft reversi 20", ""),
        ("play reversi engine,time=600,book=off random", ""),
        ("engine --protocol gtp --player engine,time=600,book=off", "genmove b\n"),
        ("engine --protocol nboard --player engine,time=600", "hint 1\n"),
    ],
)
def test_ctrl_c_ends_a_search(start, tmp_path, command, typed):
    process = start(command, SHORT, preexec_fn=heeding_ctrl_c, stdin=subprocess.PIPE)
    process.stdin.write(typed.encode())
    process.stdin.flush()
    wait_until_under_way(process, tmp_path)
    process.send_signal(signal.SIGINT)
    assert ending(process)[0] == 130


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
    "analyse reversi --depth 2",
    "solve reversi:4",
    "perft reversi 2",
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


@pytest.mark.parametrize("command", TO_THE_SCREEN[3:])
def test_a_full_disk_under_standard_output_is_named_once(start, tmp_path, command):
    with (tmp_path / "full").open("wb") as output:
        output.seek(limit := 1 << 26)
        limiting = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
        status, errors = ending(start(command, SHORT, stdout=output, preexec_fn=limiting))
    assert (status, errors.count("File too large")) == (2, 1)


def test_it_needs_no_standard_streams(start):
    assert ending(start("convert {}.txt", SHORT, preexec_fn=lambda: os.closerange(0, 2)))[0] == 0


def test_a_calibration_that_could_not_be_kept_is_not_begun(start, tmp_path):
    environment = os.environ | {"PLYGROUND_DATA": str(tmp_path / "out.svg" / "home")}
    status, errors = ending(start("calibrate reversi --games 1000000", SHORT, env=environment))
    assert (status, "--out" in errors) == (2, True)


def test_a_game_that_outgrew_the_disk_says_so_in_its_status(start):
    limiting = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200, 200))
    process = start("play reversi greedy random --save game.pgn", SHORT, preexec_fn=limiting)
    status, errors = ending(process)
    assert (status, errors.count("game.pgn: File too large")) == (1, 1)


def test_a_terminal_that_closes_costs_a_match_no_games(tmp_path):
    window, terminal = os.openpty()
    arguments = COMMANDS["match"].format(100 * LONG).split()

    def log_in():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        os.login_tty(terminal)

    command = [sys.executable, "-m", "plyground", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=log_in) as process:
        os.close(terminal)
        try:
            os.set_blocking(window, False)
            wait_until_under_way(process, tmp_path, lambda: drain(window))
            os.close(window)
            process.wait(PATIENCE)
        finally:
            process.kill()
    assert (tmp_path / "out.svg").read_text().count("greedy") > 2


def drain(window):
    with contextlib.suppress(BlockingIOError):
        os.read(window, 1 << 16)
