"""What a match reports. Everything is seen from its first player, A."""

from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from plyground.arena.batch import DRAW, LOSS, WIN, Batch
from plyground.arena.distinct import DistinctCounter
from plyground.arena.statistics import UNBOUNDED_ELO, Evidence, Sprt, elo_of
from plyground.game import Move
from plyground.records.record import RESIGNATION

MAX_REASONS: Final = 10


class Record(NamedTuple):
    """Games won, lost and drawn."""

    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def games(self) -> int:
        """All three together."""
        return self.wins + self.losses + self.draws

    @property
    def points(self) -> float:
        """1 for a win and ½ for a draw."""
        return self.wins + self.draws / 2


class GameRecord(NamedTuple):
    """One game of a match or a tournament."""

    number: int  # within its match, from 1
    players: tuple[str, str]  # who had side 0, and who had side 1
    winner: int | None  # a side, or None for a draw
    utility: float  # for side 0. It is 0 where the rules did not end the game.
    ending: str  # "resignation", or why it was forfeited or cut short; otherwise empty
    position: str  # where the moves start, or empty for the match's first position
    moves: list[Move]  # the opening included


class SprtResult(NamedTuple):
    """Where a sequential test stands."""

    test: Sprt
    llr: float
    accepted: Literal["H0", "H1"] | None


@dataclass(frozen=True)
class MatchResult:
    """The outcome of a match. `elo` is A's lead, and 9999 in its 95% interval means no bound."""

    players: tuple[str, str]
    games: int
    wins: int
    losses: int
    draws: int
    score: float  # A's share of the points
    elo: float
    elo_low: float
    elo_high: float
    los: float  # the likelihood that A is the stronger
    by_side: dict[str, Record]  # by the name of the side that A had
    pairs: tuple[int, ...]  # how many pairs brought A 0, ½, 1, 1½ and 2 points
    distinct: int
    seconds_per_move: tuple[float, float]
    forfeits: tuple[int, int]
    cut_short: int  # games that reached the limit of plies, and count as draws
    reasons: list[str]  # for the first few forfeits
    sprt: SprtResult | None
    random_plies: int
    openings_forced: bool  # whether the random plies are there because neither player varies
    seed: int
    seconds: float
    evidence: Evidence = field(repr=False)

    def _repr_html_(self) -> str:
        from plyground.arena.contest_report import match_html

        return match_html(self)

    def __str__(self) -> str:
        return (
            f"{self.players[0]} v {self.players[1]}: won {self.wins:,}, lost {self.losses:,}, "
            f"drew {self.draws:,}; Elo {describe_elo(self.elo, self.elo_low, self.elo_high)}"
            + (f"; {sum(self.forfeits):,} forfeits" if any(self.forfeits) else "")
        )


def describe_elo(elo: float, low: float, high: float) -> str:
    """A lead with its interval."""
    if high >= UNBOUNDED_ELO:
        return f"{round(elo):+} (95%: at least {round(low):+})"
    if low <= -UNBOUNDED_ELO:
        return f"{round(elo):+} (95%: at most {round(high):+})"
    return f"{round(elo):+} (95%: {round(low):+} to {round(high):+})"


class Tally:
    """The running totals of a match. They take the same memory however long it is."""

    def __init__(self) -> None:
        self.by_side = [Record(), Record()]
        self.pairs = [0] * (2 * WIN + 1)
        self.seconds, self.moves, self.forfeits = [0.0, 0.0], [0, 0], [0, 0]
        self.cut_short = 0
        self.reasons: list[str] = []
        self._unpaired: int | None = None
        self._distinct = DistinctCounter()

    @property
    def total(self) -> Record:
        """With both sides."""
        return Record(*map(sum, zip(*self.by_side, strict=True)))

    @property
    def distinct(self) -> int:
        """How many different games there were."""
        return min(len(self._distinct), self.total.games)

    @property
    def evidence(self) -> Evidence:
        """The pairs, which count as no more than the distinct games would make."""
        counts: list[float] = list(self.pairs)
        if self._unpaired is not None:
            counts[2 * self._unpaired] += 0.5
        return Evidence.of(counts, at_most=self.distinct / 2)

    def add(self, batch: Batch) -> None:
        """Count the next games."""
        played = self.total.games
        for side, record in enumerate(self.by_side):
            added = (batch.points[side::2].count(str(points)) for points in (WIN, LOSS, DRAW))
            self.by_side[side] = Record(*map(sum, zip(record, added, strict=True)))
            self.seconds[side] += batch.seconds[side]
            self.moves[side] += batch.moves[side]
        digits = batch.points.encode()
        sums = bytes(map(int.__add__, digits[::2], digits[1::2]))
        for points in range(len(self.pairs)):
            self.pairs[points] += sums.count(2 * ord("0") + points)
        if len(digits) % 2:
            self._unpaired = int(batch.points[-1])
        self._distinct.add(batch.digests)
        for index, culprit, reason in batch.endings:
            if culprit is None:
                self.cut_short += 1
            elif reason != RESIGNATION:
                self.forfeits[culprit] += 1
                if len(self.reasons) < MAX_REASONS:
                    self.reasons.append(f"game {played + index + 1}: {reason}")

    def elo(self) -> tuple[float, float, float]:
        """A's lead, and its interval. A clean sweep counts as if one game had been drawn."""
        total, evidence = self.total, self.evidence
        least = 0.5 / max(total.games, 2)
        low, high = map(elo_of, evidence.interval())
        return elo_of(min(max(total.points / total.games, least), 1 - least)), low, high
