"""A diagram in characters, for a terminal."""

import itertools
import math
from collections.abc import Collection
from typing import Final, NamedTuple

from plyground.game.diagram.boards import DIE, Diagram, Piece
from plyground.game.diagram.layout import HEXAGON_PITCH, Place

_LINED_STYLES: Final = ("men",)
_CAPTIONED_STYLES: Final = ("hexagons", "pits", "table")
# Characters and lines to a square.
_PLAIN, _HEXAGONAL, _ROOMY = (3, 1), (4, 1 / HEXAGON_PITCH), (6, 2)
_BLOCK_GAP: Final = (2, 1)


class Ink(NamedTuple):
    """What a stretch of text shows, for whoever colours it."""

    role: str  # outside, label, ground, piece, legal or empty
    side: int | None = None
    is_last: bool = False
    place: str = ""


class Symbols(NamedTuple):
    """The characters to draw with."""

    sides: str = "XO"
    empty: str = "-"
    last: str = "()"  # round the last move
    throw: int | None = None  # for a die that has no count


Line = list[tuple[str, Ink]]
_GROUND, _LABEL, _OUTSIDE = Ink("ground"), Ink("label"), Ink("outside")


def plain_text(diagram: Diagram) -> str:
    """The board with its labels."""
    lines = ("".join(text for text, _ in line) for line in draw(diagram, Symbols()))
    return "\n".join(line.rstrip() for line in lines)


def draw(
    diagram: Diagram, symbols: Symbols, legal: Collection[str] = (), last: str | None = None
) -> list[Line]:
    """The board as lines of one length. `legal` and `last` are places to mark."""
    layout = diagram.layout
    # A caption that stands within the board would be in the way, so empty places show their names.
    is_named = bool(layout.captions) and diagram.style not in _CAPTIONED_STYLES
    texts = {piece: _symbol(piece, symbols) for piece in filter(None, set(diagram.pieces))}
    names = layout.names[: layout.size] if is_named else ()
    canvas = _Canvas(diagram, max(map(len, [*texts.values(), *names]), default=1))
    if diagram.style in _LINED_STYLES:
        for one, other in layout.links:
            canvas.link(layout.places[one], layout.places[other])
    for place, piece in zip(layout.places, diagram.pieces, strict=True):
        if place.between and piece is None:
            continue
        role = "piece" if piece else "legal" if place.name in legal else "empty"
        text = place.name if is_named else "+" if role == "legal" else symbols.empty
        if piece:
            text = _wall(diagram, place) if place.between else texts[piece]
        marks = symbols.last if place.name == last else "  "
        ink = Ink(role, piece.side if piece else None, place.name == last, place.name)
        canvas.write(*canvas.spot(place.x, place.y), text.join(marks), ink)
    for text, x, y in () if is_named else layout.captions:
        canvas.caption(text, x, y)
    for x, text in enumerate(layout.columns):
        canvas.write(-1, canvas.spot(x, 0)[1], text, _LABEL)
    margin = max(map(len, layout.rows), default=0)
    for y, text in enumerate(layout.rows):
        canvas.write(canvas.spot(0, y)[0], -3 - margin // 2, text.rjust(margin), _LABEL)
    return canvas.lines()


def _symbol(piece: Piece, symbols: Symbols) -> str:
    side, kind, count = piece
    if kind == DIE:
        return f"[{(symbols.throw if count is None else count) or '?'}]"
    if kind:
        letter = "n" if kind == "knight" else kind[0]
        mark = letter.lower() if side else letter.upper()
    else:
        mark = "#" * (count is None) if side is None else symbols.sides[side]
    return _printable(mark if count is None else f"{mark} {count}".lstrip())


def _wall(diagram: Diagram, wall: Place) -> str:
    """A wall's characters: along the link between dots, and across any other."""
    first = diagram.layout.places[diagram.layout.number((wall.between or "")[0])]
    is_level = abs(first.x - wall.x) > abs(first.y - wall.y)
    return "━━━" if is_level == (diagram.style == "dots") else "┃"


def _printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)[1:-1]


class _Canvas:
    def __init__(self, diagram: Diagram, widest: int) -> None:
        self._layout = layout = diagram.layout
        self._blocks = diagram.blocks
        self._marks: dict[tuple[int, int], tuple[str, Ink]] = {}
        has_counts = any(piece and piece.count is not None for piece in diagram.pieces)
        is_plain = layout.cells and layout.size == len(layout.places)
        if diagram.style == "hexagons" and is_plain:
            self._scale: tuple[float, float] = _HEXAGONAL
        else:
            is_tight = is_plain and not has_counts and diagram.style not in _LINED_STYLES
            across, down = _PLAIN if is_tight else _ROOMY
            self._scale = max(across, widest + len(Symbols().last)), down
        is_framed = layout.columns or layout.rows or diagram.blocks
        self._origin = (0.0, 0.0) if is_framed else layout.places[0][1:3]

    def spot(self, x: float, y: float) -> tuple[int, int]:
        """The line and the column for a point."""
        column, line = (
            round((at - origin) * scale) + (int(at) // self._blocks * gap if self._blocks else 0)
            for at, origin, scale, gap in zip(
                (x, y), self._origin, self._scale, _BLOCK_GAP, strict=True
            )
        )
        return line, column

    def write(self, line: int, column: int, text: str, ink: Ink) -> None:
        """Write text, centred on a column."""
        text = _printable(text)
        for at, character in enumerate(text, column - (len(text) - 1) // 2):
            self._marks[line, at] = character, ink

    def caption(self, text: str, x: float, y: float) -> None:
        """Write a label, moved off the line of the place that it is written on."""
        line, column = self.spot(x, y)
        if (line, column) in self._marks:
            line += 1 if y > (self._layout.height - 1) / 2 else -1
        self.write(line, column, text, _LABEL)

    def link(self, one: Place, other: Place) -> None:
        """Draw a line between two places."""
        (top, left), (bottom, right) = sorted([self.spot(*one[1:3]), self.spot(*other[1:3])])
        if top == bottom:
            self.write(top, (left + right) // 2, "─" * (right - left), _GROUND)
        stroke = "│" if left == right else "\\" if left < right else "/"
        for line in range(top + 1, bottom):
            column = left + math.floor((right - left) * (line - top) / (bottom - top))
            self.write(line, column, stroke, _GROUND)

    def lines(self) -> list[Line]:
        """All that was written, on a ground that reaches as far as the places do."""
        marks = self._marks
        ground = [spot for spot, (_, ink) in marks.items() if ink != _LABEL]
        down, across = (range(min(axis), max(axis) + 1) for axis in zip(*ground, strict=True))
        lines, columns = (range(min(axis), max(axis) + 1) for axis in zip(*marks, strict=True))

        def mark(line: int, column: int) -> tuple[str, Ink]:
            character, ink = marks.get((line, column), (" ", _OUTSIDE))
            is_inside = line in down and column in across
            return character, _GROUND if is_inside and ink in (_OUTSIDE, _LABEL) else ink

        def runs(line: int) -> Line:
            grouped = itertools.groupby((mark(line, at) for at in columns), lambda each: each[1])
            return [("".join(text for text, _ in run), ink) for ink, run in grouped]

        return list(map(runs, lines))
