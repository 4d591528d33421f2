"""The network's weights as files: one for each variant, written by `plyground train`."""

import functools
import os
import zipfile
import zlib
from pathlib import Path
from typing import Final

import numpy as np

from plyground.game import InputError
from plyground.games.morris.features import ROWS
from plyground.games.morris.network import LANES, Network, packed
from plyground.games.morris.rules import Lasker, Morris, TwelveMens

_FILE_NAMES: Final = {
    Morris: "morris.npz",
    TwelveMens: "morris-twelve.npz",
    Lasker: "morris-lasker.npz",
}


def file_name_of(state: Morris) -> str:
    """The name of the variant's file."""
    return next(_FILE_NAMES[rules] for rules in type(state).__mro__ if rules in _FILE_NAMES)


def read_network(path: str | os.PathLike[str]) -> Network:
    """The evaluator in a file of weights, for an engine's `evaluate`."""
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as file, file.open("rows.npy") as content:
            rows = np.lib.format.read_array(content)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        rows = None
    if rows is None or rows.shape != (ROWS, LANES) or rows.dtype != np.int16:
        raise InputError(f"{path} is not a file of weights from this version's `train morris`")
    return Network(packed(rows))


@functools.cache
def shipped_network(file_name: str) -> Network:
    """The evaluator that comes with the package."""
    return read_network(Path(__file__).with_name(file_name))
