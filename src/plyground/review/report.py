"""A game's review: verdicts, turning points and accuracy, as data, as rows and for a notebook."""

import math
import statistics
from dataclasses import dataclass
from typing import Any, Final

from plyground.drawing import plots
from plyground.drawing.markup import Markup, element, figure, report, side_by_side, table
from plyground.explorer.openings import opening_name
from plyground.game import Board
from plyground.game.board_svg import board_svg
from plyground.game.notation import player_name
from plyground.game.parameters import recorded_name
from plyground.records import Record
from plyground.records.replay import add_variation
from plyground.review.annotation import Note, Reviewer
from plyground.search.evaluator import has_evaluation

BLUNDER, MISTAKE, INACCURACY = "blunder", "mistake", "inaccuracy"
# The least that each verdict takes from a side's prospects, which run from 0 to 1.
_VERDICTS: Final = {BLUNDER: 0.2, MISTAKE: 0.1, INACCURACY: 0.05}
# A move's accuracy halves with each such loss of prospects.
_HALVING_DROP: Final = 0.1
_FLAWLESS: Final = 100
_TURNING_POINTS: Final = 3
_BOARD_WIDTH: Final = 220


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
        """For each side, from 0 to 100 for flawless. None for a side that never had a choice.

        Without an evaluation, only solved moves are called flawless. A side that has others, and no
        fault that the review could see, gets None too.
        """
        return [self._accuracy(side) for side in range(2)]

    def choices(self, side: int) -> list[Note]:
        """The notes on a side's moves that were not forced."""
        return [note for note in self.notes if note.side == side and not note.forced]

    def _accuracy(self, side: int) -> float | None:
        if not (choices := self.choices(side)):
            return None
        marks = [_FLAWLESS * math.exp2(-_drop(note) / _HALVING_DROP) for note in choices]
        accuracy = round(statistics.fmean(marks), 1)
        is_unproven = accuracy == _FLAWLESS and not all(note.exact for note in choices)
        return None if is_unproven and not has_evaluation(self.record.start) else accuracy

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


HEADINGS: Final = ("#", "side", "move", "value", "loss", "depth", "best line")
ALIGNMENTS: Final = "><<>>><"
PLURALS: Final = {INACCURACY: "inaccuracies", MISTAKE: "mistakes", BLUNDER: "blunders"}

_MARKS: Final = {None: "", INACCURACY: "?!", MISTAKE: "?", BLUNDER: "??"}
_LINE_CHARACTERS: Final = 30


def _marked(note: Note) -> str:
    return f"{note.move}{_MARKS[verdict(note)]}"


def cells(review: Review, note: Note) -> tuple[str, ...]:
    """One move's row, under `HEADINGS`."""
    line = " ".join(map(str, note.line))
    if len(line) > _LINE_CHARACTERS:
        line = line[: _LINE_CHARACTERS + 1].rpartition(" ")[0]
    loss = "" if note.best == note.move else f"{round(note.loss, 2):g}"
    depth = "exact" if note.exact else str(note.depth)
    side = review.sides[note.side]
    return str(note.ply), side, _marked(note), signed(note.value), loss, depth, line


def turning_point(review: Review, note: Note) -> str:
    """What was played, and what was best."""
    return (
        f"Turning point: move {note.ply}, {review.sides[note.side]}'s {_marked(note)} "
        f"({signed(note.value)}); best was {note.best} ({signed(note.best_value)})."
    )


def review_html(review: Review) -> Markup:
    """Accuracy, the chart of the game, the board at each turning point, and every move."""
    record, names = review.record, (*review.record.players, "", "")
    sides = [
        (
            review.sides[side] + (f" ({names[side]})" if names[side] else ""),
            "-" if accuracy is None else f"{accuracy}%",
            *(review.tally(side)[name] for name in PLURALS),
        )
        for side, accuracy in enumerate(review.accuracy)
    ]
    prospects: plots.Points = [
        (note.ply, plots.PERCENT * (1 - note.chance if note.side else note.chance))
        for note in review.notes
    ]
    chart = plots.lines(
        f"{review.sides[0]}'s prospects", "Move", "%", [prospects], highest=plots.PERCENT
    )
    boards = (
        figure(
            turning_point(review, note),
            board_svg(Board(record.start, record.moves[: note.ply]), _BOARD_WIDTH),
        )
        for note in review.turning_points
    )
    rows = [HEADINGS, *(cells(review, note) for note in review.notes)]
    return report(
        ": ".join(filter(None, [f"Review of {record.title or record.game}", review.opening])),
        table([("side", "accuracy", *PLURALS.values()), *sides], "<>"),
        side_by_side([chart], plots.WIDTH),
        side_by_side(boards, _BOARD_WIDTH),
        element(
            "details",
            element("summary", "Every move, with values for the side that made it"),
            table(rows, ALIGNMENTS),
        ),
    )
