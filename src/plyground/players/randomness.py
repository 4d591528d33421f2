"""Chance that follows from a seed and a number alone, and is the same compiled or not."""

import random
from typing import Final

from plyground.game import hooks
from plyground.game.contract import State
from plyground.native import hash_fields, shift_right
from plyground.validation import whole

MAX_SEED: Final = 2**63 - 1

_FRACTION_BITS: Final = 53


def seeded(seed: int | None) -> random.Random:
    """A player's own generator: repeatable with a seed, and different each time without."""
    return random.Random(None if seed is None else whole("seed", seed, 0, MAX_SEED))


def seed_for(seed: int, number: int) -> int:
    """The seed, of 63 bits, for one numbered part of something. It may be nested."""
    return shift_right(hash_fields((seed, number)), 1)


def fraction(seed: int) -> float:
    """A number from 0 up to 1, for a seed that `seed_for` gave."""
    return (seed & (1 << _FRACTION_BITS) - 1) / (1 << _FRACTION_BITS)


def roll(state: State, seed: int) -> int:
    """The code of what chance does in the state, by the probabilities of its actions."""
    chosen, total = 0, 0.0
    for action in state.actions():
        weight = hooks.probability(state, action)
        total += weight
        code = hooks.encode(state, action)
        if fraction(seed_for(seed, code)) * total < weight:
            chosen = code
    return chosen


class SeedSequence:
    """A player's seeds, one for each move."""

    def __init__(self, seed: int | None) -> None:
        self.restart(seeded(seed).randint(0, MAX_SEED))

    def restart(self, seed: int) -> None:
        """Go on with `seed_for(seed, 0)`, `seed_for(seed, 1)` and so on."""
        self._seed, self._drawn = seed, 0

    def draw(self) -> int:
        """The next seed."""
        self._drawn += 1
        return seed_for(self._seed, self._drawn - 1)
