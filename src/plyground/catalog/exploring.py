"""An explorer for a file of games."""

from collections.abc import Callable, Iterable

from plyground.catalog import saved_games
from plyground.catalog.game_files import UTF_8, Entry, is_of
from plyground.explorer.index import Explorer
from plyground.records import RecordError


def explore(
    path: saved_games.PathName,
    *,
    game: str | None = None,
    pick: str | None = None,
    encoding: str = UTF_8,
) -> Explorer:
    """An `Explorer` of the games of a file in any format. A bad one raises a `RecordError`."""

    def refuse(error: RecordError) -> None:
        raise error

    entries = saved_games.entries_in(path, game=game, pick=pick, encoding=encoding)
    return indexed(entries, saved_games.label(path), game, refuse)


def indexed(
    entries: Iterable[Entry | RecordError],
    name: str,
    game: str | None,
    report: Callable[[RecordError], None],
) -> Explorer:
    """The games of `game`, or else of the first one's kind. Each other entry is reported."""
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
