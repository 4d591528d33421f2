"""A slot for each ending, shared by the positions that the board's 16 symmetries make alike.

The mover's men are turned to the least of their images, which gives their class. The other side's
men, turned the same way, are ranked among the points that are left.
"""

import functools
import math
from array import array
from collections.abc import Iterator
from typing import Final, NamedTuple

from plyground.native import Words, constant_words, hash_fields, lowest_bit, popcount
from plyground.search.tablebase.contract import Endings, Table

from .bitboards import POINTS, RING, in_mills, neighbours
from .notation import WHITE
from .rules import FEWEST_MEN, Morris

MOST_MEN: Final = 6
SYMMETRIES: Final = 16

_COUNTS: Final = range(FEWEST_MEN, MOST_MEN + 1)
_ROW: Final = MOST_MEN + 1
_CHOOSE: Final = constant_words(math.comb(n, k) for n in range(POINTS + 1) for k in range(_ROW))
# Where the sets of each size start, when all are listed by size and then by rank.
_FIRST_SET: Final = constant_words(
    sum(math.comb(POINTS, smaller) for smaller in range(size)) for size in range(_ROW)
)
_RING_MASK: Final = (1 << RING) - 1


def _turned_ring(ring: int, turning: int) -> int:
    """A ring's points under one of 8 symmetries: 4 rotations, with or without a mirror."""
    direction, steps = -1 if turning & 1 else 1, turning & ~1
    return sum(1 << (direction * at + steps) % RING for at in range(RING) if ring >> at & 1)


_TURNED: Final = constant_words(
    _turned_ring(ring, turning) for turning in range(RING) for ring in range(1 << RING)
)


def image(points: int, symmetry: int) -> int:
    """The points under a symmetry. The last 8 also swap the inner ring with the outer."""
    row = (symmetry & RING - 1) << RING
    outer, inner = _TURNED[row | points & _RING_MASK], _TURNED[row | points >> 2 * RING]
    if symmetry >= RING:
        outer, inner = inner, outer
    return outer | _TURNED[row | points >> RING & _RING_MASK] << RING | inner << 2 * RING


def _rank(points: int, taken: int) -> int:
    """The place of a set, in order of value, among those of its size on the points not taken."""
    rank = size = 0
    while points:
        size += 1
        below = (points & -points) - 1
        rank += _CHOOSE[popcount(below & ~taken) * _ROW + size]
        points &= points - 1
    return rank


def _unrank(rank: int, size: int, taken: int) -> int:
    points, place = 0, POINTS - popcount(taken)
    for point in range(POINTS - 1, -1, -1):
        is_free = ~taken >> point & 1
        place -= is_free
        before = _CHOOSE[place * _ROW + size]
        # Which way this goes cannot be predicted, so arithmetic is quicker than a branch.
        is_in = is_free & (before <= rank)
        points, rank, size = points | is_in << point, rank - is_in * before, size - is_in
    return points


class MorrisNumbering(NamedTuple):
    """The slots of all endings from 3 to `MOST_MEN` a side, with no man in hand."""

    model: Morris
    starts: Words  # for each pair of counts, its first slot
    ends: Words
    classes: Words  # for each set, its class, above a bit for each symmetry to its least image
    least_images: Words  # for each size and class

    def slot_of(self, state: Morris) -> int:
        mine, theirs = popcount(state.mine), popcount(state.theirs)
        if state.my_hand or state.their_hand:
            return -1
        if max(mine, theirs) > MOST_MEN or min(mine, theirs) < FEWEST_MEN:
            return -1
        found = self.classes[_FIRST_SET[mine] + _rank(state.mine, 0)]
        number, symmetries = found >> SYMMETRIES, found & (1 << SYMMETRIES) - 1
        others = 1 << POINTS
        while symmetries:
            others = min(others, image(state.theirs, lowest_bit(symmetries)))
            symmetries &= symmetries - 1
        return (
            self.starts[mine * _ROW + theirs]
            + number * _CHOOSE[(POINTS - mine) * _ROW + theirs]
            + _rank(others, self.least_images[_FIRST_SET[mine] + number])
        )

    def state_at(self, slot: int) -> Morris:
        pair = FEWEST_MEN * _ROW + FEWEST_MEN
        while not self.starts[pair] <= slot < self.ends[pair]:
            pair += 1
        mine, theirs = divmod(pair, _ROW)
        number, rank = divmod(slot - self.starts[pair], _CHOOSE[(POINTS - mine) * _ROW + theirs])
        men = self.least_images[_FIRST_SET[mine] + number]
        return self.model.__class__(men, _unrank(rank, theirs, men), 0, 0, WHITE)

    def parents(self, state: Morris) -> Iterator[Morris]:
        # A man in a mill cannot have just moved, since that would have removed one of ours.
        movers = state.theirs & ~in_mills(state.theirs, state.SPOKES)
        while movers:
            man = movers & -movers
            movers ^= man
            sources = state.empty
            if popcount(state.theirs) > FEWEST_MEN:
                sources &= neighbours(man, state.SPOKES)
            while sources:
                source = sources & -sources
                sources ^= source
                yield state.__class__(state.theirs ^ man ^ source, state.mine, 0, 0, state.turn ^ 1)

    def leaves_table(self, state: Morris, action: int) -> bool:
        return state.resets_clock(action)


