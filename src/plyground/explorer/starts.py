"""Openings to start a game from: a named one, or random ones that the engine finds balanced."""

import itertools
import random
from collections.abc import Iterator
from typing import Final

from plyground.explorer.keys import key_of
from plyground.explorer.names import named_opening, named_openings
from plyground.game import CHANCE, Board, InputError, hooks, traits
from plyground.search.engine import Engine
from plyground.search.limits import Limit

BALANCED: Final = "balanced"
# As in XOT, the list of Reversi's openings that gave the idea.
USUAL_PLIES: Final = 8

_NAMES_FOR_BALANCED: Final = (BALANCED, "xot")
_CANDIDATES: Final = 32
# A quick search puts most candidates aside, and a longer one checks the rest.
_SEARCHES: Final = (Limit(nodes=2_000), Limit(nodes=50_000))
_QUICK_LEEWAY: Final = 2
_HASH_MEGABYTES: Final = 1


def opening_boards(
    start: Board, name: str, seed: int | None, plies: int | None = None
) -> Iterator[Board]:
    """The one opening of this name, or for "balanced" an endless run that the seed decides."""
    if name.strip().lower() in _NAMES_FOR_BALANCED:
        return balanced_openings(start, seed, plies)
    known = named_openings(start.state)
    if known and start.state != known.start:
        raise InputError("a named opening starts from the first position; give no other")
    board = named_opening(start.state, name)
    return iter([Board(start.state, board.moves[:plies])])


def balanced_openings(start: Board, seed: int | None, plies: int | None = None) -> Iterator[Board]:
    """Random moves after which neither side leads, with no position twice while there are others.

    Of some candidates it takes the first that scores within the game's `variety` of zero, or else
    the nearest to that.
    """
    if traits(start.state).players != 2:
        raise InputError("a balanced opening is for a game of two players")
    dice, seen = random.Random(seed), set[int]()
    engine = Engine(hash=_HASH_MEGABYTES, book="off")
    margin = hooks.variety(start.state)
    if plies is None:
        # In a short game, the players should get most of it.
        plies = min(USUAL_PLIES, _random_plies(start, 3 * USUAL_PLIES, dice)[1] // 3)

    def lead(board: Board) -> float:
        quick, long = _SEARCHES
        found = engine.analyse(board, quick)
        if abs(found.score) <= _QUICK_LEEWAY * margin and not found.exact:
            found = engine.analyse(board, long)
        return float("inf") if found.proven and found.score else abs(found.score)

    while True:
        tried: list[tuple[bool, float, Board]] = []
        for _ in range(_CANDIDATES):
            board = _random_plies(start, plies, dice)[0]
            if board.legal_actions:
                tried.append((key_of(board.state) in seen, lead(board), board))
                if tried[-1][:2] <= (False, margin):
                    break
        if not tried:
            raise InputError(f"the game is over within {plies} random plies; ask for fewer")
        best = min(tried, key=lambda each: (each[1] == float("inf"), *each[:2]))[2]
        seen.add(key_of(best.state))
        yield best


def _random_plies(start: Board, plies: int, dice: random.Random) -> tuple[Board, int]:
    """The board after so many plies, and on to a player's turn, with how many it had room for."""
    board = start.copy()
    for ply in itertools.count():
        if not board.legal_actions or (ply >= plies and board.turn != CHANCE):
            break
        state = board.state
        # On a large board, stones that are strewn anywhere make no opening.
        actions = list(state.likely_actions()) if hasattr(state, "likely_actions") else []
        action = dice.choice(actions or board.legal_actions)
        board.push(board.name_of(action))
    return board, ply
