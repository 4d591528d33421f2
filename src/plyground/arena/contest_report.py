"""The results of matches and tournaments, in words, for JSON and for a notebook."""

import dataclasses
from collections.abc import Iterator
from typing import Final

from plyground.arena.ratings import TournamentResult
from plyground.arena.results import MatchResult, Record, describe_elo
from plyground.drawing import markup, plots

_UNITS: Final = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
# With fewer distinct games than this share, the wider interval needs a word.
_FEW_DISTINCT: Final = 0.9
_LONGEST_NAME: Final = 32


def match_record(result: MatchResult) -> dict[str, object]:
    """A match for JSON."""
    record = dict(vars(result))
    del record["evidence"]
    record["by_side"] = {side: each._asdict() for side, each in result.by_side.items()}
    if sprt := result.sprt:
        standing = {"llr": sprt.llr, "bounds": sprt.test.bounds, "accepted": sprt.accepted}
        record["sprt"] = dataclasses.asdict(sprt.test) | standing
    return record


def match_lines(result: MatchResult) -> Iterator[str]:
    """A match for people."""
    yield f"{_match_title(result)}\n"
    yield from table(_match_rows(result))
    yield ""
    yield from table(list(map(list, _facts(result))), left=2)
    yield from (f"  {reason}" for reason in result.reasons)


def match_html(result: MatchResult) -> markup.Markup:
    """A match for a notebook."""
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
    records["in total"] = Record(result.wins, result.losses, result.draws)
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
    time_of_a, time_of_b = map(duration, result.seconds_per_move)
    yield "Time per move", f"{time_of_a} for {a}, {time_of_b} for {b}"
    if result.cut_short:
        yield "Cut short", f"{result.cut_short:,} games reached --max-plies, and count as draws"
    if any(result.forfeits):
        yield "Forfeits", f"{result.forfeits[0]:,} by {a}, {result.forfeits[1]:,} by {b}"


def tournament_lines(result: TournamentResult) -> Iterator[str]:
    """The cross table, with each player's share of the points against each other."""
    yield from table(_cross_table(result), left=2)
    yield ""
    yield from _remarks(result)


def tournament_html(result: TournamentResult) -> markup.Markup:
    """The same for a notebook."""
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


def _short(name: str) -> str:
    """An outside engine's name is a whole command line, which tells most at its two ends."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def table(rows: list[list[str]], left: int = 1) -> Iterator[str]:
    """Columns that line up: so many on the left, and the rest on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield "  ".join(cells).rstrip()


def duration(seconds: float) -> str:
    """A time in the unit that suits it."""
    unit, size = next((each for each in _UNITS if seconds >= each[1]), _UNITS[-1])
    return f"{seconds / size:,.1f} {unit}"