def table_name(mine: int, theirs: int) -> str:
    """The table that has the endings of so many men."""
    return f"{max(mine, theirs)}v{min(mine, theirs)}"


@functools.cache
def endings(name: str, model: Morris) -> Endings:
    """The tables of a variant."""
    classes, least_images, class_counts = _classify()
    starts, ends = (memoryview(array("q", [0] * _ROW * _ROW)) for _ in range(2))
    tables, end = [], 0
    for more in _COUNTS:
        for fewer in range(FEWEST_MEN, more + 1):
            parts = {}
            for mine, theirs in dict.fromkeys([(more, fewer), (fewer, more)]):
                start, end = end, end + class_counts[mine] * math.comb(POINTS - mine, theirs)
                starts[mine * _ROW + theirs], ends[mine * _ROW + theirs] = start, end
                parts[f"{mine}v{theirs}"] = range(start, end)
            smaller = [(more - 1, fewer), (more, fewer - 1)]
            needs = {table_name(*pair) for pair in smaller if min(pair) >= FEWEST_MEN}
            tables.append(Table(table_name(more, fewer), parts, tuple(sorted(needs))))
    numbering = MorrisNumbering(model, starts, ends, classes, least_images)
    return Endings(name, numbering, tuple(tables))


@functools.cache
def _classify() -> tuple[Words, Words, list[int]]:
    """The numbering's `classes` and `least_images`, and the number of classes for each size."""
    import numpy as np

    shifts, rings = range(0, POINTS, RING), range(1 << RING)
    turned = [
        np.array([[image(ring << shift, each) for ring in rings] for each in range(SYMMETRIES)])
        for shift in shifts
    ]
    classes, least_images, counts = array("q"), array("q"), []
    sets = np.zeros(1, np.int64)
    for size in range(_ROW):
        images = sum(
            table[:, sets >> shift & _RING_MASK]
            for table, shift in zip(turned, shifts, strict=True)
        )
        least = np.min(images, axis=0)
        distinct, numbers = np.unique(least, return_inverse=True)
        symmetries = 2 ** np.arange(SYMMETRIES) @ (images == least)
        classes.frombytes((numbers << SYMMETRIES | symmetries).tobytes())
        least_images.frombytes(np.resize(distinct, len(sets)).tobytes())
        counts.append(len(distinct))
        # The sets of one more point, in order: each top point in turn, over the sets below it.
        sets = np.concatenate([sets[: math.comb(top, size)] | 1 << top for top in range(POINTS)])
    return memoryview(classes), memoryview(least_images), counts


def symmetric_key(state: Morris) -> int:
    """The explorer's hash of a position, which is the same for the board turned or mirrored.

    Swapping the inner ring with the outer keeps the rules too, but no player sees it so.
    """
    least = (state.mine, state.theirs)
    for turning in range(1, RING):
        turned = (image(state.mine, turning), image(state.theirs, turning))
        least = turned if turned < least else least
    return hash_fields((least, state.my_hand, state.their_hand, state.turn))
