"""Long work: seeded, spread over this machine's cores or a cluster, written down and resumed.

    with Journal(path, {"games": 100, "seed": seed}) as journal:
        for result in jobs.run(play, range(100), journal=journal):
            ...

where `play(number)` takes its randomness from `seed_for(seed, number)`.
"""

from plyground.jobs.errors import JobError
from plyground.jobs.journal import Journal, choose_seed
from plyground.jobs.schedule import JobOptions, run
from plyground.jobs.worker import Fault, watch
from plyground.players.randomness import seed_for

__all__ = [
    "Fault",
    "JobError",
    "JobOptions",
    "Journal",
    "choose_seed",
    "run",
    "seed_for",
    "watch",
]
