"""Guesses which game a file's moves are of."""

import re
from collections.abc import Callable, Sequence
from typing import Final

from plyground.game import Board, InputError, Move, State
from plyground.game.errors import listed
from plyground.native import defines
from plyground.records.format import RecordError, Source

# So many moves tell one game from another.
ENOUGH_MOVES: Final = 30
SQUARE: Final = re.compile(r"(?:(?<![^\W\d_]{2})|(?<=\dp[as])|(?<=\dpass))[a-z]\d+", re.I)
_ON_A_SMALL_BOARD: Final = re.compile(r"[a-h][1-8]|pa(ss)?|ps|--", re.IGNORECASE)

_with_squares: dict[type, bool] = {}


def names_squares(start: State) -> bool:
    """Whether moves look like `f5`. In any other game, a word, a mark or a score may be a move."""
    if not defines(start, "split_moves"):
        return False
    if (rules := type(start)) not in _with_squares:
        first = str((Board(start).legal_moves or ["pass"])[0])
        _with_squares[rules] = first == "pass" or bool(SQUARE.match(first))
    return _with_squares[rules]


def legal_prefix(start: State, moves: Sequence[Move]) -> int:
    """How many of the moves can be played."""
    board = Board(start)
    for count, move in enumerate(moves):
        try:
            board.push_all([move])
        except InputError:
            return count
    return len(moves)


def likeliest_game(source: Source, read: Callable[[State], Sequence[Move]]) -> tuple[str, State]:
    """The name and the first state of the candidate that reads the most moves.

    Gomoku would read any damaged game of Reversi, so a candidate of negative rank scores only for
    what lies beyond 8x8.
    """

    def fit(start: State, rank: int) -> tuple[int, int]:
        moves = read(start)
        return sum(rank >= 0 or not _ON_A_SMALL_BOARD.fullmatch(str(m)) for m in moves), rank

    candidates = source.candidates
    if len(candidates) > 1:
        fits: dict[str, tuple[int, int]] = {}
        for name, (start, rank) in sorted(candidates.items(), key=lambda each: -each[1][1]):
            if (ENOUGH_MOVES, rank) >= max(fits.values(), default=(0, 0)):
                fits[name] = fit(start, rank)
        candidates = {n: candidates[n] for n in fits if fits[n] == max(fits.values())}
    if len(candidates) > 1:
        raise RecordError(f"these moves fit {listed(candidates)}: say which game they are of")
    ((name, (start, _)),) = candidates.items()
    return name, start


def named_or_asked(source: Source, name: str) -> tuple[str, State]:
    """The variant that a file names. If that is unknown, the game that the user named stands in."""
    try:
        return source.game_named(name)
    except InputError:
        if len(source.candidates) > 1:
            raise
        return likeliest_game(source, lambda _: ())
