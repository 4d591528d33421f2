"""Scores, turns and results in words, for any interface."""

from plyground.game import Board, InputError, traits
from plyground.game.notation import player_name
from plyground.play.session import Turn
from plyground.search.results import Analysis, ScoredMove


def describe_score(result: Analysis | ScoredMove) -> str:
    """Such as "+2.5", "draw", "loss by 6" or "win by 1 in 3 plies"."""
    if result.proven is None:
        return "draw" if result.exact else f"{round(result.score, 2) or 0:+g}"
    bound = "" if result.exact else " or more"
    distance = "" if result.plies is None else f" in {count(result.plies, 'ply', 'plies')}"
    return f"{result.proven} by {abs(result.score):g}{bound}{distance}"


def describe_turn(turn: Turn) -> str:
    """Such as "White plays d6 (-1.5 at depth 14)."."""
    action = "passes" if turn.move == "pass" else f"plays {turn.move}"
    if turn.analysis is None:
        return f"{turn.seat.side} {action}."
    depth = "" if turn.analysis.exact else f" at depth {turn.analysis.depth}"
    return f"{turn.seat.side} {action} ({describe_score(turn.analysis)}{depth})."


def describe_outcome(board: Board) -> str:
    """Such as "Black wins, 40-24."."""
    outcome = board.outcome()
    assert outcome is not None
    if traits(board.state).players == 1:
        return f"The score is {outcome.utility:,.10g}."
    if reason := board.draw_by_history:
        return f"A draw: {reason}."
    winner = outcome.winner
    verdict = "A draw" if winner is None else f"{player_name(board.state, winner)} wins"
    points = board.state.picture().points if hasattr(board.state, "picture") else None
    if points is None:
        return f"{verdict}."
    return f"{verdict}, {points[winner or 0]}-{points[1 - (winner or 0)]}."


def sentence(error: InputError) -> str:
    """An error's message, to stand by itself."""
    text = str(error)
    # A file's name keeps its spelling.
    is_word = text.partition(" ")[0].isalpha()
    return f"{text[0].upper() if is_word else text[0]}{text[1:]}" + "." * ("\n" not in text)


def count(number: int, one: str, many: str) -> str:
    """Such as "1 ply" or "1,200 plies"."""
    return f"{number:,} {one if number == 1 else many}"
