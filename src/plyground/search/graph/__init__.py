"""Solves a game by listing every position that can be reached, where a search could not end.

Without chance that is retrograde analysis, and with it value iteration. Play that never ends is
worth 0, as a draw is.
"""

from plyground.search.graph.solving import Answer, TooLargeError, solve_graph

__all__ = ["Answer", "TooLargeError", "solve_graph"]
