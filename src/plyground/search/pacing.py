"""On a clock, time that one move saves is left for the others. This ends a search early."""

from collections.abc import Iterator
from typing import Final

from plyground.game import hooks
from plyground.native import defines
from plyground.search.searcher import Findings, Job

# A move that has only just become the best gets more time, and each confirmation takes some away.
_MOST_PATIENCE, _LEAST_PATIENCE = 1.5, 0.6
_PATIENCE_PER_CONFIRMATION: Final = 0.15
# The solver's next pass takes several times as long as all before it.
_SOLVER_PATIENCE: Final = 0.4


def paced(job: Job, steps: Iterator[Findings], last_start: float) -> Iterator[Findings]:
    """The steps, until about `last_start` seconds have gone. One that is cut short is wasted."""
    state, best, patience = job.board.state, None, _MOST_PATIENCE
    for findings in steps:
        yield findings
        if defines(state, "moves_left") and findings.depth >= hooks.moves_left(state):
            patience = _SOLVER_PATIENCE
        elif findings.verdicts[0].action == best:
            patience = max(_LEAST_PATIENCE, patience - _PATIENCE_PER_CONFIRMATION)
        else:
            best, patience = findings.verdicts[0].action, _MOST_PATIENCE
        if job.budget.elapsed > patience * last_start:
            return
