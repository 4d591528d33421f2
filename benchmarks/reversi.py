"""Reversi beside Edax, OpenSpiel and easyAI."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.peers import edax as edax_peer
from benchmarks.peers import script_speed
from plyground.bench import Figure, medians, suites


def figures(
    edax: Path | None = None, openspiel: Path | None = None, easyai: Path | None = None
) -> Iterator[Figure]:
    """Each on one thread. The peers are Edax's program, and Pythons that have the two libraries."""
    depth = suites.REVERSI_PERFT_DEPTH
    peer = [partial(edax_peer.perft_speed, edax, depth)] if edax else []
    speed, *speeds = medians(suites.reversi_perft_speed, *peer)
    yield Figure(f"perft {depth}", speed, "leaves/s")
    for theirs in speeds:
        yield Figure(f"Edax perft {depth}", theirs, "leaves/s")
        yield Figure("perft / Edax", speed / theirs, "times")

    games = [board.moves for board in suites.random_positions(suites.MIDGAME_PLIES)]
    peers = {
        name: partial(script_speed, python, f"{name.lower()}_speed.py", games)
        for name, python in (("OpenSpiel", openspiel), ("easyAI", easyai))
        if python
    }
    speed, *speeds = medians(suites.classic_speed, *peers.values())
    yield Figure("classic", speed, "nodes/s")
    for name, theirs in zip(peers, speeds, strict=True):
        yield Figure(f"{name} alpha-beta", theirs, "nodes/s")
        yield Figure(f"classic / {name}", speed / theirs, "times")
