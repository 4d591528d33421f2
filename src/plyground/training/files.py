"""Reads what training wrote, and refuses a file that is damaged or meant for something else."""

import io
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
    damaged = f"is damaged, or was not written by `{maker}`"
    if not (arrays := load_arrays(path, damaged)).keys() >= layout.keys():
        raise InputError(f"{path} {damaged}")
    if name := first_misfit(arrays, layout):
        raise InputError(f"{path} does not fit: `{maker}` writes other {name}")
    return {name: np.ascontiguousarray(arrays[name]) for name in layout}


def load_arrays(path: str | os.PathLike[str], if_damaged: str) -> dict[str, NDArray[Any]]:
    """All the arrays of a `.npz` file, whatever they are."""
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as file:
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(file.read(name)))
                for name in file.namelist()
            }
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or 'it is damaged'}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError):
        raise InputError(f"{path} {if_damaged}") from None


def first_misfit(arrays: Mapping[str, NDArray[Any]], layout: Layout) -> str | None:
    """The name of an array that is missing, has another type or shape, or is not all numbers."""
    for name, (kind, shape) in layout.items():
        if (found := arrays.get(name)) is None or (found.dtype, found.ndim) != (kind, len(shape)):
            return name
        lengths = zip(shape, found.shape, strict=True)
        if not (all(want in (None, have) for want, have in lengths) and np.isfinite(found).all()):
            return name
    return None
