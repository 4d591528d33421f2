"""Draws by history, for a whole game that is played in compiled code."""

from plyground.game.contract import State, traits
from plyground.native import Words, hash_fields


def is_drawn(state: State, keys: Words, quiet: int) -> bool:
    """After so many quiet plies. `keys` holds the positions before them, and takes this one."""
    rules = traits(state)
    keys[quiet] = hash_fields(state)
    occurrences = 0
    for earlier in range(quiet + 1):
        occurrences += keys[earlier] == keys[quiet]
    return 0 < rules.repetitions <= occurrences or 0 < rules.quiet_plies <= quiet
