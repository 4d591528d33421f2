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


@dataclass(frozen=True)
class Solution:
    """A position's value under perfect play."""

    value: float  # the utility, or its sign if only win, draw or loss was asked for
    best: Move | None  # None if the game is over
    plies: int | None  # to the end, where known
    nodes: int
    seconds: float


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a search. It still ends a program, and `analysis` holds a legal move."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self.analysis = analysis
