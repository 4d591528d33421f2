"""The identity of the rules that weights were learned for: how they play, and what is read."""

import itertools
from typing import Any, Final, NamedTuple

from plyground.game import State, traits
from plyground.native import hash_fields
from plyground.native.classes import field_names, field_values
from plyground.players.digests import facts_of, in_hex, random_play
from plyground.training.patterns.numbers import features, leaves

# Stored weights name their rules by these, so a change needs a new version of the file.
_LONGEST_GAME: Final = 1000
# Whole games are played until this much is spent. A position costs its actions and some more.
_BUDGET, _POSITION_COST = 30_000, 10
_READ_EVERY: Final = 11
# Machines differ in the last bits of a function such as `exp`.
_FLOAT_FORMAT: Final = ".5g"


class Identity(NamedTuple):
    """What random games from a first state show of its rules."""

    digest: str
    constants: dict[str, str]  # the digest of each field that never changed, such as a goal


def identity_of(start: State) -> Identity:
    """It follows the rules' behaviour, `evaluate`, `features` and the layout of the fields."""
    digest, spent = hash_fields(tuple(traits(start))), 0
    constants = {name: getattr(start, name) for name in field_names(type(start))}
    for game in itertools.count():
        for ply, position in enumerate(random_play(start, [game], _LONGEST_GAME)):
            state, facts = position.state, facts_of(position)
            rounded = [format(it, _FLOAT_FORMAT) if type(it) is float else it for it in facts]
            digest = hash_fields((digest, rounded))
            if (ply + game) % _READ_EVERY == 0 or not position.codes:
                digest = hash_fields((digest, digest_of((field_values(state), [*features(state)]))))
            constants = {
                name: value
                for name, value in constants.items()
                if _is_alike(value, getattr(state, name))
            }
            spent += len(position.codes) + _POSITION_COST
        if spent >= _BUDGET:
            break
    return Identity(in_hex(digest), {name: digest_of(value) for name, value in constants.items()})


def digest_of(value: Any) -> str:
    """Of any value's numbers and where they lie. Unlike a hash, it is the same in each process."""
    return in_hex(sum(map(hash_fields, leaves(value, 1))))


def _is_alike(one: object, other: object) -> bool:
    if one is other or type(one) is type(other) is int:
        return one is other or one == other
    return digest_of(one) == digest_of(other)
