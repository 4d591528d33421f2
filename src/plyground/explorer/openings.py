"""Openings: their names, and random ones that the engine finds balanced, to start games from."""

import functools
import itertools
import random
import re
from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple, cast

from plyground.explorer.keys import key_of
from plyground.game import CHANCE, Board, InputError, State, hooks, traits
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted
from plyground.search.engine import Engine
from plyground.search.limits import Limit

# No opening with a name is longer.
_MOST_PLIES: Final = 20
BALANCED: Final = "balanced"
# As in XOT, the list of Reversi's openings that gave the idea.
USUAL_PLIES: Final = 8

_NAMES_FOR_BALANCED: Final = (BALANCED, "xot")
_CANDIDATES: Final = 32
# A quick search puts most candidates aside, and a longer one checks the rest.
_SEARCHES: Final = (Limit(nodes=2_000), Limit(nodes=50_000))
_QUICK_LEEWAY: Final = 2
_HASH_MEGABYTES: Final = 1


class NamedOpenings(NamedTuple):
    """The openings that have names, as lines of play from one start."""

    start: State
    lines: Mapping[str, str]  # the moves, by name


def named_openings(state: State) -> NamedOpenings | None:
    """The openings that have names in the state's game."""
    return declaration_of(state).openings(state)


_names_by_key: dict[type, dict[int, str]] = {}


def name_of(state: State) -> str | None:
    """What this very position is called, however it was reached and whichever way it is turned."""
    known = named_openings(state)
    return None if known is None or state == known.start else _looked_up(cast(Any, state))


# The app asks about the same positions after every move.
@functools.lru_cache(maxsize=1 << 14)
def _looked_up(state: Any) -> str | None:
    if type(state) not in _names_by_key and (known := named_openings(state)):
        ends = {name: Board(known.start, line).state for name, line in known.lines.items()}
        _names_by_key[type(state)] = {key_of(end): name for name, end in ends.items()}
    return _names_by_key[type(state)].get(key_of(state))


def opening_name(board: Board) -> str | None:
    """The name of the last position of the game that has one."""
    if named_openings(board.state) is None:
        return None
    return next(filter(None, map(name_of, reversed(board.states[: _MOST_PLIES + 1]))), None)


def _folded(name: str) -> str:
    return re.sub(r"\W|\bopening\b", "", name.casefold())


def named_opening(start: State, name: str) -> Board:
    """The board after the opening of this name, in any letter case."""
    known = named_openings(start)
    for each, line in known.lines.items() if known else ():
        if _folded(each) == _folded(name):
            return Board(start, line)
    names = sorted(known.lines) if known else []
    alike = [each for each in names if _folded(each)[0] == _folded(name)[:1]] or names
    raise InputError(f"unknown opening {quoted(name)}; choose {listed(['balanced', *alike])}")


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
    rng, seen = random.Random(seed), set[int]()
    engine = Engine(hash=_HASH_MEGABYTES, book="off", playouts="off")
    margin = hooks.variety(start.state)
    if plies is None:
        # In a short game, the players should get most of it.
        plies = min(USUAL_PLIES, _random_plies(start, 3 * USUAL_PLIES, rng)[1] // 3)

    def lead(board: Board) -> float:
        quick, long = _SEARCHES
        found = engine.analyse(board, quick)
        if abs(found.score) <= _QUICK_LEEWAY * margin and not found.exact:
            found = engine.analyse(board, long)
        return float("inf") if found.proven and found.score else abs(found.score)

    while True:
        tried: list[tuple[bool, float, Board]] = []
        for _ in range(_CANDIDATES):
            board = _random_plies(start, plies, rng)[0]
            if board.legal_actions:
                tried.append((key_of(board.state) in seen, lead(board), board))
                if tried[-1][:2] <= (False, margin):
                    break
        if not tried:
            raise InputError(f"the game is over within {plies} random plies; ask for fewer")
        best = min(tried, key=lambda each: (each[1] == float("inf"), *each[:2]))[2]
        seen.add(key_of(best.state))
        yield best


def _random_plies(start: Board, plies: int, rng: random.Random) -> tuple[Board, int]:
    """The board after so many plies, and on to a player's turn, with how many it had room for."""
    board = start.copy()
    for ply in itertools.count():
        if not board.legal_actions or (ply >= plies and board.turn != CHANCE):
            break
        state = board.state
        # On a large board, stones that are strewn anywhere make no opening.
        actions = list(state.likely_actions()) if hasattr(state, "likely_actions") else []
        action = rng.choice(actions or board.legal_actions)
        board.push(board.name_of(action))
    return board, ply
