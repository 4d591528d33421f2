"""The last two empty squares, played out with no list of moves and no new position."""

from typing import Final

from plyground.native import constant_words, lowest_bit, popcount, shift_right, wrap

from .bitboards import COLUMN_A, LAST_SQUARE, SQUARES, WIDTH, bit, flips

CLOSING_SQUARES: Final = 2

_LINE: Final = (1 << WIDTH) - 1
_LAST_ROW: Final = SQUARES - WIDTH
# Multiplying by this brings the squares of column a into the last row, in their order.
_COLUMN_TO_ROW: Final = 0x0102040810204080
_NO_MOVE: Final = -2 * SQUARES


def _turned_on_line(mine: int, place: int) -> int:
    """How many discs I turn on a line that is full but for the place."""
    own = [other for other in range(WIDTH) if mine >> other & 1]
    before = min((place - other - 1 for other in own if other < place), default=0)
    return before + min((other - place - 1 for other in own if other > place), default=0)


def _diagonal(square: int, slope: int) -> int:
    row, column = divmod(square, WIDTH)
    rows = ((row + slope * (other - column), other) for other in range(WIDTH))
    return wrap(sum(1 << WIDTH * y + x for y, x in rows if 0 <= y < WIDTH))


# For each line of my discs, a byte for each place.
_TURNED: Final = constant_words(
    sum(_turned_on_line(mine, place) << WIDTH * place for place in range(WIDTH))
    for mine in range(_LINE + 1)
)
_RISING: Final = constant_words(_diagonal(square, -1) for square in range(SQUARES))
_FALLING: Final = constant_words(_diagonal(square, 1) for square in range(SQUARES))


def _gathered(squares: int, multiplier: int) -> int:
    return shift_right(wrap(squares * multiplier), _LAST_ROW)


def _turned_by_last_move(mine: int, square: int) -> int:
    row, column = square // WIDTH, square % WIDTH
    by_column = _TURNED[shift_right(mine, row * WIDTH) & _LINE]
    by_column += _TURNED[_gathered(mine & _RISING[square], COLUMN_A)]
    by_column += _TURNED[_gathered(mine & _FALLING[square], COLUMN_A)]
    by_row = _TURNED[_gathered(shift_right(mine, column) & COLUMN_A, _COLUMN_TO_ROW)]
    return shift_right(by_column, column * WIDTH) + shift_right(by_row, row * WIDTH) & _LINE


def _with_one(mine: int, theirs: int, square: int, area: int) -> int:
    """My final lead, when I am to move and one square is empty."""
    square &= LAST_SQUARE
    lead = 2 * popcount(mine) + 1 - area
    turned = _turned_by_last_move(mine, square)
    if turned:
        return lead + 2 * turned + 1
    turned = _turned_by_last_move(theirs, square)
    if turned:
        return lead - 2 * turned - 1
    return lead + 1 if lead > 0 else lead - 1


def _after(mine: int, theirs: int, square: int, last: int, area: int) -> int:
    flipped = flips(mine, theirs, square)
    if flipped == 0:
        return _NO_MOVE
    return -_with_one(theirs ^ flipped, mine | flipped | bit(square), last, area)


def _with_two(mine: int, theirs: int, first: int, second: int, area: int, beta: int) -> int:
    lead = _after(mine, theirs, first, second, area)
    return lead if lead >= beta else max(lead, _after(mine, theirs, second, first, area))


def closing_lead(mine: int, theirs: int, empty: int, area: int, alpha: int, beta: int) -> int:
    """My final lead with one or two squares empty, of `area`. Outside the window, it is a bound."""
    first, rest = lowest_bit(empty), wrap(empty & empty - 1)
    if rest == 0:
        return _with_one(mine, theirs, first, area)
    second, floor = lowest_bit(rest), _NO_MOVE + 1
    lead = _with_two(mine, theirs, first, second, area, max(beta, floor))
    if lead != _NO_MOVE:
        return lead
    lead = _with_two(theirs, mine, first, second, area, max(-alpha, floor))
    if lead != _NO_MOVE:
        return -lead
    lead = popcount(mine) - popcount(theirs)
    return lead + CLOSING_SQUARES * ((lead > 0) - (lead < 0))
