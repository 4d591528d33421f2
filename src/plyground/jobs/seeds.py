"""Seeds that depend on a task's number, and never on who runs the task or when."""

import secrets
from typing import Final

from plyground.jobs.journal import StrPath, stored_settings
from plyground.native import hash_fields, shift_right
from plyground.players.ranking import MAX_SEED
from plyground.search.limits import whole

# Short enough to read out and type again.
_FRESH_SEEDS: Final = 10**9


def choose_seed(seed: int | None, journal: StrPath | None = None) -> int:
    """The given seed; else the setting `seed` of the journal to resume; else a fresh one."""
    if seed is None and journal is not None:
        seed = stored_settings(journal).get("seed")
    return secrets.randbelow(_FRESH_SEEDS) if seed is None else whole("seed", seed, 0, MAX_SEED)


def seed_for(seed: int, number: int) -> int:
    """The seed, of 63 bits, for one numbered part of a job. It compiles, and may be nested."""
    return shift_right(hash_fields((seed, number)), 1)
