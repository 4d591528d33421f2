"""What a search reports. Every score is for the side to move."""

from dataclasses import dataclass
from typing import Final, Literal

from plyground.game import Move

# The lengths of the bars in a notebook.
_PROVEN: Final[dict[str | None, float]] = {"win": 1, "loss": -1}
_LONGEST_ESTIMATE: Final = 0.8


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

    def _repr_html_(self) -> str:
        from plyground.drawing import markup, plots

        largest = max((abs(each.score) for each in self.moves if not each.proven), default=0)
        rows = [
            (
                each.move,
                describe_score(each),
                # A proven result lies beyond every estimate, whatever their units.
                plots.bar(
                    _PROVEN.get(each.proven, each.score / (largest or 1) * _LONGEST_ESTIMATE)
                ),
                " ".join(map(str, each.line)),
            )
            for each in self.moves
        ]
        title = (
            f"Best move: {self.best} ({describe_score(self)}), "
            f"at depth {self.depth} after {self.nodes:,} nodes"
        )
        return markup.report(title, markup.table([("move", "score", "", "line"), *rows], "<><"))


def describe_score(result: Analysis | ScoredMove) -> str:
    """Such as "+2.5", "draw", "loss by 6" or "win by 1 in 3 plies"."""
    if result.cursed:
        return f"table {result.cursed}?"
    if result.proven is None:
        return "draw" if result.exact else f"{round(result.score, 2) or 0:+g}"
    bound = "" if result.exact else " or more"
    unit = "ply" if result.plies == 1 else "plies"
    distance = "" if result.plies is None else f" in {result.plies:,} {unit}"
    return f"{result.proven} by {abs(result.score):g}{bound}{distance}"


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
