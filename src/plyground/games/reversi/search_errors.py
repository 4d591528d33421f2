"""Measures how far a shallow search strays from a deep one, and fits a smooth table to it."""

import collections
import itertools
from collections.abc import Callable, Iterable
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from plyground.game import Board
from plyground.game.hooks import TO_THE_END
from plyground.search.engine import Engine
from plyground.search.solver import Solver

from .bitboards import SQUARES
from .network import DEPTHS, ERROR_STEP, Network
from .rules import Reversi

MEASURED_EMPTIES: Final = range(11, 57)
# Positions are solved with up to this many empty squares for each ply that is measured.
_SOLVED_PER_PLY: Final = 2.1
# Past what was measured, the fit is followed this far and then held.
_TRUSTED_EMPTIES, _TRUSTED_SHALLOW = 26, 12
_UNMEASURED_ERROR: Final = 6.0
_LEAST_ERROR: Final = 0.5
_SHAPE: Final = (SQUARES + 1, DEPTHS, DEPTHS)

# Empty squares, depth, shallow depth, and the difference between the two scores.
Sample = tuple[int, int, int, float]


def unmeasured_errors() -> NDArray[np.uint8]:
    """A cautious table, for a network that is still learning."""
    return np.full(_SHAPE, _UNMEASURED_ERROR / ERROR_STEP, np.uint8)


def measure(evaluator: Network, deepest: int, states: Iterable[Reversi]) -> list[Sample]:
    """The differences between the scores at every two depths, and from the exact value."""
    engine = Engine(depth=deepest, selective="off", evaluate=evaluator)
    solver, samples = Solver(threads=1, evaluate=evaluator), []
    for state in states:
        evaluator.reset(state)
        scores = {0: evaluator.value(state, state.turn, 0)}
        scores |= {result.depth: result.score for result in engine.analysis(Board(state))}
        empties = state.moves_left()
        for shallow, depth in itertools.combinations(scores, 2):
            samples.append((empties, depth, shallow, scores[depth] - scores[shallow]))
        if empties <= _SOLVED_PER_PLY * deepest:
            value = solver.solve(Board(state)).value
            samples += [(empties, TO_THE_END, depth, value - scores[depth]) for depth in scores]
    return samples


def fitted_errors(samples: list[Sample]) -> NDArray[np.uint8]:
    """The network's table of standard deviations."""
    cells = np.indices(_SHAPE)
    between = _fit([each for each in samples if each[1] != TO_THE_END], _terms_between, cells)
    to_the_end = _fit([each for each in samples if each[1] == TO_THE_END], _terms_to_end, cells)
    errors = np.where(cells[1] == TO_THE_END, to_the_end, between)
    steps = np.maximum(errors, _LEAST_ERROR) / ERROR_STEP
    return np.minimum(steps, np.iinfo(np.uint8).max).astype(np.uint8)  # type: ignore[no-any-return]


def _terms_between(empties: Any, depth: Any, shallow: Any) -> list[Any]:
    stage = np.clip(empties, MEASURED_EMPTIES[0], MEASURED_EMPTIES[-1]) / SQUARES
    gap = np.maximum(depth - shallow, 1)
    return [stage**0, stage, stage**2, stage**3, np.log(gap), gap % 2, np.log1p(shallow)]


def _terms_to_end(empties: Any, depth: Any, shallow: Any) -> list[Any]:
    empties = np.clip(empties, MEASURED_EMPTIES[0], _TRUSTED_EMPTIES)
    shallow = np.minimum(shallow, _TRUSTED_SHALLOW)
    return [empties**0, np.log(empties), shallow, shallow / empties]


def _fit(samples: list[Sample], terms: Callable[..., list[Any]], cells: NDArray[Any]) -> Any:
    """Least squares on the logarithm of each measured deviation."""
    groups = collections.defaultdict(list)
    for *cell, difference in samples:
        groups[tuple(cell)].append(difference)
    deviations = [np.sqrt(np.mean(np.square(group))) for group in groups.values()]
    known = np.stack(terms(*np.transpose(list(groups))), axis=-1)
    weights = np.linalg.lstsq(known, np.log(np.maximum(deviations, _LEAST_ERROR)))[0]
    return np.exp(np.stack(terms(*cells), axis=-1) @ weights)
