"""Tetris's players: the published ones, and our own."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Final, TypeAlias

from plyground.game import InputError
from plyground.game.errors import listed, quoted
from plyground.native.memory import WORD_BYTES
from plyground.search.evaluator import Evaluator, OwnEstimate, best_evaluator

from .evaluation import (
    MAX_PLIES,
    Classic,
    ClassicWeights,
    Research,
    ResearchWeights,
)
from .planner import Planner
from .rules import Tetris

Weights: TypeAlias = str | Sequence[float]
Beam: TypeAlias = int | str | None

DELLACHERIE: Final = (-1, 1, -1, -1, -4, -1)
BCTS: Final = (-12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04)
DT10: Final = (-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27)

# No sum of features can then reach the value of a lost game.
_MAX_WEIGHT: Final = 10_000

log = logging.getLogger(__name__)


def classic(
    *,
    preview: int = 1,
    lookahead: str = "worst",
    beam: Beam = None,
    weights: Weights = ClassicWeights(),  # noqa: B008 - it is a tuple
) -> Planner:
    """Lines, summed heights, holes and bumpiness, over two pieces and the worst third."""
    checked = ClassicWeights(*_read_weights(weights, ClassicWeights._fields))
    return Planner(partial(_classic_evaluator, checked), preview, lookahead, beam)


def _published(usual: Sequence[float]) -> Callable[..., Planner]:
    def player(
        *, preview: int = 0, lookahead: str = "none", beam: Beam = None, weights: Weights = usual
    ) -> Planner:
        checked = ResearchWeights(*_read_weights(weights, ResearchWeights._fields[: len(usual)]))
        return Planner(partial(_research_evaluator, checked), preview, lookahead, beam)

    return player


dellacherie: Final = _published(DELLACHERIE)
bcts: Final = _published(BCTS)
dt10: Final = _published(DT10)


def engine(
    *, preview: int = 1, lookahead: str = "expected", beam: Beam = 8, weights: str | None = None
) -> Planner:
    """The learned network. `weights` names a file that `train` wrote."""
    return Planner(_Networks(weights), preview, lookahead, beam)


def _classic_evaluator(weights: ClassicWeights, state: Tetris) -> Classic:
    return Classic(weights, memoryview(bytearray(WORD_BYTES)).cast("q"))


def _research_evaluator(weights: ResearchWeights, state: Tetris) -> Research:
    return Research(weights, memoryview(bytearray(WORD_BYTES * (MAX_PLIES + 1))).cast("d"))


class _Networks:
    """The network for each size, from a file or by default, read when it is first needed."""

    def __init__(self, file: str | None) -> None:
        self._file = file
        self._evaluators: dict[type, Evaluator | None] = {}

    def __call__(self, state: Tetris) -> Evaluator:
        if type(state) not in self._evaluators:
            self._evaluators[type(state)] = self._read(state)
        return self._evaluators[type(state)] or _research_evaluator(ResearchWeights(*DT10), state)

    def __reduce__(self) -> tuple[type, tuple[str | None]]:
        return _Networks, (self._file,)

    def _read(self, state: Tetris) -> Evaluator | None:
        if self._file is not None:
            # NumPy is slow to import, and no other player needs it.
            from .network import weights_format

            return weights_format(state.GRID).read(Path(str(self._file)))
        if not isinstance(network := best_evaluator(state), OwnEstimate):
            return network
        log.warning(
            "The engine has no network for this size, so it weighs as dt10 does. "
            "`plyground train tetris:%dx%d` makes one.",
            *(state.GRID.WIDTH, state.GRID.HEIGHT),
        )
        return None


def _read_weights(weights: Weights, names: Sequence[str]) -> list[float]:
    is_listed = isinstance(weights, Sequence) and not isinstance(weights, str)
    parts: Sequence[str | float] = (
        weights
        if is_listed
        else re.findall(r"[^\s,;:/]+", str(weights).replace("\N{MINUS SIGN}", "-"))
    )
    if len(parts) != len(names):
        raise InputError(f"weights takes {len(names)} numbers ({listed(names)}), not {len(parts)}")
    return [_read_weight(name, part) for name, part in zip(names, parts, strict=True)]


def _read_weight(name: str, given: str | float) -> float:
    try:
        if abs(weight := float(given)) <= _MAX_WEIGHT:
            return weight
    except (ValueError, TypeError):
        pass
    raise InputError(
        f"the weight of {name} must be a number within {_MAX_WEIGHT:,} either way, "
        f"not {quoted(given)}"
    )


HOUSE_PLAYERS: Final[dict[str, Callable[..., Planner]]] = {
    "engine": engine,
    "classic": classic,
    "dellacherie": dellacherie,
    "bcts": bcts,
    "dt10": dt10,
}
