"""Scores, turns and results in words, for any interface."""

from collections.abc import Sequence

from plyground.game import Board, InputError, traits
from plyground.game.notation import player_name
from plyground.game.presentation import diagram_of
from plyground.play.session import Turn
from plyground.records.record import (
    AGREEMENT,
    RESIGNATION,
    TERMINATION,
    TIME_FORFEIT,
    Record,
    printable,
)
from plyground.search.results import describe_score as describe_score


def describe_turn(turn: Turn) -> str:
    """Such as "White plays d6 (-1.5 at depth 14)."."""
    action = "passes" if turn.move == "pass" else f"plays {turn.move}"
    if turn.analysis is None:
        return f"{turn.seat.side} {action}."
    depth = "" if turn.analysis.exact else f" at depth {turn.analysis.depth}"
    return f"{turn.seat.side} {action} ({describe_score(turn.analysis)}{depth})."


def describe_outcome(board: Board, sides: Sequence[str] = ()) -> str:
    """Such as "Black wins, 40-24.". `sides` are names in place of those of the rules."""
    outcome = board.outcome()
    assert outcome is not None
    if traits(board.state).players == 1:
        return f"The score is {outcome.utility:,.10g}."
    if reason := board.draw_by_history:
        return f"A draw: {reason}."
    winner = outcome.winner
    verdict = "A draw" if winner is None else f"{(sides or _sides(board))[winner]} wins"
    diagram = diagram_of(board.state)
    # Where there are hands, the scores count pieces, and the loser may have more.
    if diagram is None or (points := diagram.scores) is None or diagram.hands:
        return f"{verdict}."
    return f"{verdict}, {points[winner or 0]}-{points[1 - (winner or 0)]}."


def describe_result(record: Record, end: Board, sides: Sequence[str] = ()) -> str:
    """A finished game's result, such as "Black resigns. White wins.", given its last position."""
    assert record.result is not None
    sides, winner = sides or _sides(end), winner_of(record)
    reason, outcome = printable(record.tags.get(TERMINATION, "")).lower(), end.outcome()
    if outcome and outcome.winner == winner:
        return describe_outcome(end, sides)
    if len(sides) == 1:
        return f"{sides[0]} resigns." if reason == RESIGNATION else f"The score is {record.result}."
    if winner is None:
        return "A draw by agreement." if reason == AGREEMENT else "A draw."
    how = {RESIGNATION: "resigns", TIME_FORFEIT: "runs out of time"}.get(reason)
    return (f"{sides[1 - winner]} {how}. " if how else "") + f"{sides[winner]} wins."


def short_result(result: float | None) -> str:
    """A record's result for a list of games, such as "+6" or "draw"."""
    return "" if result is None else f"{result:+g}" if result else "draw"


def winner_of(record: Record) -> int | None:
    """The side that has won. There is none in a draw, an unfinished game or a game for one."""
    has_winner = record.result and traits(record.start).players == 2
    return int((record.result or 0) < 0) if has_winner else None


def _sides(board: Board) -> list[str]:
    return [player_name(board.state, side) for side in range(traits(board.state).players)]


def sentence(error: InputError) -> str:
    """An error's message, to stand by itself."""
    text = str(error)
    # A file's name keeps its spelling.
    is_word = text.partition(" ")[0].isalpha()
    return f"{text[0].upper() if is_word else text[0]}{text[1:]}" + "." * ("\n" not in text)


def count(number: int, one: str, many: str) -> str:
    """Such as "1 ply" or "1,200 plies"."""
    return f"{number:,} {one if number == 1 else many}"
