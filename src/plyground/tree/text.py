"""A traced search as lines for a terminal."""

from collections.abc import Iterator
from typing import Final

from plyground.tree.trace import Node, Trace

_HEADINGS: Final = ("move", "node", "value", "on entry", "its parent then has", "")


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
