"""Elements of SVG and HTML, and tables. Text in an element is always escaped."""

import html
from collections.abc import Iterable, Sequence
from typing import Final

_DECIMALS: Final = 3
_CELL: Final = "padding:2px 12px;text-align:{}"


class Markup(str):
    """Text that is already SVG or HTML."""


def _escaped(text: object) -> str:
    # XML has no way to write most control characters.
    shown = (each if each.isprintable() else ascii(each)[1:-1] for each in str(text))
    return html.escape("".join(shown))


def _attribute(name: str, value: object) -> str:
    short = round(value, _DECIMALS) if type(value) is float else value
    return f' {name.replace("_", "-")}="{_escaped(short)}"'


def element(tag: str, /, *children: object, **attributes: object) -> Markup:
    """An element. In an attribute's name, an underscore stands for a hyphen."""
    written = "".join(map(_attribute, attributes, attributes.values()))
    content = "".join(each if isinstance(each, Markup) else _escaped(each) for each in children)
    return Markup(f"<{tag}{written}>{content}</{tag}>")


def table(rows: Iterable[Sequence[object]], aligned: str = "<", *, headed: bool = True) -> Markup:
    """A table of HTML. `aligned` has < or > for each column, and its last stands for the rest."""

    def row(tag: str, cells: Sequence[object]) -> Markup:
        sides = (
            "left" if each == "<" else "right" for each in aligned.ljust(len(cells), aligned[-1])
        )
        pairs = zip(cells, sides, strict=False)
        return element("tr", *(element(tag, it, style=_CELL.format(side)) for it, side in pairs))

    body = list(rows)
    head = [element("thead", row("th", body.pop(0)))] if headed else []
    return element(
        "table",
        *head,
        element("tbody", *(row("td", cells) for cells in body)),
        style="margin:8px 0;border-collapse:collapse;font-variant-numeric:tabular-nums",
    )


def side_by_side(figures: Iterable[Markup], width: int) -> Markup:
    """Figures of so many pixels, as many to a line as fit."""
    style = f"width:{width}px;max-width:100%"
    boxes = (element("div", each, style=style) for each in figures if each)
    return element("div", *boxes, style="display:flex;flex-wrap:wrap;gap:16px;margin:8px 0")


def figure(caption: str, drawing: Markup) -> Markup:
    """A drawing under its caption."""
    style = "margin-bottom:6px;font-weight:600;overflow-wrap:anywhere"
    return element("figure", element("figcaption", caption, style=style), drawing, style="margin:0")


def report(title: str, *parts: Markup) -> Markup:
    """What a notebook shows for a result."""
    return element("div", element("p", element("strong", title)), *parts)


def text_table(rows: Sequence[Sequence[str]], aligned: Sequence[str] = "<>") -> list[str]:
    """The lines of a table in plain text. `aligned` is as for `table`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = [*aligned, *[aligned[-1]] * len(widths)]
    specs = [f"{side}{width}" for side, width in zip(sides, widths, strict=False)]
    return ["  ".join(map(format, row, specs)).rstrip() for row in rows]
