"""A small search, traced as it runs and drawn as text or as SVG."""

from plyground.tree.drawing import as_svg, as_text
from plyground.tree.trace import Node, Trace, trace_search
from plyground.tree.typed import trace_typed

__all__ = ["Node", "Trace", "as_svg", "as_text", "trace_search", "trace_typed"]
