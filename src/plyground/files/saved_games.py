"""Games on disk: reading, saving and exploring them by path."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, Final

from plyground.catalog import formats
from plyground.explorer.index import Explorer
from plyground.files import game_files
from plyground.files.game_files import UTF_8, Entry, is_of
from plyground.game import InputError
from plyground.records import Record, RecordError
from plyground.writing import new_file

STANDARD_INPUT: Final = "-"

_MAX_BYTES_BESIDE: Final = 4 << 20

PathName = str | os.PathLike[str]


def label(path: PathName) -> str:
    """What messages call the file."""
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def opened(path: PathName) -> contextlib.AbstractContextManager[BinaryIO]:
    """The file, or standard input for `-`."""
    if str(path) == STANDARD_INPUT:
        return contextlib.nullcontext(sys.stdin.buffer)
    return Path(path).expanduser().open("rb")


def files_beside(file: Path) -> Callable[[str], bytes | None]:
    """A function that reads a file of the same folder by its name, in any letter case."""

    def beside(name: str) -> bytes | None:
        for other in file.parent.iterdir():
            if other.name.lower() == name.lower():
                with other.open("rb") as stream:
                    return stream.read(_MAX_BYTES_BESIDE)
        return None

    return beside


def entries_in(
    path: PathName, *, game: str | None = None, pick: str | None = None, encoding: str = UTF_8
) -> Iterator[Entry | RecordError]:
    """The games of a file, or of standard input for `-`. An error stands for a bad game."""
    beside, name = files_beside(Path(path).expanduser()), label(path)
    with opened(path) as stream:
        entries = game_files.read_entries(
            stream, name, game=game, encoding=encoding, beside=beside, any_variant=True
        )
        yield from game_files.select(entries, pick, name)


def read_games(
    path: PathName, *, game: str | None = None, pick: str | None = None, encoding: str = UTF_8
) -> Iterator[Record]:
    """The games of a file in any format, one at a time. A bad one raises a `RecordError`."""
    for entry in entries_in(path, game=game, pick=pick, encoding=encoding):
        if isinstance(entry, RecordError):
            raise entry
        yield entry.record


def load_game(path: PathName, *, game: str | None = None, pick: int | str | None = None) -> Record:
    """The file's only game, or the one that `pick` gives by its number or its players."""
    entries = entries_in(path, game=game, pick=None if pick is None else str(pick))
    return game_files.only_record(entries, label(path), game)


def save_games(records: Iterable[Record], path: PathName, *, overwrite: bool = False) -> None:
    """Write a file in the format that its name asks for: .pgn, say, or else the native one."""
    records = list(records)
    if not records:
        raise InputError("there is no game to save")
    kind = formats.format_for(Path(path).suffix, records[0])
    for record in records:
        formats.check_fit(kind, record)
    assert kind.write is not None
    with new_file(Path(path), overwrite=overwrite) as file:
        file.writelines(kind.write(records))


def explore(
    path: PathName,
    *,
    game: str | None = None,
    pick: str | None = None,
    encoding: str = UTF_8,
) -> Explorer:
    """An `Explorer` of the games of a file in any format. A bad one raises a `RecordError`."""

    def refuse(error: RecordError) -> None:
        raise error

    entries = entries_in(path, game=game, pick=pick, encoding=encoding)
    return indexed(entries, label(path), game, refuse)


def indexed(
    entries: Iterable[Entry | RecordError],
    name: str,
    game: str | None,
    report: Callable[[RecordError], None],
) -> Explorer:
    """An explorer of the games of `game`, or of the first one's kind. Others are reported."""
    explorer = Explorer()
    for entry in entries:
        if isinstance(entry, RecordError):
            report(entry)
            continue
        number, record = entry
        if explorer.game is not None:
            wanted = explorer.game
        else:
            wanted = record.game if game is None or is_of(record, game) else game
        if record.game == wanted:
            explorer.add(record, number)
        else:
            report(
                RecordError(f"{name}, game {number}: it is of {record.game}, and not of {wanted}")
            )
    return explorer
