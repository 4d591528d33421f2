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
    differences[:, TO_THE_END] = played.utilities[:, np.newaxis] - played.scores
    is_measured[:, TO_THE_END] = np.isfinite(differences[:, TO_THE_END])
    stage = played.samples.integers[played.samples.starts[:-1] + STAGE]
    counts, squares = sums = blank_sums(stages)
    np.add.at(counts, stage, is_measured)
    np.add.at(squares, stage, np.where(is_measured, differences, 0) ** 2)
    return sums


def fitted_errors(sums: NDArray[np.float64], unit: float) -> NDArray[np.float32]:
    """Standard deviations in the units of scores, by stage, depth and shallow depth."""
    is_known = sums[0] >= _FEWEST_DIFFERENCES
    is_to_the_end = np.indices(is_known.shape)[1] == TO_THE_END
    errors = _smoothed(sums, is_known & ~is_to_the_end, unit)
    if (is_known & is_to_the_end).any():
        errors[:, TO_THE_END] = _smoothed(sums, is_known & is_to_the_end, unit)[:, TO_THE_END]
    return errors


def _smoothed(
    sums: NDArray[np.float64], is_known: NDArray[np.bool_], unit: float
) -> NDArray[np.float32]:
    """The whole table, by least squares on the logarithms of the deviations in some cells."""
    (counts, squares), stages = sums, len(is_known)
    if not is_known.any():
        return np.full((stages, DEPTHS, DEPTHS), _UNMEASURED * unit, np.float32)
    measured = np.nonzero(is_known)
    logarithms = np.log(np.maximum(np.sqrt(squares[is_known] / counts[is_known]), _LEAST * unit))
    weights = np.sqrt(counts[is_known])
    terms = _terms(stages, measured[0], _gap(*measured[1:]), measured[2])
    mean = np.average(logarithms, weights=weights)
    gram = (terms.T * weights) @ terms + _RIDGE * weights.mean() * np.eye(terms.shape[1])
    factors = np.linalg.solve(gram, (terms.T * weights) @ (logarithms - mean))

    stage, depth, shallow = np.indices((stages, DEPTHS, DEPTHS))
    # Past what was measured, only the gap between the depths is followed.
    stage = stage.clip(measured[0].min(), measured[0].max())
    held = shallow.clip(max=measured[2].max())
    gap = _gap(depth, shallow)
    errors: NDArray[Any] = np.exp(mean + _terms(stages, stage, gap, held) @ factors)
    # Half precision drops the last bits, in which machines differ.
    return errors.astype(np.float16).astype(np.float32)


def _gap(depth: Any, shallow: Any) -> Any:
    return np.maximum(np.where(depth == TO_THE_END, DEPTHS, depth) - shallow, 1)


def _terms(stages: int, stage: Any, gap: Any, shallow: Any) -> NDArray[np.float64]:
    part = stage / stages
    return np.stack([part**0, part, part**2, np.log(gap), gap % 2, np.log1p(shallow)], axis=-1)
