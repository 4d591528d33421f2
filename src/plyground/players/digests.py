"""Digests of how rules play. A new comment or a new folder leaves them as they are."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any, Final, NamedTuple

from plyground.game import State, hooks
from plyground.game.contract import CHANCE, traits
from plyground.native import hash_fields
from plyground.players.randomness import roll, seed_for

_MASK: Final = (1 << 48) - 1
# Stored ladders name their rules by this much random play.
_SAMPLE_GAMES: Final = 24
_SAMPLE_PLIES: Final = 100


class Position(NamedTuple):
    """A position of a random game."""

    state: State
    codes: list[int]  # of its actions, in rising order. A finished game has none


def random_play(start: State, games: Iterable[int], plies: int) -> Iterator[Position]:
    """The first positions of these numbered games, which are the same in every release."""
    for game in games:
        state = start
        for ply in range(plies):
            if state.terminal():
                yield Position(state, [])
                break
            codes, seed = sorted(hooks.codes_of(state, state.actions())), seed_for(game, ply)
            yield Position(state, codes)
            is_chance = state.player() == CHANCE
            state = hooks.play(state, roll(state, seed) if is_chance else codes[seed % len(codes)])


def facts_of(position: Position) -> tuple[float, ...]:
    """The utility of a finished game, or else the player, the estimate and the actions."""
    state = position.state
    if state.terminal():
        return (float(state.utility(0)),)
    return (int(state.player()), float(hooks.evaluate(state, 0)), *position.codes)


def in_hex(digest: int) -> str:
    """A digest as part of a file's name."""
    return f"{digest & _MASK:x}"


@functools.lru_cache(maxsize=64, typed=True)
def digest_of_rules(start: Any) -> str:
    """The digest that a ladder has. It does not depend on the state's fields."""
    digest = hash_fields(tuple(traits(start)))
    for position in random_play(start, range(_SAMPLE_GAMES), _SAMPLE_PLIES):
        digest = hash_fields((digest, *facts_of(position)))
    return in_hex(digest)
