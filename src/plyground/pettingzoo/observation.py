"""A state as a vector of one length, for a game that says nothing of how to observe it."""

import numbers
from collections.abc import Callable, Sequence
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plyground.game import RulesError, State
from plyground.game.notation import position_text
from plyground.native.classes import field_values, is_record

Observe: TypeAlias = Callable[[Any, int], ArrayLike]

# An integer that grows past this is taken for a bitboard.
_LARGEST_COUNT: Final = 255
_WORD_BITS: Final = 64
_SIDES: Final = ([1, 0], [0, 1])
_SPARE_TEXT: Final = 4  # so many times the longest text that was seen
_ADVICE: Final = "give the environment a function `observe(state, side)`"


def default_observer(sample: Sequence[State]) -> Observe:
    """The fields of states like these if they are numbers in one shape, and else their text."""
    try:
        return _Fields(sample)
    except (TypeError, ValueError):
        return _Text(sample)


def _numbers_in(record: Any) -> list[Any]:
    if not isinstance(record, tuple | list | np.ndarray):
        if not is_record(type(record)):
            raise TypeError(f"{record!r} is not a number")
        record = field_values(record)
    found = []
    for value in record:
        if type(value) is int or isinstance(value, numbers.Real | np.bool_):
            found.append(value)
        else:
            found += _numbers_in(value)
    return found


class _Fields:
    """The bits of each bitboard from the lowest, the other numbers, and the observer's side."""

    def __init__(self, sample: Sequence[State]) -> None:
        columns = list(zip(*map(_numbers_in, sample), strict=True))
        self._length = len(columns)
        self._bitboards = {
            index: -(-largest.bit_length() // _WORD_BITS) * _WORD_BITS
            for index, values in enumerate(columns)
            if all(type(value) is int for value in values)
            and (largest := max(map(abs, values))) > _LARGEST_COUNT
        }

    def __call__(self, state: State, side: int) -> NDArray[np.float32]:
        try:
            values = _numbers_in(state)
            if len(values) != self._length:
                raise TypeError
            packed = [_bytes(values[index], bits) for index, bits in self._bitboards.items()]
        except (TypeError, OverflowError):
            raise RulesError(f"{state!r} outgrows its observation: {_ADVICE}") from None
        for index in reversed(self._bitboards):
            del values[index]
        bits = np.unpackbits(np.frombuffer(b"".join(packed), np.uint8), bitorder="little")
        vector = np.empty(len(bits) + len(values) + len(_SIDES), np.float32)
        vector[: len(bits)], vector[len(bits) :] = bits, values + _SIDES[side]
        return vector


def _bytes(bitboard: int, bits: int) -> bytes:
    return int.to_bytes(bitboard, bits // 8, "little", signed=bitboard < 0)


class _Text:
    """The bytes of the position's text, filled up with zeros, and the observer's side."""

    def __init__(self, sample: Sequence[State]) -> None:
        self._length = _SPARE_TEXT * max(len(position_text(each).encode()) for each in sample)

    def __call__(self, state: State, side: int) -> NDArray[np.float32]:
        if len(text := position_text(state).encode()) > self._length:
            raise RulesError(f"{state!r} outgrows its observation: {_ADVICE}")
        return np.array([*text.ljust(self._length, b"\0"), *_SIDES[side]], np.float32)
