"""How often `engine` errs in Connect Four positions whose results are known."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

from benchmarks.learning import Player
from plyground import new_game, player
from plyground.bench import Figure

# From worst to best: a full column, a loss, a draw and a win.
_RESULTS: Final = "xldw"


def figures(rules: Path, positions: list[Path], seconds: float = 0.05) -> Iterator[Figure]:
    """On one thread. A line has the columns played, from 1, and then each column's result."""
    engine = player(f"engine,time={seconds},threads=1")
    engine(new_game(rules))  # which compiles it
    for file in positions:
        yield Figure(file.stem, 100 * share_of_mistakes(rules, file, engine), "% mistakes")


def share_of_mistakes(rules: Path, file: Path, engine: Player) -> float:
    """A move is a mistake if another has a better result."""
    lines, mistakes = file.read_text().splitlines(), 0
    for columns, *results in map(str.split, lines):
        board = new_game(rules, moves=list(columns))
        mistakes += results[board.action_of(engine(board))] != max(results, key=_RESULTS.index)
    return mistakes / len(lines)
