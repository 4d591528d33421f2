"""The transposition table: bounds on scores, in a fixed size, shared by threads with no lock.

An entry is four words, and two entries fill a cache line. Its first word is the key mixed with
the other three, so an entry torn by two writers matches no key.
"""

import math
from collections.abc import Iterator
from typing import Final, NamedTuple

from plyground.native import Words, load_shared, memory, new_words, store_shared, wrap
from plyground.native.memory import WORD_BYTES
from plyground.search.scores import INFINITY

_CHECK, _LOWER, _UPPER, _DETAILS = range(4)
_ENTRY_WORDS: Final = 4
_BUCKET_WORDS: Final = 2 * _ENTRY_WORDS

# The details, from the lowest bit. Age and work are on top so that a comparison of whole
# words finds the entry that is least worth keeping.
_ACTION_BITS, _DEPTH_BITS, _WORK_BITS, _AGE_BITS = 18, 12, 6, 15
_LOWER_DEPTH_SHIFT: Final = _ACTION_BITS
_UPPER_DEPTH_SHIFT: Final = _LOWER_DEPTH_SHIFT + _DEPTH_BITS
_WORK_SHIFT: Final = _UPPER_DEPTH_SHIFT + _DEPTH_BITS
_AGE_SHIFT: Final = _WORK_SHIFT + _WORK_BITS
_LAST_AGE: Final = (1 << _AGE_BITS) - 1

# An entry keeps the low bits of an action. They only say which legal action to try first.
MOVE_MASK: Final = (1 << _ACTION_BITS) - 1
NO_MOVE: Final = -1
# The depth of a result that rests on no estimate.
COMPLETE: Final = (1 << _DEPTH_BITS) - 1

# The first cache line describes the table.
_INDEX_MASK, _WIDEST_MASK, _AGE, _OLDEST_AGE = range(4)
_HEADER_WORDS: Final = _BUCKET_WORDS
_MEGABYTE: Final = 1 << 20
_HUGE_PAGE_WORDS: Final = 2 * _MEGABYTE // WORD_BYTES
# A search starts in a corner of the table, which stays in the processor's cache.
_NARROW_MASK: Final = (1 << 12) - 1
_CORNER_BUCKETS: Final = 1 << 13
_NODES_PER_BUCKET: Final = 8


class Entry(NamedTuple):
    """A table entry: bounds on a position's score, and the move to try first.

    Each bound has its own depth. With one for both, a position that is reached at several depths
    would lose the one bound to each search for the other, and the search would grow exponentially.
    """

    lower: int
    lower_depth: int
    upper: int
    upper_depth: int
    move: int


class Address(NamedTuple):
    """A key, and the first of the two entries that may hold it."""

    key: int
    slot: int


