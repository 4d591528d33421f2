"""Reads what a course wrote, and refuses a file that is damaged or meant for something else."""

import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from plyground.game import InputError

# By name: an array's type and its shape, in which None allows any length.
Layout = Mapping[str, tuple[DTypeLike, tuple[int | None, ...]]]


def read_arrays(
    path: str | os.PathLike[str], layout: Layout, maker: str
) -> dict[str, NDArray[Any]]:
    """The file's arrays. `maker` is the command that writes it. Each has a checksum in the file."""
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as file:
            arrays = {name: np.lib.format.read_array(file.open(f"{name}.npy")) for name in layout}
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or 'it is damaged'}") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, NotImplementedError):
        raise InputError(f"{path} is damaged, or was not written by `{maker}`") from None
    for name, (kind, shape) in layout.items():
        found = arrays[name]
        lengths = zip(shape, found.shape, strict=False)
        fits = found.ndim == len(shape) and all(want in (None, have) for want, have in lengths)
        if not (fits and found.dtype == kind and np.isfinite(found).all()):
            raise InputError(f"{path} does not fit: `{maker}` writes other {name}")
    return {name: np.ascontiguousarray(found) for name, found in arrays.items()}
