"""Reads what training wrote, and refuses a file that is damaged or meant for something else."""

import functools
import io
import os
import zipfile
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Final, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from plyground.game import InputError

Evaluator = TypeVar("Evaluator")
_FILES_KEPT: Final = 4
# By name: an array's type and its shape, in which None allows any length.
Layout = Mapping[str, tuple[DTypeLike, tuple[int | None, ...]]]

# A small file that somebody has handed out could unpack to fill the memory.
_MOST_NAMED_BYTES: Final = 1 << 27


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
        return arrays_in(Path(path).expanduser().read_bytes(), f"{path} {if_damaged}")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None


def arrays_in(
    content: bytes, if_damaged: str, names: Collection[str] | None = None
) -> dict[str, NDArray[Any]]:
    """The arrays in the bytes of a `.npz` file: all, or those of these names that it has."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            parts = {part.filename.removesuffix(".npy"): part for part in file.infolist()}
            wanted = {name: it for name, it in parts.items() if names is None or name in names}
            if names and sum(part.file_size for part in wanted.values()) > _MOST_NAMED_BYTES:
                raise ValueError
            return {
                name: np.lib.format.read_array(io.BytesIO(file.read(part)))
                for name, part in wanted.items()
            }
    # Neither the archive's reader nor the arrays' says what it raises for made-up bytes.
    except Exception:
        raise InputError(if_damaged) from None


def first_misfit(arrays: Mapping[str, NDArray[Any]], layout: Layout) -> str | None:
    """The name of an array that is missing, has another type or shape, or is not all numbers."""
    for name, (kind, shape) in layout.items():
        if (found := arrays.get(name)) is None or (found.dtype, found.ndim) != (kind, len(shape)):
            return name
        lengths = zip(shape, found.shape, strict=True)
        if not (all(want in (None, have) for want, have in lengths) and np.isfinite(found).all()):
            return name
    return None
