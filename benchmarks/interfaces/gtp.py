"""Each job through GTP."""

import itertools

from benchmarks.interfaces.conversation import Conversation
from benchmarks.interfaces.jobs import LEVEL, Job


def play(job: Job) -> int:
    engine, plies = Conversation("gtp", LEVEL), 0
    for _ in range(job.size):
        engine.ask("clear_board", until="=")
        colours, passes = itertools.cycle("bw"), 0
        while passes < 2:
            answer = engine.ask(f"genmove {next(colours)}", until="=")[-1]
            passes, plies = (passes + 1) * ("pass" in answer.lower()), plies + 1
    return plies - 2 * job.size
