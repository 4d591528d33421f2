"""Transcripts such as f5d6c3: squares run together, with the passes left out."""

from typing import Final

from plyground.records import Format, Record
from plyground.records.move_lists import read_lists, write_lists

from ..rules import Reversi
from ..variants import USUAL_NAME


def _spell(record: Record) -> str:
    # Nothing after a last pass would imply it.
    squares = [move for move in record.moves[:-1] if move != "pass"]
    return "".join(map(str, squares + record.moves[-1:]))


TRANSCRIPT: Final = Format(
    "transcript",
    (".txt",),
    lambda *_: False,  # any list of moves is read in the same way
    read_lists,
    lambda records: write_lists(records, _spell, USUAL_NAME),
    (Reversi,),
)
