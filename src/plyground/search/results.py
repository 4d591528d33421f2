"""What a search reports. Every score is for the side to move."""

from dataclasses import dataclass
from typing import Literal

from plyground.game import Move


@dataclass(frozen=True)
class ScoredMove:
    """A move with its worth."""

    move: Move
    score: float  # an estimate, or a utility if `exact` or `proven`
    exact: bool  # the score is the value under perfect play
    proven: Literal["win", "loss"] | None  # certain, though the margin may yet grow
    plies: int | None  # to the end of a proven game, where known
    line: tuple[Move, ...]  # the play that the search expects, from this move on
    cursed: Literal["win", "loss"] | None = None  # by a table, yet a draw by history may come first


@dataclass(frozen=True)
class Analysis:
    """The best move so far. `score`, `exact`, `proven`, `plies` and `line` are that move's."""

    best: Move
    score: float
    exact: bool
    proven: Literal["win", "loss"] | None
    plies: int | None
    line: tuple[Move, ...]
    depth: int
    nodes: int
    seconds: float
    moves: tuple[ScoredMove, ...]  # from the best down: every legal move, if that was asked for
    cursed: Literal["win", "loss"] | None = None  # as in its `ScoredMove`


@dataclass(frozen=True)
class Solution:
    """A position's value under perfect play: for the side to move, or player 0 if chance is."""

    value: float  # the utility, or its sign if only win, draw or loss was asked for
    best: Move | None  # None if the game is over, or if chance moves next
    plies: int | None  # to the end, where known. It is 0 if the game is over
    nodes: int
    seconds: float
    cursed: Literal["win", "loss"] | None = None  # by a table, where a draw by history comes first


class SolverStoppedError(Exception):
    """The time ran out, or the stop event was set, before the value was known."""

    def __init__(self, message: str = "the solver was stopped before it knew the value") -> None:
        super().__init__(message)


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a search. It still ends a program, and `analysis` holds a legal move."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self.analysis = analysis
