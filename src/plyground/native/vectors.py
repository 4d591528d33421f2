"""Short rows of numbers that compiled code keeps in vector registers.

A vector takes `+`, `-`, `*` and, if it holds floats, `/`, with a like vector or a number on the
right. `vector[lane]` reads one number, and `len(vector)` is a constant. Sums go in a fixed order,
so plain and compiled code agree to the last bit on every processor.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[Any]
# Any contiguous block of numbers. Compiled code checks no bounds in it.
Rows: TypeAlias = "NDArray[Any] | memoryview[Any]"


def load_row(rows: Rows, row: int, lanes: int) -> Vector:
    """A copy of one row. `lanes` has to be a constant."""
    return np.asarray(rows).reshape(-1, lanes)[row].copy()  # type: ignore[no-any-return]


def store_row(rows: Rows, row: int, vector: Vector) -> None:
    """Overwrite one row."""
    np.asarray(rows).reshape(-1, len(vector))[row] = vector


def converted(vector: Vector, kind: type[np.number[Any]]) -> Vector:
    """The same numbers in a type that holds them, such as `np.int16` or `np.float32`."""
    return vector.astype(kind)


def clip(vector: Vector, low: float, high: float) -> Vector:
    """Each lane held between two numbers."""
    return np.clip(vector, low, high)


def where_positive(gate: Vector, vector: Vector) -> Vector:
    """The lanes of the vector in which the gate is above zero, and zero in the others."""
    return np.where(gate > 0, vector, 0)


def square_root(vector: Vector) -> Vector:
    """The root of each float."""
    return np.sqrt(vector)


def total(vector: Vector) -> float:
    """The sum of a power of two of floats, by adding halves."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])
