"""Games in files of any format. Reading one never runs code or starts a program that it names."""

import functools
import io
import logging
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, Final, NamedTuple

from plyground.catalog import user_files
from plyground.catalog.formats import HEAD_BYTES, format_of
from plyground.catalog.games import (
    is_same,
    named_game,
    shipped_games,
    variant_named,
    variant_of_own,
)
from plyground.game import Board, InputError, State
from plyground.game.declaration import declaration_of
from plyground.game.errors import quoted
from plyground.game.parameters import recorded_name
from plyground.records import Record, RecordError, Source
from plyground.records.format import UTF_8 as UTF_8
from plyground.records.format import LineError, Wanted
from plyground.records.list_lines import AFTER_POSITION

_GAMES_TO_LIST: Final = 10

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A game with its place in its file."""

    number: int  # from 1
    record: Record


def record_of(board: Board, game: str) -> Record:
    """The record of a board that `new_game(game)` made."""
    return Record.of(board, *named_game(game))


class _Rewound(io.RawIOBase):
    """A stream that gives again what was read to tell its format, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        content = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)


def _parameters_in(name: str, start: State) -> str | None:
    """The parameters in a record's game name, if it names this user's game."""
    rules, _, parameters = name.partition(",")
    is_users = declaration_of(start) not in shipped_games()
    return parameters if rules == type(start).__name__ and is_users else None


def _lacks_parameters(game: str) -> bool:
    return not user_files.split_parameters(game.strip())[1]


def _takes_any_variant(game: str) -> bool:
    """Whether this is a user's file with neither a variant nor parameters after it."""
    is_bare = user_files.names_a_file(game) and _lacks_parameters(game)
    return is_bare and user_files.split_reference(game.strip())[1] is None


def _open(
    stream: BinaryIO,
    game: str | State | None,
    encoding: str,
    beside: Callable[[str], bytes | None],
    wanted: Wanted,
    any_variant: bool,
) -> Iterator[Record | InputError]:
    asked: dict[str, State] = {}
    if game not in (None, ""):
        assert game is not None
        asked = dict([named_game(game) if isinstance(game, str) else (recorded_name(game), game)])

    meant = next(iter(asked.values()), None)

    @functools.lru_cache(maxsize=64)
    def game_named(name: str) -> tuple[str, State]:
        for own, start in asked.items():
            if name != own and (parameters := _parameters_in(name, start)) is not None:
                if any_variant and isinstance(game, str) and _lacks_parameters(game):
                    return named_game(f"{game.strip()},{parameters}")
                raise RecordError(f"it is a game of {quoted(name)}, not of {own}")
        try:
            found = (name, asked[name]) if name in asked else variant_named(name, meant)
        except InputError:
            found = None
        if found is None:
            raise RecordError(
                f"it is a game of {quoted(name)}, which is not built in; "
                "give its file of rules, or the game to read it as"
            )
        return found

    head = stream.read(HEAD_BYTES)
    kind = format_of(head, encoding, meant)
    candidates = {name: (start, 0) for name, start in asked.items()} or {
        name: (game_named(name)[1], rank)
        for shipped in shipped_games()
        for name, rank in shipped.guesses.items()
    }
    rewound = io.BufferedReader(_Rewound(head, stream))
    yield from kind.read(Source(rewound, encoding, game_named, candidates, beside, wanted))


def read_entries(
    stream: BinaryIO,
    name: str,
    *,
    game: str | State | None = None,
    encoding: str = UTF_8,
    beside: Callable[[str], bytes | None] = lambda _: None,
    wanted: Wanted = "games",
    any_variant: bool = False,
) -> Iterator[Entry | RecordError]:
    """The games of a file, one at a time. An error, which names the file, stands for a bad one.

    `game` says what a bare list of moves is of, and supplies the rules of a user's own game.
    With `any_variant`, the file may choose the parameters of those rules, unless `game` has some.
    """
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {quoted(encoding)}; try cp1252 or utf-16") from None
    number, is_garbled = 0, False
    try:
        for number, found in enumerate(
            _open(stream, game, encoding, beside, wanted, any_variant), 1
        ):
            if isinstance(found, InputError):
                yield RecordError(_placed(found, name, number, wanted))
                continue
            if not is_garbled and "\ufffd" in "".join([*found.players, *found.tags.values()]):
                is_garbled = True
                log.warning("%s has names that are not in UTF-8; give its encoding.", name)
            yield Entry(number, found)
    except RecordError as error:
        yield RecordError(f"{name}: {error}")
    except UnicodeError as error:
        remedy = f"; try {encoding}-le" * ("BOM" in str(error))
        yield RecordError(f"{name} is not in {encoding}: {error}{remedy}")
    else:
        if not number:
            yield RecordError(f"{name} has no {wanted.removesuffix('s')} in it")


