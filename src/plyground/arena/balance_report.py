"""The figures of `balance` in words, for the terminal and the page, and for JSON."""

from collections.abc import Sequence
from typing import Final

from plyground.arena.balance import Balance, Estimate
from plyground.arena.statistics import elo_of
from plyground.records.record import printable

_RANKS: Final = ("Best first move", "Second best", "Third best")
_UNKNOWN: Final = "-"


def to_json(result: Balance) -> dict[str, object]:
    """Every figure, under its field's name."""
    return vars(result) | {
        "edge": result.edge._asdict(),
        "thinking": result.thinking and result.thinking._asdict(),
        "first_moves": [
            {"move": move} | each._asdict() for move, each in result.first_moves.items()
        ],
    }


def rows(results: Sequence[Balance]) -> list[list[str]]:
    """A table with a label and a column for each game. A row that says nothing is left out."""
    columns = list(map(_facts, results))
    table = [[label, *(column[label] for column in columns)] for label in columns[0]]
    telling = (row for row in table if set(row[1:]) != {_UNKNOWN})
    return [list(map(printable, row)) for row in telling]


def _facts(result: Balance) -> dict[str, str]:
    def share(count: int) -> str:
        return f"{count:,} ({count / result.games:.1%})"

    edge, more = result.edge, result.thinking
    favoured = result.sides[0] if edge.low > 0.5 else result.sides[1] if edge.high < 0.5 else None
    best = [f"{move} at {_with_interval(each)}" for move, each in result.first_moves.items()]
    return {
        "Game": result.game,
        "Player": result.player,
        "Games": f"{result.games:,}",
        "First player wins": share(result.first),
        "Second player wins": share(result.second),
        "Draws": share(result.draws),
        "First player's score": _with_interval(edge),
        "Favoured": favoured or "neither, so far",
        "Plies": f"{result.mean_plies:.1f} ({min(result.lengths)} to {max(result.lengths)})",
        "Moves to choose from": _UNKNOWN
        if result.mean_choices is None
        else f"{result.mean_choices:.1f}",
        "Decided after": _UNKNOWN
        if result.decided is None
        else f"{result.decided:.0%} of the game",
        **dict(zip(_RANKS, best + [_UNKNOWN] * len(_RANKS), strict=False)),
        "More thinking scores": _with_interval(more) if more else _UNKNOWN,
        "More thinking, in Elo": f"{elo_of(more.score):+.0f}"
        if more and 0 < more.score < 1
        else _UNKNOWN,
        "Random opening plies": str(result.random_plies or _UNKNOWN),
        "Cut short, as draws": share(result.cut_short) if result.cut_short else _UNKNOWN,
        "Forfeits": share(result.forfeits) if result.forfeits else _UNKNOWN,
    }


def _with_interval(estimate: Estimate) -> str:
    return f"{estimate.score:.1%} ({estimate.low:.1%} to {estimate.high:.1%})"
