"""Tetris beside mdptetris and tetris-ai."""

import contextlib
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

from benchmarks.peers import run_peer
from plyground.bench import Figure, medians
from plyground.bench.suites import DT10_GAMES, TETRIS_RUNS, tetris_speed
from plyground.game import InputError
from plyground.games.tetris.house import DT10

_WIDTH: Final = 10
# mdptetris's numbers for no reward, for a lost game as the worst, and for dt10's features.
_MDPTETRIS_HEADER: Final = "0\n-1\n"
_MDPTETRIS_FEATURES: Final = (1, 2, 3, 4, 5, 6, -1, -2, -14)
_CELLS_OF_PIECE: Final = 4
_TETRIS_AI_SECONDS: Final = 3
_NEW_SCREEN: Final = b"\x1b[2J"


def figures(mdptetris: Path | None = None, tetris_ai: Path | None = None) -> Iterator[Figure]:
    """Pieces a second on one core, beside mdptetris_play_games and ozhi/tetris-ai."""
    for name, peer, program, peer_speed in (
        ("dt10 on 10x10", "mdptetris", mdptetris, _mdptetris_speed),
        ("classic on 10x20", "tetris-ai", tetris_ai, _tetris_ai_speed),
    ):
        ours = partial(tetris_speed, *TETRIS_RUNS[name])
        speeds = medians(ours, *([partial(peer_speed, program)] if program else []))
        yield Figure(name, speeds[0], "pieces/s")
        if program:
            yield Figure(f"  {peer}", speeds[1], "pieces/s")
            yield Figure("  ratio", speeds[0] / speeds[1], "times")


def _mdptetris_speed(program: Path) -> float:
    """Pieces a second. It prints only lines, so it is credited with a full board of pieces more."""
    weighed = zip(_MDPTETRIS_FEATURES, DT10, strict=True)
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "dt10.dat")
        lines = "".join(f"{feature} {weight}\n" for feature, weight in weighed)
        policy.write_text(f"{_MDPTETRIS_HEADER}{len(DT10)}\n{lines}")
        arguments = (policy, DT10_GAMES, _WIDTH, _WIDTH, Path(folder, "statistics"))
        started = time.perf_counter()
        output = run_peer(program, list(map(str, arguments)))
        seconds = time.perf_counter() - started
    if not (mean := re.search(r"Mean score: ([0-9.]+)", output)):
        raise InputError(f"{program} gave no mean score; it should be mdptetris_play_games")
    return DT10_GAMES * (float(mean[1]) + _WIDTH) * _WIDTH / _CELLS_OF_PIECE / seconds


def _tetris_ai_speed(program: Path) -> float:
    """Pieces a second, counted from the boards that it draws until it is stopped."""
    with tempfile.TemporaryFile() as screens:
        started = time.perf_counter()
        with contextlib.suppress(subprocess.TimeoutExpired):
            command = [str(program.absolute()), "-cli"]
            subprocess.run(command, stdout=screens, timeout=_TETRIS_AI_SECONDS, check=False)
        seconds = time.perf_counter() - started
        screens.seek(0)
        if not (pieces := screens.read().count(_NEW_SCREEN)):
            raise InputError(f"{program} drew no board; it should be ozhi/tetris-ai")
    return pieces / seconds
