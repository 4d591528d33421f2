"""The actions of a node with their ranks, on a stack in the worker's memory."""

from collections.abc import Iterable
from typing import Final

from plyground.game import hooks
from plyground.game.contract import Action, State
from plyground.game.errors import RulesError
from plyground.native import Words
from plyground.search.alphabeta.transposition import MOVE_MASK
from plyground.search.worker import CUT_WORDS, CUTS, OWN_WORDS

# A slot holds an action's code, and then its rank. The highest rank is searched first.
SLOT: Final = 2
RANK: Final = 1
# Ranks stay within this either way, so that a rank below it marks an action that was put off.
MAX_RANK: Final = 1 << 60
_MAX_HISTORY: Final = 1 << 19


def list_actions(own: Words, state: State, actions: Iterable[Action], first: int) -> int:
    """Write the actions' codes from the slot `first` on, and return the slot after them."""
    end = first
    for action in actions:
        if end == OWN_WORDS:
            raise RulesError("the positions on one line of play have over 1,048,576 actions")
        own[end] = hooks.encode(state, action)
        end += SLOT
    if end == first:
        raise RulesError("a state that is not terminal has no actions")
    return end


def put_hint_first(own: Words, first: int, end: int, tt_move: int) -> bool:
    """Bring the table's action to the front, if it is in the list."""
    for slot in range(first, end, SLOT):
        if own[slot] & MOVE_MASK == tt_move:
            own[first], own[slot] = own[slot], own[first]
            return True
    return False


def put_best_first(own: Words, first: int, end: int) -> None:
    """Bring the highest rank to the front. Most nodes are cut before a full sort would pay."""
    best, highest = first, own[first + RANK]
    for slot in range(first + SLOT, end, SLOT):
        if own[slot + RANK] > highest:
            best, highest = slot, own[slot + RANK]
    own[first], own[best] = own[best], own[first]
    own[first + RANK], own[best + RANK] = own[best + RANK], own[first + RANK]


def put_off(own: Words, slot: int) -> bool:
    """Rank the action below all that were never put off. False if it has been already."""
    if own[slot + RANK] < -MAX_RANK:
        return False
    own[slot + RANK] -= 2 * MAX_RANK + 1
    return True


def _history_slot(player: int, action: int) -> int:
    return CUTS + ((action & CUT_WORDS - 1) * 2 + player & CUT_WORDS - 1)


def history(own: Words, player: int, action: int) -> int:
    """How often the action has cut the search elsewhere. It is less than one unit of estimate."""
    return own[_history_slot(player, action)]


def record_cut(own: Words, player: int, action: int, depth: int) -> None:
    """Credit an action that cut the search, by more if the cut saved more."""
    slot = _history_slot(player, action)
    own[slot] += depth * depth
    if own[slot] > _MAX_HISTORY:
        for other in range(CUTS, CUTS + CUT_WORDS):
            own[other] >>= 1
