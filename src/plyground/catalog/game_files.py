"""Games in files of any format. Reading one never runs code or starts a program that it names."""

import codecs
import functools
import io
import logging
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, Final, NamedTuple

from plyground.catalog import user_files
from plyground.catalog.games import new_game, shipped_games
from plyground.game import Board, InputError, State, traits
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted
from plyground.game.parameters import read_parameters, recorded_name
from plyground.records import Format, Record, RecordError, Source
from plyground.records.foreign import name_of_foreign
from plyground.records.format import UTF_8 as UTF_8
from plyground.records.format import LineError, Wanted
from plyground.records.list_format import MOVES
from plyground.records.list_lines import AFTER_POSITION
from plyground.records.native_format import NATIVE
from plyground.records.pgn import MOVETEXT, PGN
from plyground.records.sgf import sgf_format
from plyground.records.tables import CSV

_HEAD_BYTES: Final = 1 << 14
_GAMES_TO_LIST: Final = 10

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A game with its place in its file."""

    number: int  # from 1
    record: Record


@functools.cache
def formats() -> tuple[Format, ...]:
    """Every format."""
    # A user's own moves might be spelled with PGN's brackets and marks.
    shipped = (game.rules for game in shipped_games())
    two_sided = tuple(rules for rules in shipped if traits(rules).players == 2)
    pgn, movetext = (each._replace(rules=two_sided) for each in (PGN, MOVETEXT))
    sgf = sgf_format(tuple(rules for rules in two_sided if hasattr(rules, "picture")))
    own = (each for game in shipped_games() for each in game.formats)
    return (NATIVE, pgn, sgf, *own, CSV, movetext, MOVES)


def format_of(head: bytes, encoding: str = UTF_8, start: State | None = None) -> Format:
    """The format of a file that starts with these bytes, and is meant to be of this game."""
    text = codecs.decode(head[:_HEAD_BYTES], encoding, "replace").replace("\r", "\n")
    # A signature counts before a likeness, and another program's JSON before our own.
    kinds = (
        each
        for each in sorted(formats(), key=lambda each: (not each.has_signature, bool(each.write)))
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


def writable_format(name: str) -> Format:
    """The format of this name, if it can be written."""
    writable = {each.name: each for each in formats() if each.write}
    if name.lower() not in writable:
        raise InputError(f"{quoted(name)} is not a format to write; choose {listed(writable)}")
    return writable[name.lower()]


def format_for(suffix: str, record: Record) -> Format:
    """The format that a file's ending, such as ".pgn", asks for. Any other gets the native one."""
    named = [each for each in formats() if suffix.lower() in each.suffixes]
    fitting = [each for each in named if isinstance(record.start, each.rules)]
    return writable_format((fitting or named or [NATIVE])[0].name)


def formats_for(record: Record) -> list[Format]:
    """The formats in which the game can be written."""
    fitting = (each for each in formats() if each.write and isinstance(record.start, each.rules))
    return [each for each in fitting if not each.objection(record)]


def check_fit(kind: Format, record: Record) -> None:
    """Refuse a game that the format cannot hold."""
    if not isinstance(record.start, kind.rules):
        raise RecordError(f"{kind.name} cannot hold a game of {record.game}; use {NATIVE.name}")
    if objection := kind.objection(record):
        raise RecordError(f"{kind.name} cannot hold {objection}; use {NATIVE.name}")


def _shipped(name: str) -> tuple[str, State] | None:
    name = name.strip().lower()
    for game in shipped_games():
        if (start := game.start(name)) is not None:
            usual = (each for each, state in game.variants.items() if _is_same(state, start))
            return next(usual, name), start
    return None


def _is_same(one: State | None, other: State) -> bool:
    return type(one) is type(other) and one == other


def named_game(name: str) -> tuple[str, State]:
    """The name by which records know a game that a user asks for, and its first state."""
    start = new_game(name).state
    if not user_files.names_a_file(name):
        return _shipped(name) or (type(start).__name__, start)
    given = read_parameters(type(start), user_files.split_parameters(name.strip())[1])
    return recorded_name(start, given), start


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
    """Those in a record's name for its game, if that is a variant of this user's game."""
    rules, _, parameters = name.partition(",")
    is_users = declaration_of(start) not in shipped_games()
    return parameters if rules == type(start).__name__ and is_users else None


def _leaves_variant_open(game: str) -> bool:
    return not user_files.split_parameters(game.strip())[1]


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

    @functools.lru_cache(maxsize=64)
    def game_named(name: str) -> tuple[str, State]:
        for own, start in asked.items():
            if name != own and (parameters := _parameters_in(name, start)) is not None:
                if any_variant and isinstance(game, str) and _leaves_variant_open(game):
                    return named_game(f"{game.strip()},{parameters}")
                raise RecordError(f"it is a game of {quoted(name)}, not of {own}")
        try:
            found = (name, asked[name]) if name in asked else _shipped(name)
        except InputError:
            found = None
        if found is None:
            raise RecordError(
                f"it is a game of {quoted(name)}, which is not built in; "
                "give its file of rules, or the game to read it as"
            )
        return found

    head = stream.read(_HEAD_BYTES)
    kind = format_of(head, encoding, next(iter(asked.values()), None))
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
    is_plain = _shipped(game) is None or (isinstance(found, Entry) and found.record.game == game)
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
    if game is None or not _leaves_variant_open(game):
        return game or record.game
    parameters = _parameters_in(record.game, record.start)
    return f"{game.strip()},{parameters}" if parameters else game


def is_of(record: Record, game: str) -> bool:
    """Whether the record is of this game, under any of its names."""
    name, start = named_game(game)
    if _leaves_variant_open(game) and _parameters_in(record.game, start) is not None:
        return True
    own = None if record.game == name else _shipped(record.game)
    return record.game == name or (own is not None and _is_same(own[1], start))
