"""Reversi's geometry on 64-bit words: bit 0 is a1, bit 7 is h1 and bit 63 is h8."""

from typing import Final

from plyground.native import constant_words, reverse_bits, shift_right, wrap

WIDTH: Final = 8
SQUARES: Final = WIDTH * WIDTH
LAST_SQUARE: Final = SQUARES - 1

# The steps that lead to higher bits. Each line is walked both ways.
ACROSS, DOWN_LEFT, DOWN, DOWN_RIGHT = 1, WIDTH - 1, WIDTH, WIDTH + 1

COLUMN_A: Final = 0x0101010101010101
COLUMN_H: Final = wrap(COLUMN_A << WIDTH - 1)
_INNER_COLUMNS: Final = ~(COLUMN_A | COLUMN_H)
_QUADRANT: Final = 0x0F0F0F0F
_QUADRANT_ORIGINS: Final = 0x0000001100000011


def bit(square: int) -> int:
    """The bitboard of one square."""
    return wrap(1 << square)


def _ray(square: int, right: int, down: int) -> int:
    row, column = divmod(square, WIDTH)
    steps = ((row + down * step, column + right * step) for step in range(1, WIDTH))
    return sum(bit(WIDTH * y + x) for y, x in steps if y < WIDTH and 0 <= x < WIDTH)


_DIRECTIONS: Final = ((1, 0), (-1, 1), (0, 1), (1, 1))
_RAYS_PER_SQUARE: Final = len(_DIRECTIONS)
_RAYS: Final = constant_words(
    _ray(square, *way) for square in range(SQUARES) for way in _DIRECTIONS
)


def _beyond_runs(mine: int, theirs: int, step: int) -> int:
    """The squares just past each run of their discs that starts at one of mine, on one line."""
    forward, back = theirs & mine << step, theirs & shift_right(mine, step)
    forward |= theirs & forward << step
    back |= theirs & shift_right(back, step)
    # A run is at most six long: two single steps above, and two double steps here.
    pairs = theirs & theirs << step
    for _ in range(2):
        forward |= pairs & forward << 2 * step
        back |= shift_right(pairs, step) & shift_right(back, 2 * step)
    return forward << step | shift_right(back, step)


def legal_squares(mine: int, theirs: int, empty: int) -> int:
    """Where I may play."""
    inner = theirs & _INNER_COLUMNS
    found = _beyond_runs(mine, theirs, DOWN)
    found |= _beyond_runs(mine, inner, DOWN_LEFT) | _beyond_runs(mine, inner, DOWN_RIGHT)
    found |= _beyond_runs(mine, inner, ACROSS)
    return wrap(found & empty)


def _flips_onward(mine: int, theirs: int, square: int) -> int:
    flipped = 0
    for way in range(_RAYS_PER_SQUARE):
        ray = _RAYS[square * _RAYS_PER_SQUARE + way]
        # The carry stops at the first square of the ray that is not theirs.
        anchor = ((theirs | ~ray) + 1) & ray & mine
        flipped |= (anchor - (anchor != 0)) & ray
    return flipped


def flips(mine: int, theirs: int, square: int) -> int:
    """The discs that I turn over by playing on the square."""
    square &= LAST_SQUARE
    turned = _flips_onward(reverse_bits(mine), reverse_bits(theirs), LAST_SQUARE - square)
    return wrap(_flips_onward(mine, theirs, square)) | reverse_bits(turned)


def _touching(squares: int) -> int:
    beside = (squares & ~COLUMN_H) << ACROSS | shift_right(squares & ~COLUMN_A, ACROSS)
    row = squares | beside
    return wrap(beside | row << DOWN | shift_right(row, DOWN))


def neighbours(squares: int) -> int:
    """The squares themselves and all that touch them."""
    return squares | _touching(squares)


def lone_squares(empty: int) -> int:
    """The empty squares that touch no other."""
    return empty & ~_touching(empty)


def odd_quadrants(empty: int) -> int:
    """The 4x4 quarters with an odd number of empty squares: who plays there first plays last."""
    for step in (ACROSS, 2 * ACROSS, DOWN, 2 * DOWN):
        empty ^= shift_right(empty, step)
    return wrap((empty & _QUADRANT_ORIGINS) * _QUADRANT)


def _either_side(squares: int, step: int, onward: int, backward: int) -> int:
    return wrap(squares << step) & onward | shift_right(squares, step) & backward


def _safe_on_line(empty: int, board: int, step: int, onward: int, backward: int) -> int:
    """Squares that no move on this line can turn: the line is full, or ends beside them.

    `onward` and `backward` are the squares that a step either way can land on.
    """
    inside = wrap(board << step) & onward & shift_right(board, step) & backward
    for stride in (step, 2 * step, 4 * step):
        empty |= _either_side(empty, stride, onward, backward)
        onward &= wrap(onward << stride)
        backward &= shift_right(backward, stride)
    return ~(empty & inside)


def stable_discs(discs: int, empty: int, board: int) -> int:
    """Discs of one colour that can never be turned: most of them, and never one too many."""
    across = _safe_on_line(empty, board, ACROSS, ~COLUMN_A, ~COLUMN_H)
    down = _safe_on_line(empty, board, DOWN, -1, -1)
    left = _safe_on_line(empty, board, DOWN_LEFT, ~COLUMN_H, ~COLUMN_A)
    right = _safe_on_line(empty, board, DOWN_RIGHT, ~COLUMN_A, ~COLUMN_H)
    stable, known = discs & across & down & left & right, 0
    # A stable neighbour guards a line too. A step that wraps lands on an edge, safe anyway.
    while stable != known:
        known = stable
        stable = discs & (across | _either_side(known, ACROSS, -1, -1))
        stable &= down | _either_side(known, DOWN, -1, -1)
        stable &= left | _either_side(known, DOWN_LEFT, -1, -1)
        stable &= right | _either_side(known, DOWN_RIGHT, -1, -1)
    return stable
