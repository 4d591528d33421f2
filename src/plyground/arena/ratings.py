"""Elo ratings, fitted to all the matches of a tournament, and its cross table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from plyground.arena.results import MatchResult, WinLossDraw
from plyground.arena.statistics import ELO_PER_LOGIT, Z_95
from plyground.drawing import markup

# Each match counts this much of a drawn game besides its own, which keeps a sweep finite.
_PRIOR_GAMES: Final = 0.5
_MAX_STEPS: Final = 200
_TOLERANCE: Final = 1e-9


class Standing(NamedTuple):
    """A player's line of the table. The rating is within `margin` either way, at 95%."""

    name: str
    elo: float
    margin: float
    wins: int
    losses: int
    draws: int

    @property
    def record(self) -> WinLossDraw:
        """Its wins, losses and draws against all the others."""
        return WinLossDraw(self.wins, self.losses, self.draws)


@dataclass(frozen=True)
class TournamentResult:
    """The players from the strongest down, and the matches behind their ratings."""

    standings: list[Standing]
    matches: list[MatchResult]
    anchor: str | None  # who is rated 0. Without one, the mean is.

    def record(self, player: str, opponent: str) -> WinLossDraw | None:
        """One cell of the cross table, or None if the two did not meet."""
        return _record(self.matches, player, opponent)

    def _repr_html_(self) -> str:
        return _tournament_html(self)

    def __str__(self) -> str:
        return "\n".join(
            f"{round(each.elo):+6} ± {each.margin:<4.0f} {each.name}" for each in self.standings
        )


def rate(matches: Sequence[MatchResult], anchor: str | None = None) -> TournamentResult:
    """The maximum-likelihood ratings, under the logistic curve. A draw is half a win."""
    # A plain match never gets here, and starts sooner without NumPy.
    import numpy as np

    names = list(dict.fromkeys(name for match in matches for name in match.players))
    anchor = anchor if anchor in names else None
    # A match measures the difference between two ratings.
    design = np.zeros((len(matches), len(names)))
    for row, match in enumerate(matches):
        design[row, [names.index(name) for name in match.players]] = 1, -1
    games = np.array([2 * match.evidence.pairs for match in matches])
    weights = games + _PRIOR_GAMES
    scores = (games * [match.score for match in matches] + _PRIOR_GAMES / 2) / weights

    logits = np.zeros(len(names))
    for _ in range(_MAX_STEPS):
        expected = 1 / (1 + np.exp(-design @ logits))
        inverse = np.linalg.pinv(design.T * (weights * expected * (1 - expected)) @ design)
        step = inverse @ design.T @ (weights * (scores - expected))
        logits += step / max(1, np.abs(step).max())
        if np.abs(step).max() < _TOLERANCE:
            break

    # Each match's own interval gives its error, so that pairs, draws and repeats are respected.
    errors = np.array([np.ptp(match.evidence.interval()) / (2 * Z_95) for match in matches])
    errors = np.maximum(errors, np.sqrt(_PRIOR_GAMES) / weights)
    influence = inverse @ design.T * (weights * errors)
    if anchor is not None:
        logits, influence = (each - each[names.index(anchor)] for each in (logits, influence))
    margins = Z_95 * np.linalg.norm(influence, axis=1)
    standings = [
        Standing(name, ELO_PER_LOGIT * logit, ELO_PER_LOGIT * margin, *_total(matches, name, names))
        for name, logit, margin in zip(names, logits.tolist(), margins.tolist(), strict=True)
    ]
    return TournamentResult(sorted(standings, key=lambda each: -each.elo), list(matches), anchor)


def _record(matches: Sequence[MatchResult], player: str, opponent: str) -> WinLossDraw | None:
    for match in matches:
        if match.players == (player, opponent):
            return WinLossDraw(match.wins, match.losses, match.draws)
        if match.players == (opponent, player):
            return WinLossDraw(match.losses, match.wins, match.draws)
    return None


def _total(matches: Sequence[MatchResult], player: str, names: list[str]) -> WinLossDraw:
    own = [match for match in matches if player in match.players]
    records = filter(None, (_record(own, player, opponent) for opponent in names))
    return WinLossDraw(*map(sum, zip(*records, strict=True)))


def tournament_lines(result: TournamentResult) -> Iterator[str]:
    """The cross table, with each player's share of the points against each other."""
    yield from markup.text_table(_cross_table(result), "<<>")
    yield ""
    yield from _remarks(result)


def _tournament_html(result: TournamentResult) -> markup.Markup:
    """The cross table for a notebook."""
    remarks = (markup.element("p", each) for each in _remarks(result))
    return markup.report("Tournament", markup.table(_cross_table(result), "<<>"), *remarks)


def _cross_table(result: TournamentResult) -> list[list[str]]:
    names = [standing.name for standing in result.standings]
    ranks = [str(rank) for rank in range(1, len(names) + 1)]
    rows = [["", "player", "Elo", "±", "won", "lost", "drawn", *(f"v {rank}" for rank in ranks)]]
    for rank, each in zip(ranks, result.standings, strict=True):
        records = (result.record(each.name, name) for name in names)
        cells = (f"{one.points / one.games:.1%}" if one else "·" for one in records)
        counts = (f"{count:,}" for count in each.record)
        rows.append(
            [rank, each.name, f"{round(each.elo):+}", f"{each.margin:.0f}", *counts, *cells]
        )
    return rows


def _remarks(result: TournamentResult) -> Iterator[str]:
    zero = f"{result.anchor} is rated 0" if result.anchor else "Ratings average 0"
    games, first = sum(match.games for match in result.matches), result.matches[0]
    yield f"{zero}, and ± is a 95% interval. {games:,} games, seed {first.seed}."
    for match in result.matches:
        title = " v ".join(match.players)
        if match.openings_forced:
            yield f"{title}: {match.random_plies} random plies, because neither player varies"
        if match.cut_short:
            yield f"{title}: {match.cut_short:,} games reached --max-plies, and count as draws"
        if any(match.forfeits):
            yield f"{title}: {sum(match.forfeits):,} forfeits, the first in {match.reasons[0]}"
