"""Which seed a job has."""

import secrets
from typing import Final

from plyground.jobs.journal import StrPath, stored_settings
from plyground.players.randomness import MAX_SEED
from plyground.validation import whole

# Short enough to read out and type again.
_FRESH_SEEDS: Final = 10**9


def choose_seed(seed: int | None, journal: StrPath | None = None) -> int:
    """The given seed; else the setting `seed` of the journal to resume; else a fresh one."""
    if seed is None and journal is not None:
        seed = stored_settings(journal).get("seed")
    return secrets.randbelow(_FRESH_SEEDS) if seed is None else whole("seed", seed, 0, MAX_SEED)
