"""What one call costs in a Python loop, and how soon a process gets to its first."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final

import plyground
from benchmarks.interfaces.jobs import LEVEL, random_board
from plyground.bench import Figure, medians
from plyground.game import Board, Move, traits
from plyground.games.reversi import Reversi, matrix

_PLIES: Final = range(10, 50, 2)
_SECONDS_EACH: Final = 0.02
_STARTS: Final = {
    "python": ("-c", "pass"),
    "import plyground": ("-c", "import plyground"),
    "new_game": ("-c", "import plyground; plyground.new_game('reversi')"),
    "plyground --help": ("-m", "plyground", "--help"),
    "plyground analyse --depth 1": ("-m", "plyground", "analyse", "reversi", "--depth", "1"),
}


def figures(game: str = "") -> Iterator[Figure]:
    """Processor time a call, over 20 positions of seeded random play. Then start-up times."""
    for name in [game] if game else ("reversi", "morris", "tictactoe:5,5,4", "gomoku", "tetris"):
        rng = random.Random(0)
        boards = [random_board(name, rng, plies) for plies in _PLIES]
        choices = [(board, rng.choice(board.legal_actions)) for board in boards]
        for label, call in _calls(boards[0]).items():
            (seconds,) = medians(partial(_seconds_a_call, call, choices))
            yield Figure(f"{name}: {label}", 1e6 * seconds, "µs")
    for label, arguments in () if game else _STARTS.items():
        yield Figure(label, 1000 * medians(partial(_seconds_to_run, arguments))[0], "ms")


def _calls(example: Board) -> dict[str, Callable[[Board, int], object]]:
    calls: dict[str, Callable[[Board, int], object]] = {
        "result": lambda board, action: board.state.result(action),
        "actions": lambda board, _: list(board.state.actions()),
        "push and pop": _try,
        "the same by name": lambda board, action: _try(board, board.name_of(action)),
        "legal_moves": lambda board, _: Board(board.state).legal_moves,
        "copy": lambda board, _: board.copy(),
        "analyse, depth 1": lambda board, _: plyground.analyse(board, depth=1),
    }
    if traits(example.state).players == 2:
        level = plyground.player(LEVEL, example)
        calls["analyse, depth 4"] = lambda board, _: plyground.analyse(board, depth=4)
        calls[LEVEL] = lambda board, _: level(board)
    if isinstance(example.state, Reversi):
        cells = matrix.to_matrix(example)
        calls["to_matrix"] = lambda board, _: matrix.to_matrix(board)
        calls["from_matrix"] = lambda *_: matrix.from_matrix(cells)
        calls["successors"] = lambda board, _: matrix.successors(board)
    return calls


def _try(board: Board, move: Move) -> None:
    board.push(move)
    board.pop()


def _seconds_a_call(
    call: Callable[[Board, int], object], choices: Sequence[tuple[Board, int]]
) -> float:
    call(*choices[0])
    started, count = time.process_time(), 0
    while (seconds := time.process_time() - started) < _SECONDS_EACH:
        for board, action in choices:
            call(board, action)
        count += len(choices)
    return seconds / count


def _seconds_to_run(arguments: Sequence[str]) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started
