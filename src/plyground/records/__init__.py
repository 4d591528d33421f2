"""A game's history with its variations, and the formats that suit every game."""

from plyground.records.format import Format, RecordError, Source
from plyground.records.record import Record

__all__ = ["Format", "Record", "RecordError", "Source"]
