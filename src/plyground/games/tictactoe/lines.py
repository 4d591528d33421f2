"""Lines on a bitboard of any width.

A row takes `stride` bits, at least one more than the board has columns, so no line runs over an
edge. A window is `length` cells in a line. It is open for a side if the other has no stone in it.
"""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from plyground.native.wide import wide_lowest_bit, wide_popcount

DIRECTIONS: Final = 4
# A window with this many gaps or more counts as one with just this many, which overrates it.
_MOST_GAPS: Final = 5
CERTAINTY: Final = 1 << _MOST_GAPS


class Side(NamedTuple):
    """One side's view of the board."""

    stones: int
    empty: int
    length: int
    stride: int


class Windows(NamedTuple):
    """The first cells of the open windows in one direction: all of them, and by their gaps."""

    open: int
    one_gap: int
    two_gaps: int
    three_gaps: int
    four_gaps: int


def step_of(direction: int, stride: int) -> int:
    """How far apart a line's cells are: across, down to the left, down, or down to the right."""
    return 1 if direction == 0 else stride + direction - 2


def cells_of(bits: int) -> Iterator[int]:
    """The numbers of the set bits."""
    while bits:
        yield wide_lowest_bit(bits)
        bits &= bits - 1


def lowest(cells: int) -> int:
    """The first of the cells, or none."""
    return cells & ~(cells - 1)


def _windows(side: Side, step: int) -> Windows:
    stones, gaps = side.stones, side.empty
    whole, one, two, three, four = stones, gaps, gaps ^ gaps, gaps ^ gaps, gaps ^ gaps
    still_open = stones | gaps
    for _ in range(side.length - 1):
        stones, gaps = stones >> step, gaps >> step
        four = four & stones | three & gaps
        three = three & stones | two & gaps
        two = two & stones | one & gaps
        one = one & stones | whole & gaps
        whole &= stones
        still_open &= stones | gaps
    return Windows(still_open, one, two, three, four)


def _gaps_in(starts: int, side: Side, step: int) -> int:
    if starts:
        for _ in range(side.length - 1):
            starts |= starts << step
    return starts & side.empty


def in_any_direction(find: Callable[[Side, int], int], side: Side) -> int:
    """The cells that `find` gives for a row, a column or a diagonal."""
    # Written out, so that each shift is by a constant.
    return (
        find(side, 1)
        | find(side, side.stride - 1)
        | find(side, side.stride)
        | find(side, side.stride + 1)
    )


def completed(side: Side, step: int) -> int:
    """The first cells of lines that are complete."""
    whole = side.stones
    for _ in range(side.length - 1):
        whole &= whole >> step
    return whole


def winning(side: Side, step: int) -> int:
    """Cells that complete a line."""
    return _gaps_in(_windows(side, step).one_gap, side, step)


def threatening(side: Side, step: int) -> int:
    """Cells that leave a line one short."""
    return _gaps_in(_windows(side, step).two_gaps, side, step)


def nearly_winning(side: Side, step: int) -> int:
    """Cells that complete a line or leave it one short."""
    windows = _windows(side, step)
    return _gaps_in(windows.one_gap | windows.two_gaps, side, step)


def _count_fours(side: Side, step: int, counted: tuple[int, int]) -> tuple[int, int]:
    once, twice = counted
    cells = _windows(side, step).two_gaps
    if cells:
        for _ in range(side.length):
            once, twice = once | cells, twice | once & cells
            cells <<= step
    return once & side.empty, twice & side.empty


def fours(side: Side) -> tuple[int, int]:
    """Cells that leave a window one short, and those of them that leave two windows so."""
    nothing = side.empty ^ side.empty
    counted = _count_fours(side, 1, (nothing, nothing))
    counted = _count_fours(side, side.stride - 1, counted)
    counted = _count_fours(side, side.stride, counted)
    return _count_fours(side, side.stride + 1, counted)


def building(side: Side, step: int) -> int:
    """Cells that leave a line one or two short."""
    windows = _windows(side, step)
    return _gaps_in(windows.two_gaps | windows.three_gaps, side, step)


def useful(side: Side, step: int) -> int:
    """Cells of any line that can still be completed."""
    return _gaps_in(_windows(side, step).open, side, step)


def adjacent(side: Side, step: int) -> int:
    """Cells beside a stone."""
    return (side.stones << step | side.stones >> step) & side.empty


def _potential(side: Side, step: int) -> int:
    windows = _windows(side, step)
    # Each window counts 1 as it is open, and the rest of 2 ** (5 - gaps) by its gaps.
    return (
        wide_popcount(windows.open)
        + (CERTAINTY // 2 - 1) * wide_popcount(windows.one_gap)
        + (CERTAINTY // 4 - 1) * wide_popcount(windows.two_gaps)
        + (CERTAINTY // 8 - 1) * wide_popcount(windows.three_gaps)
        + (CERTAINTY // 16 - 1) * wide_popcount(windows.four_gaps)
    )


def can_be_stopped(side: Side, is_to_move: bool) -> bool:
    """Whether the other side can surely block every line, by the theorem of Erdős and Selfridge.

    Give each open window 2 ** -gaps. If these sum to less than 1 with the blocker to move, or to
    less than a half with the builder to move, the blocker always succeeds.
    """
    total = (
        _potential(side, 1)
        + _potential(side, side.stride - 1)
        + _potential(side, side.stride)
        + _potential(side, side.stride + 1)
    )
    return total < (CERTAINTY // 2 if is_to_move else CERTAINTY)
