"""How far a shallow search strays from a deep one, for ProbCut: measured, and smoothed by a fit."""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from plyground.game.hooks import TO_THE_END
from plyground.training.network import DEPTHS
from plyground.training.samples import SCORED_DEPTHS, STAGE
from plyground.training.self_play import Played

# In units of the value.
_UNMEASURED, _LEAST = 0.5, 0.005
_FEWEST_DIFFERENCES: Final = 8
# It keeps the fit level where few stages or depths were measured.
_RIDGE: Final = 0.01


def blank_sums(stages: int) -> NDArray[np.float64]:
    """Counts, and sums of squared differences, by stage, depth and shallow depth."""
    return np.zeros((2, stages, SCORED_DEPTHS, SCORED_DEPTHS))


def sums_of(played: Played, stages: int) -> NDArray[np.float64]:
    """Those of a batch of games."""
    differences = played.scores[:, :, np.newaxis] - played.scores[:, np.newaxis, :]
    is_measured = np.isfinite(differences) & np.tri(SCORED_DEPTHS, k=-1, dtype=bool)
    stage = played.samples.integers[played.samples.starts[:-1] + STAGE]
    counts, squares = sums = blank_sums(stages)
    np.add.at(counts, stage, is_measured)
    np.add.at(squares, stage, np.where(is_measured, differences, 0) ** 2)
    return sums


def fitted_errors(sums: NDArray[np.float64], unit: float) -> NDArray[np.float32]:
    """Standard deviations in the units of scores, by stage, depth and shallow depth."""
    counts, squares = sums
    stages, is_known = len(counts), counts >= _FEWEST_DIFFERENCES
    if not is_known.any():
        return np.full((stages, DEPTHS, DEPTHS), _UNMEASURED * unit, np.float32)
    measured = np.nonzero(is_known)
    logarithms = np.log(np.maximum(np.sqrt(squares[is_known] / counts[is_known]), _LEAST * unit))
    weights, terms = np.sqrt(counts[is_known]), _terms(stages, *measured)
    mean = np.average(logarithms, weights=weights)
    gram = (terms.T * weights) @ terms + _RIDGE * weights.mean() * np.eye(terms.shape[1])
    factors = np.linalg.solve(gram, (terms.T * weights) @ (logarithms - mean))

    stage, depth, shallow = np.indices((stages, DEPTHS, DEPTHS))
    depth = np.where(depth == TO_THE_END, DEPTHS, depth)
    # Past what was measured, only the gap between the depths is followed.
    stage = stage.clip(measured[0].min(), measured[0].max())
    held = shallow.clip(max=measured[2].max())
    errors: NDArray[Any] = np.exp(
        mean + _terms(stages, stage, depth - shallow + held, held) @ factors
    )
    # Half precision drops the last bits, in which machines differ.
    return errors.astype(np.float16).astype(np.float32)


def _terms(stages: int, stage: Any, depth: Any, shallow: Any) -> NDArray[np.float64]:
    part, gap = stage / stages, np.maximum(depth - shallow, 1)
    return np.stack([part**0, part, part**2, np.log(gap), gap % 2, np.log1p(shallow)], axis=-1)