def _placed(error: InputError, name: str, number: int, wanted: Wanted) -> str:
    if not isinstance(error, LineError):
        return f"{name}, game {number}: {error}"
    if wanted == "games":
        return f"{name}, game {number}: {error} ({error.lines})"
    return f"{name} {error.lines}: {error}"


def position_file(game: str, board: Board) -> str:
    """The position, under its game's name where it would be taken for another built-in game's."""
    text = f"{board.position()}\n"
    found = next(read_entries(io.BytesIO(text.encode()), game))
    is_plain = variant_named(game) is None or (
        isinstance(found, Entry) and found.record.game == game
    )
    return text if is_plain else f"# game: {game}\n{board.position()} {AFTER_POSITION}\n"


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def select(
    entries: Iterable[Entry | RecordError], pick: str | None, name: str
) -> Iterator[Entry | RecordError]:
    """The game of this number, or the games of players whose names have these words in them."""
    if pick is None:
        yield from entries
        return
    words = _folded(pick).replace(",", " ").split()
    wanted = pick.strip().lstrip("0") if pick.strip().isdecimal() else None
    count, is_found, last = 0, False, None
    for count, last in enumerate(entries, 1):
        if wanted == str(count):
            yield last
            return
        if wanted is None and isinstance(last, RecordError):
            yield last
        elif wanted is None and isinstance(last, Entry):
            names = _folded(" ".join(last.record.players))
            if all(word in names for word in words):
                is_found = True
                yield last
    if wanted is None and not is_found:
        raise RecordError(f"{name} has no game by {quoted(pick)}")
    if wanted is not None:
        cause = f" ({last})" if isinstance(last, RecordError) else ""
        raise RecordError(f"{name} has no game {quoted(pick)}; choose from 1 to {count:,}{cause}")


def only_record(entries: Iterable[Entry | RecordError], name: str, game: str | None) -> Record:
    """The one game among the entries, which has to be of `game` if that is given."""
    found: list[Entry | RecordError] = []
    count = 0
    for count, entry in enumerate(entries, 1):
        if count <= _GAMES_TO_LIST:
            found.append(entry)
    good = [entry for entry in found if isinstance(entry, Entry)]
    for entry in found:
        if isinstance(entry, RecordError) and len(good) <= 1:
            raise entry
    if count > 1:
        rows = [f"\n{each.number:6}  {each.record.title or 'no names'}" for each in good]
        raise RecordError(
            f"{name} has {count:,} games to choose from; pick one by its number or its players:"
            + "".join(rows)
            + ("\n     …" if count > _GAMES_TO_LIST else "")
        )
    record = good[0].record
    if game is not None and not is_of(record, game):
        raise RecordError(f"{name} holds a game of {record.game}, not of {named_game(game)[0]}")
    return record


def game_for(record: Record, game: str | None) -> str:
    """What `new_game` takes for a record that was read as `game`, with the record's parameters."""
    if game is None or not _lacks_parameters(game):
        return game or record.game
    if _takes_any_variant(game) and variant_of_own(record.game, record.start):
        return f"{game.strip()}:{record.game}"
    parameters = _parameters_in(record.game, record.start)
    return f"{game.strip()},{parameters}" if parameters else game


def is_of(record: Record, game: str) -> bool:
    """Whether the record is of this game, under any of its names."""
    name, start = named_game(game)
    if _lacks_parameters(game) and _parameters_in(record.game, start) is not None:
        return True
    if record.game == name or (_takes_any_variant(game) and variant_of_own(record.game, start)):
        return True
    own = variant_named(record.game, start)
    return own is not None and is_same(own[1], start)
