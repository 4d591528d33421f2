"""What the notes on a game add up to: verdicts, turning points and accuracy."""

import math
import statistics
from dataclasses import dataclass
from typing import Any, Final

from plyground.explorer.names import opening_name
from plyground.game import Board
from plyground.game.notation import player_name
from plyground.game.parameters import recorded_name
from plyground.records import Record
from plyground.records.replay import add_variation
from plyground.review.annotation import Note, Reviewer

BLUNDER, MISTAKE, INACCURACY = "blunder", "mistake", "inaccuracy"
# The least that each verdict takes from a side's prospects, which run from 0 to 1.
_VERDICTS: Final = {BLUNDER: 0.2, MISTAKE: 0.1, INACCURACY: 0.05}
# A move's accuracy halves with each such loss of prospects.
_HALVING_DROP: Final = 0.1
_TURNING_POINTS: Final = 3


def signed(value: float) -> str:
    """A value as a review shows it."""
    return f"{round(value, 2):+g}" if round(value, 2) else "0"


def _drop(note: Note) -> float:
    return note.best_chance - note.chance


def _changes_the_result(note: Note) -> bool:
    return note.exact and note.loss > 0 and note.value <= 0 <= note.best_value


def verdict(note: Note) -> str | None:
    """What to call a poor move. One that provably costs the win or the draw is a blunder."""
    if _changes_the_result(note):
        return BLUNDER
    return next((name for name, least in _VERDICTS.items() if _drop(note) >= least), None)


@dataclass(frozen=True)
class Review:
    """A game with a note on each of its players' moves."""

    record: Record
    notes: list[Note]

    @property
    def sides(self) -> list[str]:
        """What the two sides are called, such as Black and White."""
        return [player_name(self.record.start, side) for side in range(2)]

    @property
    def opening(self) -> str | None:
        """What the game's opening is called, if it has a name."""
        return opening_name(self.record.board())

    @property
    def accuracy(self) -> list[float | None]:
        """For each side, from 0 to 100 for flawless. None for a side that never had a choice."""
        return [self._accuracy(side) for side in range(2)]

    def _accuracy(self, side: int) -> float | None:
        choices = [note for note in self.notes if note.side == side and not note.forced]
        marks = [100 * math.exp2(-_drop(note) / _HALVING_DROP) for note in choices]
        return round(statistics.fmean(marks), 1) if marks else None

    @property
    def turning_points(self) -> list[Note]:
        """The three costliest mistakes and the last move that changed the result, in order."""
        errors = [note for note in self.notes if verdict(note) in (BLUNDER, MISTAKE)]
        worst = sorted(errors, key=_drop, reverse=True)[:_TURNING_POINTS]
        decisive = list(filter(_changes_the_result, errors))[-1:]
        return [note for note in errors if note in worst + decisive]

    def tally(self, side: int) -> dict[str, int]:
        """How many of a side's moves got each verdict."""
        given = [verdict(note) for note in self.notes if note.side == side]
        return {name: given.count(name) for name in reversed(_VERDICTS)}

    def annotated(self) -> Record:
        """A copy of the record, with a comment on each poor move and the better line beside it."""
        record = self.record.copy()
        for note in filter(verdict, self.notes):
            played = tuple(record.moves[: note.ply])
            remark = (
                f"{str(verdict(note)).capitalize()} ({signed(note.value)}); "
                f"best was {note.best} ({signed(note.best_value)})."
            )
            record.comments[played] = f"{record.comments.get(played, '')} {remark}".lstrip()
            add_variation(record, [*played[:-1], *note.line])
        return record

    def _repr_html_(self) -> str:
        from plyground.review.notebook import review_html

        return review_html(self)

    def to_json(self) -> dict[str, Any]:
        """The review as plain data."""
        record = self.record
        return {
            "game": record.game,
            "players": list(record.players),
            "sides": self.sides,
            "result": record.result,
            "opening": self.opening,
            "accuracy": self.accuracy,
            "verdicts": [self.tally(side) for side in range(2)],
            "turning_points": [note.ply for note in self.turning_points],
            "moves": [note._asdict() | {"verdict": verdict(note)} for note in self.notes],
        }


def review_game(
    game: Record | Board,
    *,
    time: float | None = None,
    depth: int | None = None,
    threads: int | None = None,
) -> Review:
    """Review the moves of a record or a board: in about 10 s, or `time`, or to a `depth`."""
    record = game if isinstance(game, Record) else Record.of(game, recorded_name(game.states[0]))
    return Review(record, Reviewer(time=time, depth=depth, threads=threads).annotate(record))
