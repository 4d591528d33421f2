"""The search tree, under the name by which release 0.2.0 documents it. See `plyground.tree`."""

from plyground.tree import Node, Trace, as_svg, as_text, trace_search, trace_typed

__all__ = ["Node", "Trace", "as_svg", "as_text", "trace_search", "trace_typed"]
