"""Move lists as a format to write, for any game: one game on each line."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from plyground.records.format import Format
from plyground.records.guessing import legal_prefix
from plyground.records.list_lines import AFTER_POSITION, END
from plyground.records.move_lists import PAIR, read_lists
from plyground.records.record import Record
from plyground.records.replay import replay


def write_lists(
    records: Iterable[Record], spell: Callable[[Record], str], understood: str | None = None
) -> Iterator[str]:
    """A line for each game, under the game's name unless that is `understood`."""
    for record, following in itertools.pairwise(itertools.chain(records, [None])):
        assert record is not None
        if record.game != understood:
            yield f"# game: {record.game}\n"
            understood = record.game
        position = f"{record.position} {AFTER_POSITION}" if record.position else ""
        needs_end = not record.moves or (following and _could_go_on(record, following))
        yield " ".join(filter(None, (position, spell(record), END if needs_end else ""))) + "\n"


def _could_go_on(record: Record, following: Record) -> bool:
    """Whether a reader could take the next line for more of this game."""
    if following.position or replay(record.start, record.moves)[1]:
        return False
    both = record.moves + following.moves[:1]
    return len(following.moves) <= PAIR or legal_prefix(record.start, both) == len(both)


MOVES: Final = Format(
    "moves",
    (".txt",),
    lambda *_: True,
    read_lists,
    lambda records: write_lists(records, lambda record: " ".join(map(str, record.moves))),
)
