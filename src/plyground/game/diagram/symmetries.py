"""A board's symmetries, as permutations of its places."""

import cmath
import functools
import math
from collections.abc import Callable
from typing import Any, Final

from plyground.game.diagram.layout import Layout
from plyground.game.errors import RulesError, listed, quoted

Permutation = tuple[int, ...]

MAX_SYMMETRIES: Final = 1_000
_TOLERANCE: Final = 0.05  # of a square, for points that were typed to two decimals

# Each moves a point, given as x + iy from the board's centre.
_MOTIONS: Final[dict[str, Callable[[complex], complex]]] = {
    "mirror": lambda point: -point.conjugate(),
    "flip": lambda point: point.conjugate(),
    "diagonal": lambda point: 1j * point.conjugate(),
    "half turn": lambda point: -point,
    "third turn": lambda point: point * cmath.rect(1, math.tau / 3),
    "quarter turn": lambda point: point * 1j,
    "sixth turn": lambda point: point * cmath.rect(1, math.tau / 6),
}


@functools.lru_cache(maxsize=128)
def permutation(layout: Layout, symmetry: str | tuple[Any, ...]) -> Permutation:
    """Where each place goes, walls included. A symmetry is a name, or each place's image."""
    if isinstance(symmetry, str):
        images = _moved(layout, symmetry)
    else:
        images = [layout.number(place) for place in symmetry]
    if sorted(images) != list(range(layout.size)):
        raise RulesError(f"the symmetry {quoted(symmetry)} does not map the board onto itself")
    links = set(map(frozenset, layout.links))
    for one, other in layout.links:
        if frozenset([images[one], images[other]]) not in links:
            names = f"{layout.names[one]} and {layout.names[other]}"
            raise RulesError(f"the symmetry {quoted(symmetry)} parts the neighbours {names}")
    walls = {
        frozenset(map(layout.number, place.between)): number
        for number, place in enumerate(layout.places)
        if place.between
    }
    return (*images, *(walls[frozenset(images[end] for end in ends)] for ends in walls))


def group(size: int, generators: list[Permutation]) -> list[Permutation]:
    """All that the generators make, from the identity on."""
    found = [tuple(range(size))]
    for known in found:
        products = {tuple(generator[place] for place in known) for generator in generators}
        found += sorted(products.difference(found))
        if len(found) > MAX_SYMMETRIES:
            raise RulesError(f"the symmetries make more than {MAX_SYMMETRIES:,} together")
    return found


def _moved(layout: Layout, name: str) -> list[int]:
    if name not in _MOTIONS:
        raise RulesError(f"there is no symmetry {quoted(name)}; choose {listed(_MOTIONS)}")
    points = [complex(place.x, place.y) for place in layout.places[: layout.size]]
    centre = sum(points) / len(points)
    images = (centre + _MOTIONS[name](point - centre) for point in points)
    return [at for image in images for at, it in enumerate(points) if abs(it - image) < _TOLERANCE]
