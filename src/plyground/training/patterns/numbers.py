"""Readers, which write a state as a row of numbers: its fields, and then its own `features`."""

import enum
import struct
import zlib
from collections import deque
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from plyground.native import Words, hash_fields, optional, wrap
from plyground.native.arguments import write_numbers
from plyground.native.bits import WORD_BITS
from plyground.native.classes import field_values, is_record
from plyground.native.generic import mix

MAX_NUMBERS: Final = 1024
# The class of a record, such as a piece, becomes one of so many symbols.
_CLASS_SYMBOLS: Final = 251


@optional
def features(state: Any) -> Any:
    """Whole numbers that the learner takes as inputs besides the fields, such as a mobility."""
    return range(0)


class FieldReader(NamedTuple):
    """For rules that compile, whose states all have the same shape."""

    numbers: int

    def write(self, state: Any, words: Words, first: int) -> None:
        at, end = first + write_numbers(words, first, state), first + self.numbers
        for feature in features(state):
            if at < end:
                words[at] = int(feature)
                at += 1
        for rest in range(at, end):
            words[rest] = 0


class PathReader(NamedTuple):
    """For any other rules. Each path through the lists, dicts and sets of a state has a number."""

    numbers: int
    places: dict[int, int]  # by the hash of a path
    learns: bool = False  # whether a new path gets the next place

    def write(self, state: Any, words: Words, first: int) -> None:
        for at in range(first, first + self.numbers):
            words[at] = 0
        for path, number in leaves((state, list(features(state))), 1):
            if self.learns and len(self.places) < self.numbers:
                self.places.setdefault(path, len(self.places))
            if path in self.places:
                words[first + self.places[path]] = number


Reader = FieldReader | PathReader


def leaves(value: Any, path: int) -> Iterator[tuple[int, int]]:
    """The hash of each path in the value, and a number for what lies at its end."""
    if isinstance(value, enum.Enum):
        yield path, list(type(value)).index(value) + 1
    elif isinstance(value, int):
        yield path, wrap(value)
        if value >> WORD_BITS > 0:
            yield from leaves(value >> WORD_BITS, mix(path, -1))
    elif isinstance(value, float):
        yield path, struct.unpack("q", struct.pack("d", value))[0]
    elif isinstance(value, str) and len(value) == 1:
        yield path, ord(value)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, mix(path, hash_fields(key)))
            yield mix(path, ~hash_fields(key)), 1
    elif isinstance(value, set | frozenset):
        yield from ((mix(path, hash_fields(item)), 1) for item in value)
    elif isinstance(value, tuple | list | deque | str | bytes | bytearray):
        yield path, len(value)
        for index, item in enumerate(value):
            yield from leaves(item, mix(path, index))
    elif is_record(type(value)):
        yield path, zlib.crc32(type(value).__name__.encode()) % _CLASS_SYMBOLS
        yield from leaves(field_values(value), mix(path, -1))
    elif hasattr(value, "tolist"):
        yield from leaves(value.tolist(), path)
    elif value is None:
        yield path, -1
    elif not callable(value):
        yield from leaves(getattr(value, "__dict__", None), path)
