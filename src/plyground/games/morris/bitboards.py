"""The 24 points as bits: a byte for each ring from the outside in, clockwise from the top.

The masks are repeated in the upper half of the word, so one call can serve both sides at once.
`spokes` are the points on a line across the rings: the midpoints, and in Twelve Men's all of them.
"""

from typing import Final

POINTS: Final = 24
RING: Final = 8
BOARD: Final = (1 << POINTS) - 1
UPPER_HALF: Final = 32
TWICE: Final = 1 | 1 << UPPER_HALF

_EACH_RING: Final = 0x010101 * TWICE
_EVERY_POINT: Final = BOARD * TWICE
MIDPOINTS: Final = 0x55 * _EACH_RING
CORNERS: Final = 0xAA * _EACH_RING
_OUTER: Final = 0xFF * TWICE


def clockwise(points: int, steps: int) -> int:
    """Each point moved along its ring, by 0 to 7 steps."""
    wrapped = ((1 << steps) - 1) * _EACH_RING
    return points << steps & _EVERY_POINT & ~wrapped | points >> RING - steps & wrapped


def along(points: int) -> int:
    """The neighbours on the same ring."""
    return clockwise(points, 1) | clockwise(points, RING - 1)


def across(points: int, spokes: int) -> int:
    """The neighbours on the next ring."""
    return (points << RING | points >> RING) & spokes


def neighbours(points: int, spokes: int) -> int:
    """The points that are one step from any of these."""
    return along(points) | across(points, spokes)


def _inwards(points: int) -> int:
    return points << RING & _EVERY_POINT | points >> 2 * RING & _OUTER


def spoke_pairs(first: int, second: int, spokes: int) -> int:
    """The points whose spoke has, as its other two, one of `first` and one of `second`."""
    near, far = _inwards(first), _inwards(second)
    return (near & _inwards(far) | _inwards(near) & far) & spokes


def side_pairs(first: int, second: int, steps: int) -> int:
    """As `spoke_pairs`, for a ring's sides. `steps` (1 or 7) chooses one of a corner's two."""
    near, other = clockwise(first, steps), clockwise(second, steps)
    back = RING - steps
    corners = near & clockwise(other, steps) | clockwise(near, steps) & other
    midpoints = near & clockwise(second, back) | clockwise(first, back) & other
    return corners & CORNERS | midpoints & MIDPOINTS


def closing_points(men: int, spokes: int) -> int:
    """The points, empty or not, that make a mill with two of these men."""
    sides = side_pairs(men, men, 1) | side_pairs(men, men, RING - 1)
    return sides | spoke_pairs(men, men, spokes)


def in_mills(men: int, spokes: int) -> int:
    """Those of the men that stand in a mill."""
    return men & closing_points(men, spokes)
