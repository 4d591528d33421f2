"""A traced search as text, and as SVG with the textbook's triangles: up for MAX, down for MIN."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final
from xml.etree import ElementTree

if TYPE_CHECKING:
    from plyground.tree.trace import Node, Trace

_HEADINGS: Final = ("move", "node", "value", "on entry", "its parent then has", "")
# In pixels.
_MARGIN: Final = 20
_GUTTER: Final = 70  # on the left, for the layers' names
_HEADER: Final = 104
_LEAST_WIDTH: Final = 640
_LAYER: Final = 84
_RADIUS: Final = 13
_LINE: Final = 14
_CHARACTER: Final = 7.3
_GAP: Final = 8

_MOVE_LABEL_AT: Final = 0.55  # of the way down a branch
_CUT_MARK_AT: Final = 0.3
# A notebook may set the drawing into its page, where a bare `text` would style all others too.
_STYLE: Final = """
.tree text { font: 12px monospace; fill: #1c2430 }
.tree .middle { text-anchor: middle }
.tree .end { text-anchor: end }
.tree .value, .tree .layer { font-weight: bold }
.tree .window { fill: #175cb0 }
.tree .move, .tree .window, .tree .value {
  stroke: #fff; stroke-width: 4px; paint-order: stroke
}
.tree line, .tree .shape { stroke: #1c2430; fill: #fff }
.tree line.best { stroke-width: 3 }
.tree .MAX { fill: #cfe3fb }
.tree .MIN { fill: #fbdcc3 }
.tree .CHANCE { fill: #d9efd4 }
.tree line.cut, .tree .shape.cut { stroke: #7c8490; stroke-dasharray: 3 3; fill: #fff }
.tree text.cut { fill: #6b7380; font-weight: normal }
.tree .mark { stroke: #c4262e; stroke-width: 2.5 }
"""


def as_text(trace: Trace) -> str:
    """One row for each node, in the order of the search, and then the counts."""
    rows = [_HEADINGS, *_rows(trace.root, "root", "", ("", ""))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    whole, pruned = trace.minimax, trace.alphabeta
    counts = [
        f"{'':6}{'minimax':>9}{'alpha-beta':>12}",
        f"{'nodes':6}{whole.nodes:9,}{pruned.nodes:12,}",
        f"{'leaves':6}{whole.leaves:9,}{pruned.leaves:12,}",
    ]
    return "\n".join([*lines, "", *counts, "", trace.summary])


def _rows(node: Node, title: str, indent: str, after: tuple[str, str]) -> Iterator[tuple[str, ...]]:
    kind = node.kind if node.children else "leaf"
    if node.is_cut:
        yield title, kind, f"({node.label})", "cut", "", ""
    else:
        yield (
            title,
            kind,
            node.label,
            node.write_window(node.windows[0]) if node.children else "",
            *after,
        )
    for number, child in enumerate(node.children, 1):
        is_last = number == len(node.children)
        step = ("", "")
        if not child.is_cut:
            cuts = not is_last and node.children[number].is_cut
            step = (node.write_window(node.windows[number]), "α ≥ β: cut the rest" if cuts else "")  # noqa: RUF001
        branch, stem = ("└─", "   ") if is_last else ("├─", "│  ")
        yield from _rows(child, f"{indent}{branch} {child.move}", indent + stem, step)


def as_svg(trace: Trace) -> str:
    """The tree as a stand-alone SVG document."""
    drawing = _Drawing(trace)
    return ElementTree.tostring(drawing.svg, encoding="unicode") + "\n"


def _steps(node: Node) -> list[str]:
    """The windows that alpha-beta went through at a node."""
    changes = itertools.groupby(node.windows if node.children else ())
    return [node.write_window(window) for window, _ in changes]


def _text_width(*texts: str) -> float:
    return _CHARACTER * max(map(len, texts))


def _width(node: Node) -> float:
    if not node.children:
        return _text_width(node.label, node.move, "00") + 2 * _GAP
    beside = _text_width(node.label, node.move, *_steps(node)) + _RADIUS + _GAP
    return max(2 * beside, sum(map(_width, node.children))) + _GAP


class _Drawing:
    def __init__(self, trace: Trace) -> None:
        layers = [[trace.root]]
        while below := [child for node in layers[-1] for child in node.children]:
            layers.append(below)
        # A node's steps stand above it, so they add to the way down to its layer.
        drops = [_LAYER + _LINE * max(len(_steps(node)) for node in each) for each in layers]
        self._tops = list(itertools.accumulate(drops, initial=_HEADER - _LAYER))[1:]
        width = max(_LEAST_WIDTH, _GUTTER + _width(trace.root) + _MARGIN)
        height = self._tops[-1] + _RADIUS + _MARGIN
        size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
        self.svg = ElementTree.Element(
            "svg",
            size | {"viewBox": "0 0 {width} {height}".format_map(size), "class": "tree"},
            xmlns="http://www.w3.org/2000/svg",
            role="img",
        )
        self._add("title", f"Minimax and alpha-beta. {trace.summary}")
        self._add("style", _STYLE)
        self._add("rect", width="100%", height="100%", fill="#fff")
        self._header(trace)
        for top, layer in zip(self._tops, layers, strict=True):
            kinds = sorted({node.kind for node in layer if node.children}) or ["leaves"]
            for index, kind in enumerate(kinds):
                self._text(kind, _MARGIN, top + index * _LINE, "layer")
        centre = (_GUTTER + width - _MARGIN) / 2
        self._branches(trace.root, centre, 0, is_best=True)

    def _add(self, tag: str, text: str | None = None, css: str = "", **given: object) -> None:
        attributes = {name: f"{v:.1f}" if type(v) is float else str(v) for name, v in given.items()}
        ElementTree.SubElement(
            self.svg, tag, attributes | ({"class": css} if css else {})
        ).text = text

    def _text(self, text: str, x: float, y: float, css: str = "") -> None:
        self._add("text", text, css, x=x, y=y, dy="0.35em")

    def _header(self, trace: Trace) -> None:
        lines = [
            trace.summary,
            "Minimax: {} nodes, {} leaves. Alpha-beta: {} nodes, {} leaves.".format(
                *trace.minimax, *trace.alphabeta
            ),
            "Left of a node: its value. Right: alpha and beta, step by step. Dashed: cut.",
        ]
        for index, line in enumerate(lines):
            self._text(line, _MARGIN, _MARGIN + index * (_LINE + _GAP // 2))

    def _branches(self, node: Node, x: float, depth: int, *, is_best: bool) -> None:
        y, left = self._tops[depth], x - sum(map(_width, node.children)) / 2
        is_choice = is_best and node.kind != "CHANCE"
        best = next((each for each in node.children if each.score == node.score), None)
        for child in node.children:
            start = complex(x, y + _RADIUS)
            end = complex(left + _width(child) / 2, self._tops[depth + 1] - _RADIUS)
            left += _width(child)
            on_line = is_choice and child is best
            self._line(start, end, "cut" if child.is_cut else "best" if on_line else "")
            if child.is_cut and not node.is_cut:
                centre = start + (end - start) * _CUT_MARK_AT
                across = (end - start) / abs(end - start) * 1j * _GAP
                self._line(centre - across, centre + across, "mark")
            label = start + (end - start) * _MOVE_LABEL_AT
            self._text(child.move, label.real, label.imag, f"move middle{' cut' * child.is_cut}")
            self._branches(child, end.real, depth + 1, is_best=on_line)
        self._node(node, x, y)

    def _line(self, start: complex, end: complex, css: str) -> None:
        self._add("line", css=css, x1=start.real, y1=start.imag, x2=end.real, y2=end.imag)

    def _node(self, node: Node, x: float, y: float) -> None:
        faded = " cut" * node.is_cut
        css = f"shape {node.kind}{faded}"
        if not node.children:
            width = _width(node) - _GAP
            self._add(
                "rect", css=css, x=x - width / 2, y=y - _RADIUS, width=width, height=2 * _RADIUS
            )
            self._text(node.label, x, y, f"value middle{faded}")
            return
        if node.kind == "CHANCE":
            self._add("circle", css=css, cx=x, cy=y, r=_RADIUS)
        else:
            up = _RADIUS if node.kind == "MAX" else -_RADIUS
            corners = [(x, y - up), (x - _RADIUS, y + up), (x + _RADIUS, y + up)]
            self._add("polygon", css=css, points=" ".join(f"{a:.1f},{b:.1f}" for a, b in corners))
        self._text(node.label, x - _RADIUS - _GAP / 2, y, f"value end{faded}")
        # The steps end level with the node, clear of the branches below it.
        for index, step in enumerate(reversed(_steps(node))):
            self._text(step, x + _RADIUS + _GAP / 2, y - index * _LINE, "window")
