"""Which game some moves are of, where their file does not say."""

from collections.abc import Callable, Sequence

from plyground.game import Board, InputError, Move, State
from plyground.game.errors import listed
from plyground.records.format import RecordError, Source


def legal_prefix(start: State, moves: Sequence[Move]) -> int:
    """How many of the moves can be played."""
    board = Board(start)
    for count, move in enumerate(moves):
        try:
            board.push_all([move])
        except InputError:
            return count
    return len(moves)


def likeliest_game(source: Source, fit: Callable[[State], int]) -> tuple[str, State]:
    """The name and the first state of the candidate that reads the most moves."""
    candidates = source.candidates
    if len(candidates) > 1:
        fits = {name: (fit(start), favoured) for name, (start, favoured) in candidates.items()}
        candidates = {n: candidates[n] for n in candidates if fits[n] == max(fits.values())}
    if len(candidates) > 1:
        raise RecordError(f"these moves fit {listed(candidates)}: say which game they are of")
    ((name, (start, _)),) = candidates.items()
    return name, start
