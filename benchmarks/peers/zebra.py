"""Zebra's solver, `scrzebra`."""

import re
import tempfile
from pathlib import Path
from typing import Final, NamedTuple

from benchmarks.peers import run_peer
from plyground.game import Board, InputError

_TOTALS: Final = re.compile(r"Total time: +([\d.]+) s\s+Total nodes: +(\d+)")
_DISCS: Final = re.compile(r"^ *(\d+) - +(\d+)", re.MULTILINE)


class Solved(NamedTuple):
    """What it reports, by its own clock."""

    values: list[int]  # for the side to move
    nodes: int
    seconds: float


def solve(program: Path, boards: list[Board]) -> Solved:
    """On one thread. It runs in its own folder, where its weights are."""
    with tempfile.TemporaryDirectory() as folder:
        script, answers = Path(folder, "script"), Path(folder, "answers")
        script.write_text("".join(f"{board.position()}\n" for board in boards), "ascii")
        arguments = ["-n", "1", "-e", "0", "-script", str(script), str(answers)]
        printed = run_peer(program, arguments, folder=program.parent)
        discs = _DISCS.findall(answers.read_text("ascii"))
    if not (totals := _TOTALS.search(printed)) or len(discs) != len(boards):
        raise InputError(f"{program} did not answer as scrzebra does")
    leads = (int(black) - int(white) for black, white in discs)
    values = [-lead if board.turn else lead for lead, board in zip(leads, boards, strict=True)]
    return Solved(values, int(totals[2]), float(totals[1]))
