"""Reads what training wrote, and refuses a file that is damaged or meant for something else."""

import functools
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from plyground.game import InputError

Evaluator = TypeVar("Evaluator")
_FILES_KEPT: Final = 4
# By name: an array's type and its shape, in which None allows any length.
Layout = Mapping[str, tuple[DTypeLike, tuple[int | None, ...]]]


class WeightsFormat(Generic[Evaluator]):
    """A game's files of weights: their arrays, the command that makes them, and their evaluator."""

    def __init__(
        self,
        layout: Layout,
        maker: str,
        build: Callable[[dict[str, NDArray[Any]]], Evaluator],
        version: int | None = None,
    ) -> None:
        """With a `version`, a file must hold that number too."""
        self._layout = layout if version is None else {"version": (np.int64, ()), **layout}
        self._maker, self.build, self._version = maker, build, version
        # Unpacking takes longer than a search, and each call of `analyse` makes a new player.
        self._recent = functools.lru_cache(_FILES_KEPT)(self._read)
        # For a file that never changes: it gives the same object each time.
        self.shipped = functools.cache(self._read)

    def read(self, path: Path) -> Evaluator:
        """The evaluator in a file."""
        path = path.expanduser()
        try:
            modified = path.stat().st_mtime_ns
        except OSError:
            return self._read(path)  # which says what is wrong
        return self._recent(path, modified)

    def _read(self, path: Path, modified: int | None = None) -> Evaluator:
        stored = read_arrays(path, self._layout, self._maker)
        if self._version is not None and (version := stored["version"].item()) != self._version:
            raise InputError(f"{path} has weights of version {version}, and not {self._version}")
        return self.build(stored)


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
