"""The network's weights as files: one for each variant, written by `plyground train`."""

import functools
from pathlib import Path
from typing import Final

import numpy as np

from plyground.games.morris.network import packed
from plyground.games.morris.rules import Lasker, Morris, TwelveMens
from plyground.native import Words

_FILE_NAMES: Final = {
    Morris: "morris.npz",
    TwelveMens: "morris-twelve.npz",
    Lasker: "morris-lasker.npz",
}


def file_name_of(state: Morris) -> str:
    """The name of the variant's file."""
    return next(_FILE_NAMES[rules] for rules in type(state).__mro__ if rules in _FILE_NAMES)


@functools.cache
def shipped_weights(file_name: str) -> Words:
    """The weights that come with the package."""
    with np.load(Path(__file__).with_name(file_name)) as arrays:
        return packed(arrays["rows"])
