"""Opening books: scores that were worked out beforehand, so that a move is varied and free."""

import random
from collections.abc import Mapping

from plyground.game import hooks
from plyground.game.contract import State
from plyground.game.declaration import declaration_of


def book_scores(state: State) -> Mapping[int, float]:
    """The good actions with their estimates, if the state is in its game's book."""
    return declaration_of(state).book(state)


def book_action(state: State) -> tuple[int, float] | None:
    """Any action within the game's `variety` of the best, with its estimate."""
    if not (scores := book_scores(state)):
        return None
    least = max(scores.values()) - hooks.variety(state)
    return random.choice([choice for choice in scores.items() if choice[1] >= least])
