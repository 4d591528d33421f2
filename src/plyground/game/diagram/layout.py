"""The geometry of a board: its places, where they lie, their neighbours and their symmetries."""

import cmath
import functools
import itertools
import math
import re
import string
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from plyground.game.errors import RulesError, listed, quoted

MAX_PLACES: Final = 2_500
HEXAGON_PITCH: Final = math.sqrt(3) / 2  # between the rows of hexagons that are one unit wide
_KEPT_LAYOUTS: Final = 128
_CAPTION_GAP: Final = 0.2
_HEXAGON_CAPTION_GAP: Final = 1.05
_HEXAGON_MARGIN: Final = 0.25
_CORNER_CAPTION_INSET: Final = 0.37
_DIGITS: Final = 4
_NAME: Final = re.compile(r"[^\s,/=:]+")

Labels = tuple[tuple[str, ...], tuple[str, ...]]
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


class Place(NamedTuple):
    """Where a piece can stand. `x` and `y` are its centre, from the top left, in squares."""

    name: str
    x: float
    y: float
    width: float = 1
    height: float = 1
    between: tuple[str, str] | None = None  # for a wall's place


class Caption(NamedTuple):
    """A label that is written on the board."""

    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Wall:
    """The place between two neighbours."""

    one: Any
    other: Any


@dataclass(frozen=True, eq=False)
class Layout:
    """A board's places. It reaches from -0.5 to `width - 0.5`, and likewise down."""

    places: tuple[Place, ...] = ()  # those of walls come last
    width: float = 0
    height: float = 0
    links: tuple[tuple[int, int], ...] = ()  # the pairs of neighbours
    columns: tuple[str, ...] = ()  # the labels in the frame
    rows: tuple[str, ...] = ()  # from the top
    captions: tuple[Caption, ...] = ()
    cells: tuple[tuple[int, int], ...] = ()  # on a grid, each place's row and column

    @functools.cached_property
    def size(self) -> int:
        """The number of places, those of walls aside."""
        return sum(place.between is None for place in self.places)

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each place."""
        return tuple(place.name for place in self.places)

    @functools.cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each place, the numbers of those next to it."""
        found: list[set[int]] = [set() for _ in range(self.size)]
        for one, other in self.links:
            found[one].add(other)
            found[other].add(one)
        return tuple(tuple(sorted(each)) for each in found)

    @functools.cached_property
    def numbers(self) -> dict[Hashable, int]:
        """Each place's number, by that number, by its name and by its row and column."""
        ways: list[Iterable[Hashable]] = [range(self.size), self.names, self.cells]
        return {key: number for way in ways for number, key in enumerate(way)}

    def number(self, place: Any) -> int:
        """The number of a place or a `Wall`, however it is written."""
        if isinstance(place, Wall):
            ends = sorted([self.number(place.one), self.number(place.other)])
            if (name := _wall_name(*(self.names[end] for end in ends))) not in self.numbers:
                raise RulesError(f"there is no wall {name}: it needs `walls=` and two neighbours")
            return self.numbers[name]
        try:
            return self.numbers[place]
        except (KeyError, TypeError):
            cell = f", a (row, column) up to {self.cells[-1]}" if self.cells else ""
            raise RulesError(
                f"{quoted(place)} is not a place: write a number from 0 to {self.size - 1}{cell} "
                f"or a name such as {self.names[0]!r}"
            ) from None


@functools.lru_cache(maxsize=_KEPT_LAYOUTS)
def grid(
    columns: int,
    rows: int,
    *,
    slanted: bool,
    upward: bool,
    diagonals: bool,
    without: tuple[tuple[int, int], ...],
    names: tuple[str, ...] | None,
    labels: Labels | None,
) -> Layout:
    """Squares or points, or hexagons if each row is `slanted` half a place to the right."""
    if not all(type(size) is int and size > 0 for size in (columns, rows)):
        raise RulesError(f"a grid needs its numbers of columns and rows, not {columns!r}, {rows!r}")
    _check_size(columns * rows)
    cells = [cell for cell in itertools.product(range(rows), range(columns)) if cell not in without]
    letters, digits = tuple(map(_letters, range(columns))), tuple(map(str, range(1, rows + 1)))
    # Places with names of their own carry those, in place of coordinates.
    is_captioned = bool(names) and not labels
    across, down = labels or (((), ()) if is_captioned else (letters, digits))
    if len(across) not in (0, columns) or len(down) not in (0, rows):
        raise RulesError(f"`labels` needs {columns} for the columns and {rows} for the rows")
    names = names or tuple(letters[column] + digits[row] for row, column in cells)
    _check_names(names, len(cells))

    def centre(row: float, column: float) -> tuple[float, float]:
        y = rows - 1 - row if upward else row
        return (column + row / 2, y * HEXAGON_PITCH) if slanted else (column, y)

    steps = [(0, 1), (1, 0), *[(1, -1)] * (slanted or diagonals), *[(1, 1)] * diagonals]
    numbers = {cell: number for number, cell in enumerate(cells)}
    links = tuple(
        (numbers[row, column], numbers[row + below, column + right])
        for row, column in cells
        for below, right in steps
        if (row + below, column + right) in numbers
    )
    places = tuple(Place(name, *centre(*cell)) for name, cell in zip(names, cells, strict=True))
    if not slanted:
        down, inset = down[::-1] if upward else down, _CORNER_CAPTION_INSET
        own = (Caption(name, x - inset, y - inset) for name, x, y, *_ in places if is_captioned)
        return Layout(places, columns, rows, links, across, down, tuple(own), tuple(cells))
    gap = _HEXAGON_CAPTION_GAP
    # A column that starts below the top has its label at the bottom, clear of those of the rows.
    ends = {at: -gap if (0, at) in numbers else row + gap for row, at in cells}
    lefts = dict(reversed(cells))
    captions = [Caption(across[at], *centre(ends[at], at)) for at in ends if across]
    captions += [Caption(down[at], *centre(at, lefts[at] - gap)) for at in lefts if down]
    return _fitted(places, links, captions, tuple(cells), margin=_HEXAGON_MARGIN)