def new_table(megabytes: float) -> Words:
    """An empty table: the largest power of two that fits the size, and at least two entries."""
    buckets = max(1, int(megabytes * _MEGABYTE) // (_BUCKET_WORDS * WORD_BYTES))
    buckets = 1 << buckets.bit_length() - 1
    table = new_words(_HEADER_WORDS + buckets * _BUCKET_WORDS, random_access=True)
    table[_WIDEST_MASK] = buckets - 1
    return table


def start_search(table: Words, *, forget: bool) -> None:
    """Age the entries. Forgetting them takes no time, and leaves the table as good as new."""
    if table[_AGE] == _LAST_AGE:
        table[_HEADER_WORDS:] = new_words(len(table) - _HEADER_WORDS)
        table[_AGE], forget = 0, True
    grow_older(table)
    if forget:
        table[_OLDEST_AGE] = table[_AGE]
        table[_INDEX_MASK] = table[_WIDEST_MASK] & _NARROW_MASK


def grow_older(table: Words) -> None:
    """Let new entries push out the present ones. `start_search` does this, and more."""
    table[_AGE] = min(table[_AGE] + 1, _LAST_AGE)


def widen(table: Words, nodes: float = math.inf) -> Iterator[None]:
    """Bring enough for so many nodes into use, in steps between which the caller may give up.

    The system takes a millisecond to supply each page. In a search, that would delay a stop. Any
    more than is needed would only miss the processor's cache.
    """
    mask = (1 << int(min(nodes / _NODES_PER_BUCKET, table[_WIDEST_MASK])).bit_length()) - 1
    if table[_INDEX_MASK] < mask:
        for word in range(0, (mask + 1) * _BUCKET_WORDS, _HUGE_PAGE_WORDS):
            table[word] = table[word]
            yield
        table[_INDEX_MASK] = mask


def address_of(table: Words, key: int) -> Address:
    """The address of a key in the whole table."""
    return Address(key, _HEADER_WORDS + (key & table[_INDEX_MASK]) * _BUCKET_WORDS)


def near_address_of(table: Words, key: int, thread: int) -> Address:
    """The address in a thread's corner, for a result not worth a wait for main memory."""
    index = thread * _CORNER_BUCKETS + (key & _CORNER_BUCKETS - 1)
    return Address(key, address_of(table, index).slot)


def _seal(lower: int, upper: int, details: int) -> int:
    return wrap(lower + 2 * upper) ^ details


def prefetch(table: Words, address: Address) -> None:
    """Start to fetch an entry that will be probed soon."""
    memory.prefetch(table, address.slot)


def blank() -> Entry:
    """An entry with no move and no bounds."""
    return Entry(-INFINITY, 0, INFINITY, 0, NO_MOVE)


def _read(table: Words, slot: int, key: int) -> Entry:
    lower = load_shared(table, slot + _LOWER)
    upper = load_shared(table, slot + _UPPER)
    details = load_shared(table, slot + _DETAILS)
    found = load_shared(table, slot + _CHECK) ^ _seal(lower, upper, details) == key
    if found and details >> _AGE_SHIFT >= table[_OLDEST_AGE]:
        lower_depth = details >> _LOWER_DEPTH_SHIFT & COMPLETE
        upper_depth = details >> _UPPER_DEPTH_SHIFT & COMPLETE
        return Entry(lower, lower_depth, upper, upper_depth, details & MOVE_MASK)
    return blank()


def probe(table: Words, address: Address) -> Entry:
    """The entry for the key, or a blank one."""
    key, slot = address
    entry = _read(table, slot, key)
    return entry if entry.move != NO_MOVE else _read(table, slot + _ENTRY_WORDS, key)


def store(table: Words, address: Address, entry: Entry, work: int) -> None:
    """Store the entry. Of two others, the older is replaced, or else the one of less work."""
    key, slot = address
    old = _read(table, slot, key)
    if old.move == NO_MOVE:
        other = slot + _ENTRY_WORDS
        old = _read(table, other, key)
        if old.move != NO_MOVE or _priority(table, other) < _priority(table, slot):
            slot = other
    lower, lower_depth, upper, upper_depth, move = entry
    # An old bound stays if it fits the new ones, and is as deep as the one that it replaces.
    if lower <= old.lower <= upper and (lower == -INFINITY or old.lower_depth >= lower_depth):
        lower, lower_depth = old.lower, old.lower_depth
    if lower <= old.upper <= upper and (upper == INFINITY or old.upper_depth >= upper_depth):
        upper, upper_depth = old.upper, old.upper_depth
    details = table[_AGE] << _AGE_SHIFT | work << _WORK_SHIFT | move & MOVE_MASK
    details |= lower_depth << _LOWER_DEPTH_SHIFT | upper_depth << _UPPER_DEPTH_SHIFT
    store_shared(table, slot + _CHECK, key ^ _seal(lower, upper, details))
    store_shared(table, slot + _LOWER, lower)
    store_shared(table, slot + _UPPER, upper)
    store_shared(table, slot + _DETAILS, details)


def _priority(table: Words, slot: int) -> int:
    details = load_shared(table, slot + _DETAILS)
    return details >> _WORK_SHIFT if details >> _AGE_SHIFT >= table[_OLDEST_AGE] else 0
