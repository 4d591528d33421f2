"""Each job through NBoard."""

from benchmarks.interfaces.conversation import Conversation
from benchmarks.interfaces.jobs import LEVEL, Job
from plyground.catalog import new_game
from plyground.files import game_files
from plyground.game import Board
from plyground.games.reversi.formats.ggf import write_game


def _set_game(board: Board) -> str:
    return f"set game {write_game(game_files.record_of(board, 'reversi'))}"


def _move(engine: Conversation, *lines: str) -> str:
    return engine.ask(*lines, "go", until="===")[-1].removeprefix("=== ").partition("/")[0]


def play(job: Job) -> int:
    engine, plies = Conversation("nboard", LEVEL), 0
    for _ in range(job.size):
        news, passes = _set_game(new_game(job.game)), 0
        while passes < 2:
            move = _move(engine, news)
            news, passes, plies = f"move {move}", (passes + 1) * (move == "PA"), plies + 1
    return plies - 2 * job.size


def analyse(job: Job) -> int:
    engine = Conversation("nboard", f"engine,threads=1,time={job.seconds}")
    answers = engine.ask(_set_game(job.board()), "hint 60", "learn", until="learned")
    return max(int(line.split()[1]) for line in answers if line.startswith("nodestats"))


def solve(job: Job) -> int:
    engine = Conversation("nboard", "engine,threads=1")
    games = map(_set_game, map(job.board, range(job.size)))
    return len([_move(engine, "set depth 60", game) for game in games])
