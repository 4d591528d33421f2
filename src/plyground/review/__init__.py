"""Where a game was won and lost: each move beside the best one, and what that adds up to."""

from plyground.review.annotation import Note, Reviewer
from plyground.review.report import Review, review_game

__all__ = ["Note", "Review", "Reviewer", "review_game"]
