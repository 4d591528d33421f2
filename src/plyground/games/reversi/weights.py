"""The network's weights as a file, written by `plyground train reversi`."""

import functools
import os
from pathlib import Path
from typing import Final

import numpy as np

from plyground.training.files import Layout, read_arrays

from .bitboards import SQUARES
from .network import DEPTHS, LANES, LAYER_ROWS, ROWS, Network, network_of
from .rules import Reversi

WEIGHTS_FILE: Final = "reversi.npz"

_LAYOUT: Final[Layout] = {
    "rows": (np.int8, (ROWS, LANES)),
    "layers": (np.float32, ((SQUARES + 1) * LAYER_ROWS, LANES)),
    "errors": (np.uint8, (SQUARES + 1, DEPTHS, DEPTHS)),
}


def read_network(state: Reversi, path: str | os.PathLike[str]) -> Network:
    """The evaluator in a file of weights, for an engine's `evaluate`."""
    return network_of(**read_arrays(path, _LAYOUT, "train reversi"))


def shipped_network(state: Reversi) -> Network:
    """The evaluator that comes with the package."""
    return _shipped()


@functools.cache
def _shipped() -> Network:
    return read_network(Reversi(), Path(__file__).with_name(WEIGHTS_FILE))
