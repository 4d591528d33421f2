"""Checks the moves that a file gives, by playing them."""

from collections.abc import Iterable, Sequence
from typing import Final

from plyground.game import Board, IllegalMoveError, InputError, Move, State
from plyground.game.notation import position_text
from plyground.records.format import RecordError
from plyground.records.quick_replay import is_worthwhile, play_out, vocabulary_of
from plyground.records.record import Line, Record

MAX_VARIATIONS: Final = 1_000
_MAX_MOVES_IN_VARIATIONS: Final = 200_000
# A comment is kept under all the moves that lead to it.
_MAX_MOVES_TO_COMMENTS: Final = 5_000_000


def replay(start: State, moves: Sequence[Move]) -> tuple[list[Move], float | None]:
    """The moves in their usual spelling with every pass, and the result if they end the game."""
    if is_worthwhile(len(moves)) and (quick := play_out(start, moves)):
        return quick
    # The general way knows the rarer spellings, and says what is wrong with a move.
    try:
        board = Board(start, moves)
    except IllegalMoveError:
        if (board := Board(start, _without_last_passes(start, moves))).legal_actions:
            raise
    outcome = board.outcome()
    return board.moves, outcome and outcome.utility


def _without_last_passes(start: State, moves: Sequence[Move]) -> Sequence[Move]:
    """The moves without the passes that some programs write at the end of a game."""
    count, words = len(moves), vocabulary_of(start)
    while words and count and words.actions.get(str(moves[count - 1])) == words.passing:
        count -= 1
    return moves[:count]


def checked_record(game: str, usual_start: State, start: State, moves: Sequence[Move]) -> Record:
    """The record of these moves, with the result that the board shows."""
    position = None if start == usual_start else position_text(start)
    played, result = replay(start, moves)
    return Record(game, start, played, position, result=result)


def add_variation(record: Record, moves: Sequence[Move]) -> Line:
    """Check a line from the start, and keep it unless the record has it already."""
    number = len(record.variations) + 1
    if number > MAX_VARIATIONS:
        raise RecordError(f"it has more than {MAX_VARIATIONS:,} variations")
    if len(moves) + sum(map(len, record.variations)) > _MAX_MOVES_IN_VARIATIONS:
        raise RecordError(f"its variations have more than {_MAX_MOVES_IN_VARIATIONS:,} moves")
    try:
        line = tuple(replay(record.start, moves)[0])
    except InputError as error:
        raise RecordError(f"variation {number}, {error}") from None
    if record.branch_point(line) < len(line) and line not in record.variations:
        record.variations.append(line)
    return line


def check_comments(record: Record, plies: Iterable[int]) -> None:
    """Refuse further comments, after so many moves each, if they would take too much memory."""
    if sum(plies) + sum(map(len, record.comments)) > _MAX_MOVES_TO_COMMENTS:
        raise RecordError("it has too many comments for a game of its length")
