import signal
import subprocess
import sys

import pytest

from plyground import new_game, solve
from tests.search.test_agreement import random_board

START = new_game("reversi").position()
LATE = [random_board(seed, 50) for seed in range(3)]


def test_analyse_streams_and_ends_with_the_result(run):
    records = run(
        "analyse", "othello", "--moves", "f5d6", "--player", "engine,depth=4", "--json"
    ).records
    assert [record["depth"] for record in records] == [1, 2, 3, 4]
    assert records[-1].keys() >= {"best", "score", "depth", "line", "nodes", "seconds"}
    assert records[-1]["best"] in new_game("reversi", moves="f5d6").legal_moves


def test_analyse_lists_every_move(run):
    out = run("analyse", "reversi:6", "--depth", "3", "--all").out
    assert [line.split()[0] for line in out.split("\n\n")[1].splitlines()] == [
        "c2",
        "b3",
        "e4",
        "d5",
    ]


def test_perft(run):
    assert run("perft", "reversi", 6, "--position", START, "--json").records[0]["leaves"] == 8200
    assert run("perft", "reversi", 3, "--no-compile").out.startswith("56 leaves")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.lower().replace("\n", "\r\n"),
        lambda text: "Endgames to study\n\n# from the club\n" + text.replace("\n", "; a1:+2;\n\n"),
        lambda text: text.replace(" ", "\t").replace("-", "."),
        lambda text: text.replace(" ", ","),
    ],
)
def test_solve_reads_a_file_as_people_save_it(run, tmp_path, saved):
    path = tmp_path / "endgames.obf"
    path.write_bytes(saved("".join(f"{board.position()}\n" for board in LATE)).encode())
    records = run("solve", "reversi", path, "--json").records
    assert [record["value"] for record in records] == [solve(board).value for board in LATE]


@pytest.mark.parametrize("line", [1, 2])
def test_a_damaged_line_is_named_before_any_work(run, tmp_path, line):
    lines = [board.position() for board in LATE]
    lines[line - 1] = lines[line - 1][1:]
    (tmp_path / "bad.obf").write_text("\n".join(lines))
    status, out, err = run("solve", "reversi", tmp_path / "bad.obf")
    assert (status, out) == (2, "")
    assert f"bad.obf line {line}" in err


def test_solve_for_the_winner_alone(run):
    for board in LATE:
        (record,) = run(
            "solve", "reversi", "--position", board.position(), "--wdl", "--json"
        ).records
        assert record["value"] == max(-1, min(1, solve(board).value))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["analyse", "chess"], ["'chess'", "reversi:6"]),
        (["analyse", "reversi:7"], ["'reversi:7'", "reversi:6"]),
        (["analyse", "reversi", "--player", "deep-blue"], ["'deep-blue'", "classic"]),
        (["analyse", "reversi", "--player", "engine,speed=9"], ["'speed'", "threads"]),
        (["analyse", "reversi", "--player", "engine,time=-1"], ["time", "above 0"]),
        (["analyse", "reversi", "--player", "engine,time=nan"], ["time", "above 0"]),
        (["analyse", "reversi", "--player", "classic,depth=deep"], ["depth", "'deep'"]),
        (["analyse", "reversi", "--player", "classic,corners=nan"], ["corners"]),
        (["analyse", "reversi", "--player", "greedy"], ["does not search"]),
        (["analyse", "reversi", "--time", "soon"], ["--time", "soon"]),
        (["analyse", "reversi", "--moves", "f5 f5"], ["move 2", "f4, d6, f6"]),
        (["analyse", "reversi", "--position", START[:-2]], ["side to move"]),
        (["analyse", "reversi", "--position", START.replace("X", "Z", 1)], ["'Z'"]),
        (["analyse", "reversi:6", "--position", START], ["36 squares"]),
        (["analyse", "reversi", "--deep"], ["--deep", "--depth"]),
        (["solve", "reversi", "missing.obf"], ["missing.obf", "No such file"]),
        (["solve", "reversi", "--threads", "0"], ["threads"]),
        (["perft", "reversi", "-1"], ["depth", "-1"]),
        (["perft", "missing.py", "1"], ["missing.py"]),
        (["dance"], ["dance", "analyse"]),
    ],
)
def test_bad_input_gets_one_line_with_the_cause_and_the_choices(run, arguments, words):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert all(word in err for word in words)


def test_ctrl_c_ends_an_analysis_with_a_move():
    command = [sys.executable, "-m", "plyground", "analyse", "reversi", "--time", "inf"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as job:
        while not job.stdout.readline().lstrip().startswith("12"):
            pass
        job.send_signal(signal.SIGINT)
        out, err = job.communicate(timeout=60)
    assert job.returncode == 130
    assert "Best move: " in out
    assert "Traceback" not in err


def test_help_loads_no_heavy_library():
    script = (
        "import sys, plyground.cli as c; c.run(['--help']); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"numba", "numpy", "llvmlite", "rich", "textual"} & set(done.stderr.split())
