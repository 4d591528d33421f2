"""The network's weights as files: one for each variant, written by `plyground train`."""

import functools
import os
from pathlib import Path
from typing import Final

import numpy as np

from plyground.training.files import Layout, read_arrays

from .features import ROWS
from .network import LANES, Network, packed
from .rules import Lasker, Morris, TwelveMens

_LAYOUT: Final[Layout] = {"rows": (np.int16, (ROWS, LANES))}
_FILE_NAMES: Final = {
    Morris: "morris.npz",
    TwelveMens: "morris-twelve.npz",
    Lasker: "morris-lasker.npz",
}


def file_name_of(state: Morris) -> str:
    """The name of the variant's file."""
    return next(_FILE_NAMES[rules] for rules in type(state).__mro__ if rules in _FILE_NAMES)


def read_network(state: Morris, path: str | os.PathLike[str]) -> Network:
    """The evaluator in a file. Any variant can play by the weights of any other."""
    return Network(packed(read_arrays(path, _LAYOUT, "train morris")["rows"]))


def shipped_network(state: Morris) -> Network:
    """The variant's evaluator that comes with the package."""
    return _shipped(file_name_of(state))


@functools.cache
def _shipped(file_name: str) -> Network:
    return read_network(Morris(), Path(__file__).with_name(file_name))