@functools.lru_cache(maxsize=_KEPT_LAYOUTS)
def graph(
    points: tuple[tuple[str, tuple[float, ...]], ...],
    lines: tuple[tuple[Any, ...], ...],
    labels: Labels | None,
) -> Layout:
    """Places anywhere, scaled so that the nearest two touch. A line links each of its places."""
    _check_size(len(points))
    _check_names([name for name, _ in points], len(points))
    for name, point in points:
        if len(point) not in (2, 4) or not all(isinstance(each, int | float) for each in point):
            raise RulesError(f"{name} needs (x, y) or (x, y, width, height), not {quoted(point)}")
    pairs = itertools.combinations(points, 2)
    unit = min((math.dist(one[1][:2], other[1][:2]) for one, other in pairs), default=1)
    if not unit:
        raise RulesError("two places lie on the same point")
    places = [Place(name, x / unit, y / unit, *size) for name, (x, y, *size) in points]  # type: ignore[arg-type]
    number = Layout(tuple(places)).number
    ends = (pair for line in lines for pair in itertools.pairwise(map(number, line)))
    links = tuple(sorted({(min(pair), max(pair)) for pair in ends}))
    if labels:
        fitted = _fitted(places, links, [], (), margin=0)
        return Layout(fitted.places, fitted.width, fitted.height, links, *labels)
    middle = sum(place.y for place in places) / len(places)
    captions = [
        Caption(name, x, y + math.copysign(height / 2 + _CAPTION_GAP / 2, round(y - middle, 2) + 0))
        for name, x, y, _, height, _ in places
    ]
    return _fitted(places, links, captions, (), margin=0)


@functools.lru_cache(maxsize=_KEPT_LAYOUTS)
def with_walls(layout: Layout) -> Layout:
    """The layout with a place between each pair of neighbours, but for a grid's diagonal ones."""
    walls = []
    for one, other in ((layout.places[a], layout.places[b]) for a, b in layout.links):
        if not layout.cells or round(math.dist(one[1:3], other[1:3]), 2) == 1:
            x, y, ends = (one.x + other.x) / 2, (one.y + other.y) / 2, (one.name, other.name)
            walls.append(Place(_wall_name(*ends), x, y, between=ends))
    rest = layout.links, layout.columns, layout.rows, layout.captions, layout.cells
    return Layout((*layout.places, *walls), layout.width, layout.height, *rest)


def _fitted(
    places: Sequence[Place],
    links: tuple[tuple[int, int], ...],
    captions: Sequence[Caption],
    cells: tuple[tuple[int, int], ...],
    margin: float,
) -> Layout:
    """The smallest board that holds the places and their captions."""
    boxes = [(at.x, at.y, at.width / 2 + margin, at.height / 2 + margin) for at in places]
    boxes += [(at.x, at.y, _CAPTION_GAP / 2, _CAPTION_GAP / 2) for at in captions]
    left, right = min(x - w for x, _, w, _ in boxes), max(x + w for x, _, w, _ in boxes)
    top, bottom = min(y - h for _, y, _, h in boxes), max(y + h for _, y, _, h in boxes)

    def moved(at: Any) -> Any:
        return at._replace(x=_rounded(at.x - left - 0.5), y=_rounded(at.y - top - 0.5))

    size = _rounded(right - left), _rounded(bottom - top)
    written = tuple(map(moved, captions))
    return Layout(tuple(map(moved, places)), *size, links, captions=written, cells=cells)


def _rounded(length: float) -> float:
    rounded = round(length, _DIGITS)
    return int(rounded) if rounded == int(rounded) else rounded


def _letters(column: int) -> str:
    """A column's letters: a to z, and then aa."""
    before, last = divmod(column, len(string.ascii_lowercase))
    return (_letters(before - 1) if before else "") + string.ascii_lowercase[last]


def _wall_name(one: str, other: str) -> str:
    return f"{one}:{other}"


def _check_size(places: int) -> None:
    if not 0 < places <= MAX_PLACES:
        raise RulesError(f"a board has from 1 to {MAX_PLACES:,} places, not {places:,}")


def _check_names(names: Sequence[str], places: int) -> None:
    if not places or len(names) != places or len(set(names)) != places:
        raise RulesError(f"the {places} places need a name each, and no two the same")
    for name in names:
        if not name.isprintable() or not _NAME.fullmatch(name):
            raise RulesError(f"a place's name is one word with none of , / = :, not {quoted(name)}")


@functools.lru_cache(maxsize=128)
def permutation(layout: Layout, symmetry: str | tuple[Any, ...]) -> Permutation:
    """A symmetry as a permutation of the places. It is given by name, or as each place's image."""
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


def symmetry_group(size: int, generators: list[Permutation]) -> list[Permutation]:
    """Every permutation that the generators make, starting with the identity."""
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
