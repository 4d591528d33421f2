"""File formats: by name, by a file's ending, or by its first bytes."""

import codecs
import functools
from typing import Final

from plyground.catalog.games import shipped_games
from plyground.game import InputError, State
from plyground.game.declaration import Declaration, declaration_of
from plyground.game.errors import listed, quoted
from plyground.records import Format, Record, RecordError
from plyground.records.csv_format import CSV
from plyground.records.format import UTF_8, name_of_foreign
from plyground.records.move_lists import MOVES
from plyground.records.native_format import NATIVE
from plyground.records.pgn import MOVETEXT, PGN
from plyground.records.sgf import sgf_format

HEAD_BYTES: Final = 1 << 14


def formats(start: State | None = None) -> tuple[Format, ...]:
    """The general formats and the shipped games', and those that this state's game declares."""
    return _formats_with(declaration_of(start))


@functools.lru_cache(maxsize=64)
def _formats_with(declaration: Declaration) -> tuple[Format, ...]:
    games = shipped_games()
    games = games if declaration in games else (declaration, *games)
    # A game has to ask for PGN, since its moves might be spelled with PGN's brackets and marks.
    in_pgn = tuple(
        game.rules for game in games if type(game).pgn_dialect is not Declaration.pgn_dialect
    )
    pgn, movetext = (each._replace(rules=in_pgn) for each in (PGN, MOVETEXT))
    sgf = sgf_format(tuple(rules for rules in in_pgn if hasattr(rules, "picture")))
    own = [each for game in games for each in game.formats]
    replaced = {each.name for each in declaration.formats}
    others = (NATIVE, pgn, sgf, *own, CSV, movetext, MOVES)
    return tuple(
        each for each in others if each in declaration.formats or each.name not in replaced
    )


def format_of(head: bytes, encoding: str = UTF_8, start: State | None = None) -> Format:
    """The format of a file that starts with these bytes, and is meant to be of this game."""
    text = codecs.decode(head[:HEAD_BYTES], encoding, "replace").replace("\r", "\n")
    # A signature counts before a likeness, and another program's JSON before our own.
    kinds = (
        each
        for each in sorted(
            formats(start), key=lambda each: (not each.has_signature, bool(each.write))
        )
        if each is not MOVES
        and (each.has_signature or start is None or isinstance(start, each.rules))
        and each.recognises(head, text)
    )
    kind = next(kinds, MOVES)
    if not kind.is_binary and (other := name_of_foreign(head)):
        raise RecordError(f"it is {other}, which Plyground does not read")
    if not kind.is_binary and "\0" in text:
        raise RecordError("it is not text in UTF-8; save it as that, or give its encoding")
    return kind


def writable_format(name: str, start: State | None = None) -> Format:
    """The format of this name, if it can be written. `start` adds those of a user's game."""
    writable = {each.name: each for each in formats(start) if each.write}
    if name.lower() not in writable:
        raise InputError(f"{quoted(name)} is not a format to write; choose {listed(writable)}")
    return writable[name.lower()]


def format_for(suffix: str, record: Record) -> Format:
    """The format that a file's ending, such as ".pgn", asks for. Any other gets the native one."""
    named = [each for each in formats(record.start) if suffix.lower() in each.suffixes]
    fitting = [each for each in named if isinstance(record.start, each.rules)]
    return writable_format((fitting or named or [NATIVE])[0].name, record.start)


def formats_for(record: Record) -> list[Format]:
    """The formats in which the game can be written."""
    fitting = (
        each
        for each in formats(record.start)
        if each.write and isinstance(record.start, each.rules)
    )
    return [each for each in fitting if not each.objection(record)]


def check_fit(kind: Format, record: Record) -> None:
    """Refuse a game that the format cannot hold."""
    if not isinstance(record.start, kind.rules):
        raise RecordError(f"{kind.name} cannot hold a game of {record.game}; use {NATIVE.name}")
    if objection := kind.objection(record):
        raise RecordError(f"{kind.name} cannot hold {objection}; use {NATIVE.name}")
