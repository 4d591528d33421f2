"""`Format`, which recognises, reads and writes one kind of file, and what all readers share."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import BinaryIO, Final, Literal, NamedTuple, TypeAlias, TypeVar

from plyground.game import InputError, State
from plyground.records.record import Record

# A reader holds one game at a time, so this bounds its memory.
MAX_GAME_CHARACTERS: Final = 16 << 20
UTF_8: Final = "utf-8-sig"
# A position may start with a row such as ##.# or with two empty fields, as in //9/9/w.
COMMENT: Final = re.compile(r"#(?!(?=#*\.)[#.]{3})|%|//(?!\d+/)")
_BYTE_ORDER_MARK, _DOS_END_OF_FILE, _FENCE = "\ufeff", "\x1a", "```"
_COLOUR: Final = re.compile(r"\x1b\[[\d;]*m")
_LOOKALIKES: Final = str.maketrans("\N{FRACTION SLASH}\N{EN DASH}\N{MINUS SIGN}“”", '/--""')

Chunk = TypeVar("Chunk")
# What a command takes from a file. Openings and positions are known to come one on each line.
Wanted: TypeAlias = Literal["games", "openings", "positions"]
# Kinds of file that are not read, by their first bytes, so that an error can name them.
_SIGNATURES: Final = {
    rb"\x1f\x8b": "compressed with gzip",
    rb"BZh\d": "compressed with bzip2",
    rb"\xfd7zXZ": "compressed with xz",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!": "a RAR archive",
    rb"PK\x03\x04": "a zip archive or an Office document",
    rb"\xd0\xcf\x11\xe0": "an Office document",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "an RTF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"SQLite format": "an SQLite database",
    rb"PAR1": "a Parquet table",
    rb"([A-Za-z][^\n,]*\n){2}(\d\d?,\d\d?,\d+\r?\n){4}": "a game in Gomotur's .rec",
    rb"\xffRenLib": "a RenLib library",
    rb"XADE(KOOB|LAVE)": "an opening book or weights of Edax",
    rb"(?i:\s*<(!doctype html|html))": "a web page",
    rb"\s*<(\?xml|svg)(?!(?s:.*)<desc>Othello Game<)": "XML",
}


class RecordError(InputError):
    """A file, or a game in it, that cannot be read or written."""


class LineError(RecordError):
    """A game in a move list that cannot be read, with the lines that it takes."""

    def __init__(self, message: str, first: int = 1, last: int = 1) -> None:
        super().__init__(message)
        self.lines = f"line {first}" if first == last else f"lines {first} to {last}"


# One bad game does not end a file: its error takes its place.
Reading: TypeAlias = Iterator[Record | InputError]


class Source(NamedTuple):
    """A file that is being read, and what its reader may ask for."""

    stream: BinaryIO
    encoding: str
    # The usual name and the first state of a game that the file names. It never runs a user's file.
    game_named: Callable[[str], tuple[str, State]]
    # What a bare list of moves may be a game of. The higher rank wins a tie.
    candidates: Mapping[str, tuple[State, int]]
    beside: Callable[[str], bytes | None]  # the content of a file in the same folder
    wanted: Wanted = "games"

    def lines(self) -> Iterator[str]:
        """The text, line by line."""
        return text_lines(self.stream, self.encoding)


def text_lines(stream: BinaryIO, encoding: str = UTF_8) -> Iterator[str]:
    """The lines of a file, with any line ends. One that is too long is refused, not held."""
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    while line := text.readline(MAX_GAME_CHARACTERS + 1):
        check_size(len(line))
        # Files that were joined keep their marks, and a chat puts fences around a game.
        line = line.lstrip(_BYTE_ORDER_MARK).rstrip(_DOS_END_OF_FILE)
        yield "\n" if not line or line.startswith(_FENCE) else line


class Format(NamedTuple):
    """A way to keep games in a file."""

    name: str
    suffixes: tuple[str, ...]  # of the files that `convert` writes in it
    recognises: Callable[[bytes, str], bool]  # given the start of a file, as bytes and as text
    read: Callable[[Source], Reading]
    write: Callable[[Iterable[Record]], Iterator[str]] | None = None
    rules: tuple[type, ...] = (object,)  # the games that it can hold
    keeps_players: bool = False
    keeps_variations: bool = False
    is_binary: bool = False
    has_signature: bool = True  # False if a file of another game may look like one
    objection: Callable[[Record], str | None] = lambda _: None  # why it cannot hold such a game


def plain_spelling(text: str) -> str:
    """The line with ordinary spaces and letters, and with no margin or terminal's colours."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return _COLOUR.sub("", text).strip()


def check_size(characters: int) -> None:
    """Refuse a game that is too long to hold."""
    if characters > MAX_GAME_CHARACTERS:
        raise RecordError(f"a game takes more than {MAX_GAME_CHARACTERS:,} characters")


def read_each(parse: Callable[[Chunk], Record], chunks: Iterable[Chunk]) -> Reading:
    """The record that each chunk holds, or why it holds none."""
    for chunk in chunks:
        try:
            yield parse(chunk)
        except InputError as error:
            yield error


def name_of_foreign(head: bytes) -> str | None:
    """What a file that starts with these bytes is, if it is of a kind that is not read."""
    return next((name for start, name in _SIGNATURES.items() if re.match(start, head)), None)
