"""The engine's evaluation: the network's risk, and the files that hold its weights."""

import functools
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game import InputError
from plyground.native.vectors import Rows
from plyground.search.scores import MAX_ESTIMATE
from plyground.training import Arrays, weights_folder
from plyground.training.files import Layout, read_arrays

from . import network
from .grid import Grid
from .rules import Tetris

WEIGHTS: Final = "weights"
SHIPPED: Final = Path(__file__).with_name("weights")

_VERSION: Final = 1
_NETWORKS_KEPT: Final = 4


class Learned(NamedTuple):
    """The risk, negated. It is a probability, so its mean over the pieces is one too."""

    weights: Rows

    def value(self, state: Tetris, player: int, ply: int) -> float:
        # Scores are whole numbers, and a low stack's tiny risk needs the whole range of them.
        return -MAX_ESTIMATE * network.risk(state.GRID, state.stack, self.weights)

    def final_value(self, state: Tetris, player: int, ply: int) -> float:
        return float(ply - MAX_ESTIMATE)


def rows_of(weights: NDArray[np.float32]) -> Rows:
    """A view that compiled code takes as a bare pointer."""
    return weights.data.cast("B").cast("f")


def stored_form(weights: NDArray[np.float32]) -> Arrays:
    """What a file of weights holds."""
    return {"version": np.array(_VERSION), WEIGHTS: weights.astype(np.float16)}


def file_name(grid: Grid) -> str:
    """The name of the weights for a size."""
    return f"tetris-{grid.WIDTH}x{grid.HEIGHT}.npz"


def usual_file(grid: Grid) -> Path | None:
    """The shipped weights for a size, or else those that the user has trained."""
    files = (folder / file_name(grid) for folder in (SHIPPED, weights_folder()))
    return next(filter(Path.exists, files), None)


def read_network(path: Path, grid: Grid) -> Learned:
    """The network in a file that `train` wrote for this size."""
    return _read(path, grid, path.stat().st_mtime_ns if path.exists() else None)


@functools.lru_cache(maxsize=_NETWORKS_KEPT)
def _read(path: Path, grid: Grid, modified: int | None) -> Learned:
    """Unpacking takes longer than a search, and each call of `analyse` makes a new player."""
    layout: Layout = {
        "version": (np.int64, ()),
        WEIGHTS: (np.float16, (network.row_count(grid), network.LANES)),
    }
    stored = read_arrays(path, layout, f"plyground train tetris:{grid.WIDTH}x{grid.HEIGHT}")
    if (version := stored["version"].item()) != _VERSION:
        raise InputError(f"{path} has weights of version {version}, and not {_VERSION}")
    return Learned(rows_of(stored[WEIGHTS].astype(np.float32)))
