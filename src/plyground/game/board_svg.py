"""A board as SVG, from its diagram or else from its text. A length of 1 is a square."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from plyground.drawing.markup import Markup, element
from plyground.game.contract import CHANCE, traits
from plyground.game.diagram import Diagram, Piece, Place
from plyground.game.diagram.boards import DIE
from plyground.game.notation import player_name
from plyground.game.presentation import colours_of, diagram_of, last_throw, step_of

if TYPE_CHECKING:
    from plyground.game.board import Board


class _Theme(NamedTuple):
    ground: str
    ruling: str
    label: str
    radius: float  # of a piece


_PAPER: Final = _Theme("#fffdf8", "#c9c2b2", "#625e57", 0.36)
_THEMES: Final = {
    "discs": _Theme("#2a8a5e", "#17583a", "#e2f1e9", 0.42),
    "chequered": _Theme("#efdcb9", "#b08560", "#4f3817", 0.38),
    "rack": _Theme("#2358b8", "#f3f1ec", "#e4ecfb", 0.41),
    "pits": _Theme("#c08550", "#7d4e26", "#301b08", 0.45),
    "stones": _Theme("#e2bd81", "#6b4d23", "#4f3817", 0.47),
    "men": _Theme("#cb925e", "#5a3515", "#301b08", 0.36),
    "hexagons": _Theme("#f9f3e3", "#a59c86", "#625e57", 0.36),
    "table": _Theme("#2a8a5e", "#1d6a46", "#ffffff", 0.42),
}
_DARK, _LIGHT = "#22211f", "#f7f5ef"
_PAINTS: Final = {
    "black": _DARK,
    "white": _LIGHT,
    "red": "#d9482f",
    "yellow": "#f2c230",
    "blue": "#1f74c9",
    "green": "#2f9e57",
}
_NOBODYS, _ACCENT = "#7c8490", "#ff9f1c"
_CHESS: Final = dict(
    zip(("king", "queen", "rook", "bishop", "knight", "pawn"), "♚♛♜♝♞♟", strict=True)
)
_AS_TEXT: Final = "\N{VARIATION SELECTOR-15}"  # or else the pawn is an emoji
# The pips of each face, on a grid of three by three.
_PIPS: Final = ("", "4", "08", "048", "0268", "02468", "023568")
_RIM: Final = 0.65
# In pixels.
_WIDTH, _LARGEST_SQUARE, _LEAST_SQUARE = 400, 64, 20
_FONT, _CHARACTER, _LINE, _PADDING = 13, 7.9, 18, 10


def board_svg(board: Board, width: int | None = None) -> Markup:
    """A stand-alone SVG document, with the last move marked and a line on who is to move."""
    diagram = diagram_of(board.state)
    notes = list(_notes(board, diagram))
    if diagram is None:
        rows = str(board).expandtabs().splitlines()
        across, down = _CHARACTER * max(map(len, rows), default=0) + 2 * _PADDING, 0.0
        notes, picture = [*rows, "", *notes], Markup()
    else:
        columns, lines = diagram.layout.width + 2 * _RIM, diagram.layout.height + 2 * _RIM
        square = max(_LEAST_SQUARE, min(_LARGEST_SQUARE, _WIDTH / max(columns, lines)))
        square = width / columns if width else square
        across, down = columns * square, lines * square
        picture = element(
            "g",
            *_Drawing(diagram, colours_of(board.state, diagram)).parts(_last_path(board)),
            transform=f"scale({square:.3f}) translate({_RIM + 0.5} {_RIM + 0.5})",
        )
    whole = math.ceil(max(across, _CHARACTER * max(map(len, notes)) + 2 * _PADDING))
    height = math.ceil(down + _LINE * len(notes) + _PADDING)
    texts = (
        element("text", note, x=_PADDING, y=down + _LINE * row, style="white-space:pre")
        for row, note in enumerate(notes, 1)
    )
    return element(
        "svg",
        element("title", board.position()),
        element("rect", width=whole, height=height, rx=8, fill="#f3f1ec"),
        picture,
        element("g", *texts, font_family="monospace", font_size=_FONT, fill=_DARK),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {whole} {height}",
        width=whole,
        height=height,
        style="max-width:100%;height:auto",
        role="img",
    )


def _notes(board: Board, diagram: Diagram | None) -> Iterator[str]:
    def name(side: int) -> str:
        return "Chance" if side == CHANCE else str(player_name(board.state, side))

    if diagram:
        for label, numbers in (("Score", diagram.scores), ("In hand", diagram.hands)):
            if numbers and (label == "Score" or any(numbers)):
                counts = (f"{name(side)} {number:g}" for side, number in enumerate(numbers))
                yield f"{label}: {', '.join(counts)}"
        if diagram.dice and any(diagram.dice):
            yield f"Dice: {', '.join(f'{die:g}' for die in diagram.dice if die)}"
        if Piece(kind=DIE) in diagram.pieces and (pips := last_throw(board.states, board.actions)):
            yield f"Last throw: {pips}"
    if (outcome := board.outcome()) is None:
        yield f"{name(board.turn)} to move"
    elif outcome.winner is not None:
        yield f"{name(outcome.winner)} wins"
    elif traits(board.state).players == 1:
        yield f"The score is {outcome.utility:,.10g}"
    else:
        yield "A draw"


def _last_path(board: Board) -> Sequence[str]:
    if not board.actions:
        return ()
    before = board.copy()
    move = before.pop()
    return step_of(diagram_of(before.state), before.state, board.actions[-1], move).path


def _text(text: object, x: float, y: float, size: float, fill: str) -> Markup:
    # Browsers space the letters of a tiny font badly, so a usual one is scaled down.
    return element(
        "text",
        text,
        transform=f"translate({x:.3f} {y:.3f}) scale({size / _FONT:.4f})",
        dy="0.35em",
        fill=fill,
        font_size=_FONT,
        font_family="sans-serif",
        text_anchor="middle",
    )


def _stroke(points: Iterable[tuple[float, float]], colour: str, width: float) -> Markup:
    return element(
        "polyline",
        points=_corners(points),
        fill="none",
        stroke=colour,
        stroke_width=width,
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def _corners(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.3f},{y:.3f}" for x, y in points)


def _box(place: Place, scale: float = 1.0, rounding: float = 0.0, **paint: object) -> Markup:
    """The place's rectangle, with `1 - scale` of a square taken off its sides."""
    width, height = place.width + scale - 1, place.height + scale - 1
    x, y = place.x - width / 2, place.y - height / 2
    return element("rect", x=x, y=y, width=width, height=height, rx=rounding, **paint)


