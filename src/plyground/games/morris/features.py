"""What the evaluation looks at. Each feature picks a row of weights, alike in all symmetries.

Sets of points are worked out for both sides at once: the mover's in the lower half of a word, and
the other side's in the upper.
"""

from typing import Final, Protocol, Self, TypeVar

from plyground.native import constant_words, popcount

from .bitboards import (
    BOARD,
    CORNERS,
    RING,
    TWICE,
    UPPER_HALF,
    across,
    along,
    clockwise,
    neighbours,
    side_pairs,
    spoke_pairs,
)
from .rules import FEWEST_MEN, Morris, TwelveMens

_BACK: Final = RING - 1
_RING_MASK: Final = (1 << RING) - 1

# The stages of a game. Three more follow: the mover flies, the other side does, and both.
_PLACING, _LAST_PLACINGS, _SLIDING = range(3)
_STAGES: Final = _SLIDING + 4
_LAST_IN_HAND: Final = 2

# A counted feature has a row for each stage and each pair of counts. Higher counts share the last.
_COUNTS: Final = 10
_COUNTED_FEATURES: Final = 12
_ROWS_PER_COUNTED: Final = _STAGES * _COUNTS * _COUNTS
_MEN_COUNTS: Final = TwelveMens.MEN + 1

_TERNARY: Final = constant_words(int(f"{ring:b}", 3) for ring in range(1 << RING))


def _ring_classes() -> list[int]:
    """For each way to fill a ring, a number that it shares with its rotations and mirror images."""
    numbers: dict[str, int] = {}
    fillings = [""]
    for _ in range(RING):
        fillings = [filling + owner for filling in fillings for owner in "012"]
    count = 0
    for filling in fillings:
        if filling not in numbers:
            # The last character is a midpoint, and must stay one in the mirror.
            for ring in (filling, filling[-2::-1] + filling[-1]):
                numbers |= {ring[steps:] + ring[:steps]: count for steps in range(0, RING, 2)}
            count += 1
    return [numbers[filling] for filling in fillings]


_RING_CLASS: Final = constant_words(_ring_classes())
_RING_CLASSES: Final = max(_RING_CLASS) + 1

MEN_ROWS: Final = _COUNTED_FEATURES * _ROWS_PER_COUNTED
_HAND_ROWS: Final = MEN_ROWS + _STAGES * _MEN_COUNTS * _MEN_COUNTS
_RING_ROWS: Final = _HAND_ROWS + _MEN_COUNTS * _MEN_COUNTS
# The inner and the outer ring share their rows. Each has a set for placing and one for moving.
ROWS: Final = _RING_ROWS + 2 * 2 * _RING_CLASSES
FEATURES: Final = _COUNTED_FEATURES + 5


class Tally(Protocol):
    """Whatever takes the rows, one by one. Compiled, a tuple of them would be slow to walk."""

    def add(self, row: int, /) -> Self:
        """The tally with one more row."""


AnyTally = TypeVar("AnyTally", bound=Tally)


def describe(state: Morris, tally: AnyTally) -> AnyTally:
    """The tally with the `FEATURES` rows that describe the position."""
    spokes, stage = state.SPOKES, _stage(state)
    men, foes = state.mine | state.theirs << UPPER_HALF, state.theirs | state.mine << UPPER_HALF
    empty = state.empty * TWICE

    ahead, behind = side_pairs(men, men, 1), side_pairs(men, men, _BACK)
    crossing = spoke_pairs(men, men, spokes)
    milled, gaps = (ahead | behind | crossing) & men, (ahead | behind | crossing) & empty
    closable = _entered(men, ahead, behind, crossing, spokes) & empty
    swinging = _entered(milled, ahead, behind, crossing, spokes) & empty
    reached, guarded = neighbours(men, spokes) & empty, neighbours(foes, spokes)
    approached = _entered(reached, ahead, behind, crossing, spokes) & empty
    mobile = neighbours(empty, spokes) & men
    room = (reached | neighbours(reached & ~guarded, spokes) & empty) & ~guarded

    # A man placed here would be the second on an open line, or on two lines at once.
    first, second = side_pairs(men, empty, 1), side_pairs(men, empty, _BACK)
    third = spoke_pairs(men, empty, spokes)
    forks = (first & second & CORNERS | (first | second) & third) & empty

    rings = _RING_ROWS + (stage >= _SLIDING) * 2 * _RING_CLASSES
    return (
        tally.add(_counted(0, stage, milled))
        .add(_counted(1, stage, gaps))
        .add(_counted(2, stage, closable))
        .add(_counted(3, stage, closable & ~guarded))
        .add(_counted(4, stage, swinging))
        .add(_counted(5, stage, approached & ~guarded))
        .add(_counted(6, stage, mobile))
        .add(_counted(7, stage, reached))
        .add(_counted(8, stage, room))
        .add(_counted(9, stage, mobile & milled & ~guarded))
        .add(_counted(10, stage, (first | second | third) & empty))
        .add(_counted(11, stage, forks))
        .add(MEN_ROWS + (stage * _MEN_COUNTS + state.my_count) * _MEN_COUNTS + state.their_count)
        .add(_HAND_ROWS + state.my_hand * _MEN_COUNTS + state.their_hand)
        .add(rings + _ring_class(state, 0))
        .add(rings + _ring_class(state, 1) + _RING_CLASSES)
        .add(rings + _ring_class(state, 2))
    )


def _stage(state: Morris) -> int:
    if state.my_hand > 0:
        return _PLACING if state.my_hand > _LAST_IN_HAND else _LAST_PLACINGS
    return _SLIDING + state.flies + 2 * (state.their_count == FEWEST_MEN)


def _entered(men: int, ahead: int, behind: int, crossing: int, spokes: int) -> int:
    """Of the points that would complete a line, those next to one of `men` from outside it."""
    corners = ahead & clockwise(men, _BACK) | behind & clockwise(men, 1)
    return corners & CORNERS | (ahead | behind) & across(men, spokes) | crossing & along(men)


def _counted(feature: int, stage: int, points: int) -> int:
    mine = min(popcount(points & BOARD), _COUNTS - 1)
    theirs = min(popcount(points >> UPPER_HALF), _COUNTS - 1)
    return feature * _ROWS_PER_COUNTED + (stage * _COUNTS + mine) * _COUNTS + theirs


def _ring_class(state: Morris, ring: int) -> int:
    mine, theirs = state.mine >> ring * RING & _RING_MASK, state.theirs >> ring * RING & _RING_MASK
    return _RING_CLASS[_TERNARY[mine] + 2 * _TERNARY[theirs]]
