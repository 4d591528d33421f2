"""A match's running totals and its result, in words and as JSON, seen from its first player, A."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from plyground.arena.batch import DRAW, LOSS, WIN, Batch
from plyground.arena.statistics import UNBOUNDED_ELO, Pentanomial, Sprt, elo_of
from plyground.drawing import markup, plots
from plyground.game import Move
from plyground.records.record import RESIGNATION

EXACT_UP_TO: Final = 1 << 17
MAX_REASONS: Final = 10
_UNITS: Final = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
# With fewer distinct games than this share, the wider interval needs a word.
_FEW_DISTINCT: Final = 0.9
_LONGEST_NAME: Final = 32


class DistinctCounter:
    """Counts different games in bounded memory.

    It is exact up to 131,072 digests. Beyond, it keeps an even sample, and errs by about 0.4%.
    """

    def __init__(self) -> None:
        self._kept: set[int] = set()
        self._mask = 0

    def add(self, digests: Iterable[int]) -> None:
        """Take in well-mixed hashes."""
        mask = self._mask
        self._kept.update([each for each in digests if not each & mask] if mask else digests)
        while len(self._kept) > EXACT_UP_TO:
            self._mask = 2 * self._mask + 1
            self._kept = {each for each in self._kept if not each & self._mask}

    def __len__(self) -> int:
        return len(self._kept) * (self._mask + 1)


class WinLossDraw(NamedTuple):
    """Games won, lost and drawn."""

    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def games(self) -> int:
        """How many were played."""
        return self.wins + self.losses + self.draws

    @property
    def points(self) -> float:
        """The points, at 1 for a win and ½ for a draw."""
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
    by_side: dict[str, WinLossDraw]  # by the name of the side that A had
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
    evidence: Pentanomial = field(repr=False)

    def _repr_html_(self) -> str:
        return _match_html(self)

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
        self.by_side = [WinLossDraw(), WinLossDraw()]
        self.pairs = [0] * (2 * WIN + 1)
        self.seconds, self.moves, self.forfeits = [0.0, 0.0], [0, 0], [0, 0]
        self.cut_short = 0
        self.reasons: list[str] = []
        self._unpaired: int | None = None
        self._distinct = DistinctCounter()

    @property
    def total(self) -> WinLossDraw:
        """A's wins, losses and draws with both sides."""
        return WinLossDraw(*map(sum, zip(*self.by_side, strict=True)))

    @property
    def distinct(self) -> int:
        """How many different games there were."""
        return min(len(self._distinct), self.total.games)

    @property
    def evidence(self) -> Pentanomial:
        """The pairs, which count as no more than the distinct games would make."""
        counts: list[float] = list(self.pairs)
        if self._unpaired is not None:
            counts[2 * self._unpaired] += 0.5
        return Pentanomial.of(counts, at_most=self.distinct / 2)

    def add(self, batch: Batch) -> None:
        """Count the next games."""
        played = self.total.games
        for side, record in enumerate(self.by_side):
            added = (batch.points[side::2].count(str(points)) for points in (WIN, LOSS, DRAW))
            self.by_side[side] = WinLossDraw(*map(sum, zip(record, added, strict=True)))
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


def match_json(result: MatchResult) -> dict[str, object]:
    """A match's result as plain data."""
    record = dict(vars(result))
    del record["evidence"]
    record["by_side"] = {side: each._asdict() for side, each in result.by_side.items()}
    if sprt := result.sprt:
        standing = {"llr": sprt.llr, "bounds": sprt.test.bounds, "accepted": sprt.accepted}
        record["sprt"] = dataclasses.asdict(sprt.test) | standing
    return record


def match_lines(result: MatchResult) -> Iterator[str]:
    """A match's result as lines of text."""
    yield f"{_match_title(result)}\n"
    yield from markup.text_table(_match_rows(result))
    yield ""
    yield from markup.text_table(list(_facts(result)), "<")
    yield from (f"  {reason}" for reason in result.reasons)


def _match_html(result: MatchResult) -> markup.Markup:
    """A match's result for a notebook."""
    score = plots.Interval(
        0, result.players[0], result.score, *result.evidence.interval(), result.games
    )
    return markup.report(
        _match_title(result),
        markup.table(_match_rows(result), "<>"),
        markup.side_by_side([plots.intervals("The score", [score])], plots.WIDTH),
        markup.table([*_facts(result), *(("", each) for each in result.reasons)], headed=False),
    )


def _match_title(result: MatchResult) -> str:
    a, b = result.players
    return f"{a} v {b}: {result.games:,} games in {result.seconds:.1f} s, seed {result.seed}"


def _match_rows(result: MatchResult) -> list[list[str]]:
    records = {f"as {side}": each for side, each in result.by_side.items() if each.games}
    records["in total"] = WinLossDraw(result.wins, result.losses, result.draws)
    rows = [[_short(result.players[0]), "won", "lost", "drawn", "score"]]
    for label, each in records.items():
        shares = (f"{count:,} ({count / each.games:.1%})" for count in each)
        rows.append([label, *shares, f"{each.points / each.games:.1%}"])
    return rows


def _facts(result: MatchResult) -> Iterator[tuple[str, str]]:
    a, b = map(_short, result.players)
    yield "Elo", describe_elo(result.elo, result.elo_low, result.elo_high)
    yield "Superiority", f"{result.los:.1%} likely"
    if sprt := result.sprt:
        hypotheses = {"H0": sprt.test.elo0, "H1": sprt.test.elo1}
        verdict = "undecided"
        if sprt.accepted:
            verdict = f"{sprt.accepted} accepted: the lead is nearer {hypotheses[sprt.accepted]:+g}"
        yield (
            "SPRT",
            "{}; LLR {:.2f} in ({:.2f}, {:.2f})".format(verdict, sprt.llr, *sprt.test.bounds),
        )
    yield "Pairs", " / ".join(f"{count:,}" for count in result.pairs) + " with 0 to 2 points"
    repeats = result.distinct < _FEW_DISTINCT * result.games
    caveat = "; repeated games do not narrow the interval" if repeats else ""
    yield "Distinct games", f"{result.distinct:,}{caveat}"
    if result.random_plies:
        why = ", because neither player varies" if result.openings_forced else ""
        yield "Openings", f"{result.random_plies} random plies{why}"
    time_of_a, time_of_b = map(_duration, result.seconds_per_move)
    yield "Time per move", f"{time_of_a} for {a}, {time_of_b} for {b}"
    if result.cut_short:
        yield "Cut short", f"{result.cut_short:,} games reached --max-plies, and count as draws"
    if any(result.forfeits):
        yield "Forfeits", f"{result.forfeits[0]:,} by {a}, {result.forfeits[1]:,} by {b}"


def _short(name: str) -> str:
    """A long name, such as an outside engine's command line, cut in the middle."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _duration(seconds: float) -> str:
    """A time in the unit that suits it."""
    unit, size = next((each for each in _UNITS if seconds >= each[1]), _UNITS[-1])
    return f"{seconds / size:,.1f} {unit}"
