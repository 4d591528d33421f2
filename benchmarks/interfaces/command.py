"""Each job on the command line, run in this process so that start-up is counted apart."""

import contextlib
import json
import re
import runpy
import shlex
import sys
from typing import Any

from benchmarks.interfaces.jobs import LEVEL, TABLES, Job
from plyground.game import InputError


def _output(job: Job, *words: object, **options: object) -> str:
    """What `python -m plyground` prints."""
    sys.argv[1:] = [*map(str, words), *(f"--{name}={value}" for name, value in options.items())]
    with job.file.with_name("output").open("w+") as output, contextlib.redirect_stdout(output):
        try:
            runpy.run_module("plyground")
        except SystemExit as ending:
            if ending.code:
                raise InputError(f"`plyground {shlex.join(sys.argv[1:])}` failed") from None
        output.seek(0)
        return output.read()


def _last_record(job: Job, *words: object, **options: object) -> Any:
    return json.loads(_output(job, *words, "--json", **options).splitlines()[-1])


def play(job: Job) -> int:
    games = (_output(job, "play", job.game, LEVEL, LEVEL) for _ in range(job.size))
    return sum(len(re.findall("Moves: (.*)", game)[0].split()) for game in games)


def drop(job: Job) -> int:
    _output(job, "play", job.game, "classic", pieces=job.size, seed=job.seed)
    return job.size


def analyse(job: Job) -> int:
    options = {"moves": job.boards[0][1], "time": job.seconds, "threads": 1}
    return int(_last_record(job, "analyse", job.game, "--all", **options)["nodes"])


def solve(job: Job) -> int:
    _output(job, "solve", job.game, job.file, threads=1)
    return job.size


def review(job: Job) -> int:
    _output(job, "review", job.file, depth=job.review_depth, workers=0)
    return job.size


def read(job: Job) -> int:
    return _output(job, "convert", job.file, "--list").count("\n")


def convert(job: Job) -> int:
    _output(job, "convert", job.file, "--force", output=f"{job.file}.json")
    return job.size


def match(job: Job) -> int:
    _output(job, "match", job.game, LEVEL, "random", games=job.size, seed=job.seed, workers=0)
    return job.size


def score(job: Job) -> int:
    options = {"games": job.size, "seed": job.seed, "workers": 0}
    return int(_last_record(job, "score", job.game, "dt10", **options)["moves"])


def tree(job: Job) -> int:
    for _, moves in job.boards:
        _output(job, "tree", job.game, moves=moves)
    return job.size


def tables(job: Job) -> int:
    job.forget_data()
    _output(job, "tables", "build", job.game, TABLES[job.size], threads=1)
    return job.size


def train(job: Job) -> int:
    job.forget_data()
    _output(job, "train", job.game, rounds=job.size, seed=0, workers=1)
    return job.size
