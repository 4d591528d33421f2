"""Endgame tables by retrograde analysis: the value of every position, and its distance to the end.

A game registers its `Endings` with `endings_of`, and its evaluator answers from `Shelf.values`.
"""

from plyground.search.retrograde.contract import Endings, Numbering, Table, endings_of
from plyground.search.retrograde.entries import result_of
from plyground.search.retrograde.shelf import Shelf

__all__ = ["Endings", "Numbering", "Shelf", "Table", "endings_of", "result_of"]
