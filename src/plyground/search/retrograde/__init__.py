"""Endgame tables by retrograde analysis: the value of every position, and its distance to the end.

A game describes them as `Endings`, and passes those to `use_tables`.
"""

from plyground.search.retrograde.contract import Endings, Numbering, Table, endings_of
from plyground.search.retrograde.entries import result_of
from plyground.search.retrograde.lookup import Lookup, use_tables
from plyground.search.retrograde.shelf import Shelf

__all__ = [
    "Endings",
    "Lookup",
    "Numbering",
    "Shelf",
    "Table",
    "endings_of",
    "result_of",
    "use_tables",
]
