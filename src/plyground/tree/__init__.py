"""A small search, watched as it runs and drawn as text or as SVG."""

from plyground.tree.svg import as_svg
from plyground.tree.text import as_text
from plyground.tree.trace import Node, Trace, trace_search
from plyground.tree.typed import trace_typed

__all__ = ["Node", "Trace", "as_svg", "as_text", "trace_search", "trace_typed"]