def _circle(x: float, y: float, radius: float, **paint: object) -> Markup:
    return element("circle", cx=x, cy=y, r=radius, **paint)


def _hexagon(place: Place) -> list[tuple[float, float]]:
    """A hexagon's corners, clockwise from the top."""
    angles, radius = (turn * math.pi / 3 for turn in range(6)), 1 / math.sqrt(3)
    return [(place.x + radius * math.sin(it), place.y - radius * math.cos(it)) for it in angles]


class _Drawing:
    def __init__(self, diagram: Diagram, colours: Sequence[str]) -> None:
        self._diagram, self._layout, self._style = diagram, diagram.layout, diagram.style
        self._theme = _THEMES.get(diagram.style, _PAPER)
        self._paints = [_PAINTS[colour] for colour in colours]

    def parts(self, last: Sequence[str]) -> Iterator[Markup]:
        """The drawing's elements, from the back to the front."""
        layout, theme = self._layout, self._theme
        middle = Place("", (layout.width - 1) / 2, (layout.height - 1) / 2, *self._size)
        yield _box(middle, 1 + 2 * _RIM, rounding=0.2, fill=theme.ground)
        if self._style in ("stones", "men"):
            for ends in filter(self._is_ruled, layout.links):
                yield _stroke((layout.places[end][1:3] for end in ends), theme.ruling, 0.04)
        for place in layout.places[: layout.size]:
            yield self._ground(place)
        yield from self._edges()
        yield from self._labels()
        for place, piece in zip(layout.places, self._diagram.pieces, strict=True):
            if piece:
                yield from (
                    [self._wall(place, piece)] if place.between else self._piece(place, piece)
                )
        yield from self._blocks()
        for line in self._diagram.lines:
            yield _stroke((self._place(name)[1:3] for name in line), _ACCENT, 0.07)
        # In a rack a move touches its column, and not the place where the piece lands.
        for place in map(self._place, () if self._style == "rack" else last):
            if not place.between:
                ring = {"fill": "none", "stroke": _ACCENT, "stroke_width": 0.06}
                yield _circle(place.x, place.y, theme.radius + 0.04, **ring)

    @property
    def _size(self) -> tuple[float, float]:
        return self._layout.width, self._layout.height

    def _is_ruled(self, ends: Sequence[int]) -> bool:
        """Whether a link is drawn as a line. With stones, a diagonal one is not."""
        one, other = (self._layout.places[end] for end in ends)
        return self._style == "men" or one.x == other.x or one.y == other.y

    def _place(self, name: str) -> Place:
        return self._layout.places[self._layout.number(name)]

    def _paint(self, side: int | None) -> str:
        return _NOBODYS if side is None else self._paints[side]

    def _ground(self, place: Place) -> Markup:
        ruling, radius = self._theme.ruling, self._theme.radius
        match self._style:
            case "chequered":
                is_dark = round(place.x + place.y) % 2
                return _box(place, fill=ruling if is_dark else "#f8ecd4")
            case "hexagons":
                corners = _corners(_hexagon(place))
                return element(
                    "polygon", points=corners, fill="#fff", stroke=ruling, stroke_width=0.03
                )
            case "rack" | "pits" | "table":
                return _box(place, 2 * radius, rounding=radius, fill=ruling)
            case "men" | "dots":
                return _circle(place.x, place.y, 0.1, fill=self._theme.label)
            case "stones":
                return Markup()
        return _box(place, fill="none", stroke=ruling, stroke_width=0.03)

    def _edges(self) -> Iterator[Markup]:
        """The borders of a rhombus, in the colours of the sides that join them."""
        if self._style != "hexagons" or not (sides := self._diagram.edges):
            return
        cells = self._layout.cells
        rows, columns = cells[-1]
        is_upward = self._layout.places[-1].y < self._layout.places[0].y
        for (row, column), place in zip(cells, self._layout.places, strict=False):
            corners = _hexagon(place)
            if is_upward:
                corners = [(x, 2 * place.y - y) for x, y in corners]
            for is_on_it, side, run in (
                (row == 0, sides[0], (5, 0, 1)),
                (row == rows, sides[0], (2, 3, 4)),
                (column == 0, sides[-1], (3, 4, 5)),
                (column == columns, sides[-1], (0, 1, 2)),
            ):
                if is_on_it:
                    yield _stroke((corners[at] for at in run), self._paint(side), 0.1)

    def _labels(self) -> Iterator[Markup]:
        layout, outside = self._layout, 0.5 + _RIM / 2
        spots = [
            *((text, x, layout.height - 1 + outside) for x, text in enumerate(layout.columns)),
            *((text, -outside, y) for y, text in enumerate(layout.rows)),
            *layout.captions,
        ]
        size = min(0.45, max(0.22, 0.03 * max(self._size)))
        return (_text(text, x, y, size, self._theme.label) for text, x, y in spots)

    def _blocks(self) -> Iterator[Markup]:
        if not (size := self._diagram.blocks):
            return
        across, down = (int(each) // size for each in self._size)
        for index, side in enumerate(self._diagram.claimed or [None] * (across * down)):
            y, x = (at * size + (size - 1) / 2 for at in divmod(index, across))
            fill = "none" if side is None else self._paint(side)
            border: dict[str, Any] = {"stroke": self._theme.label, "stroke_width": 0.07}
            yield _box(Place("", x, y, size, size), fill=fill, fill_opacity=0.3, **border)

    def _wall(self, place: Place, piece: Piece) -> Markup:
        """A wall's stroke: along the link between dots, and across any other."""
        end = self._place((place.between or "")[0])
        across, down = place.x - end.x, place.y - end.y
        if self._style != "dots":
            across, down = down, -across
        ends = [(place.x - across, place.y - down), (place.x + across, place.y + down)]
        return _stroke(
            ends, self._theme.label if piece.side is None else self._paint(piece.side), 0.14
        )

    def _piece(self, place: Place, piece: Piece) -> Iterator[Markup]:
        x, y, paint = place.x, place.y, self._paint(piece.side)
        if piece.kind == DIE:
            yield from _die(x, y, piece.count or 0)
        elif self._style in ("pits", "table") and piece.count is not None:
            yield _text(piece.count, x, y, 0.4, _LIGHT)
        elif self._style == "marks" and piece == Piece(0):
            for slope in (-0.26, 0.26):
                yield _stroke([(x - 0.26, y - slope), (x + 0.26, y + slope)], paint, 0.11)
        elif self._style == "marks" and piece == Piece(1):
            yield _circle(x, y, 0.27, fill="none", stroke=paint, stroke_width=0.11)
        else:
            rim = {"stroke": _DARK, "stroke_opacity": 0.5, "stroke_width": 0.025}
            yield _circle(x, y, self._theme.radius, fill=paint, **rim)
            kind = _CHESS[piece.kind] + _AS_TEXT if piece.kind in _CHESS else piece.kind[:1].upper()
            if mark := kind + ("" if piece.count is None else str(piece.count)):
                ink = _DARK if paint in (_LIGHT, _PAINTS["yellow"]) else _LIGHT
                yield _text(mark, x, y, 0.5 if piece.count is None else 0.36, ink)


def _die(x: float, y: float, face: int) -> Iterator[Markup]:
    yield _box(Place("", x, y), 0.76, rounding=0.14, fill=_LIGHT, stroke=_DARK, stroke_width=0.02)
    if face not in range(len(_PIPS)):
        yield _text(face, x, y, 0.4, _DARK)
        return
    for row, column in (divmod(int(pip), 3) for pip in _PIPS[face]):
        yield _circle(x + 0.2 * (column - 1), y + 0.2 * (row - 1), 0.07, fill=_DARK)
