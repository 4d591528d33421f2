"""The options with which a command takes its game from a file, and writes one."""

import contextlib
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final, NamedTuple, TextIO

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.files.game_files import Entry
    from plyground.records import Record, RecordError

FILE_HELP: Final = "Games, moves or boards in any format; - for standard input."
# A tag, a variation, or PlayOK's numbers for the points of Morris.
_PASTED_PGN: Final = re.compile(r'\A\s*\[\w+ "|\(\s*\d+\.|\A\s*1\.\s+\d+\s+\d+\s+2\.')

Load = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Take the game from a file; - for standard input."),
]
Pick = Annotated[
    str | None,
    typer.Option(metavar="N|NAME", help="Of many games, this number or these players' games."),
]
Ply = Annotated[
    int | None, typer.Option(metavar="N", help="Stop after this many of the file's moves.")
]
Opening = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Start after a named opening, or a random `balanced` one."),
]
GameOfFile = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="GAME", help="What a list of moves is of, or your file of rules."
    ),
]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="Of the file, such as cp1252.", show_default=False)
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


class Start(NamedTuple):
    """The options that say which position a command starts from."""

    position: options.Position = None
    moves: options.Moves = ""
    load: Load = None
    pick: Pick = None
    ply: Ply = None
    opening: Opening = None

    @property
    def is_given(self) -> bool:
        """Whether any of the options is given."""
        return self != Start()

    def read(self, game: str, seed: int | None = None) -> tuple["Record | None", plyground.Board]:
        """The record that was loaded, if one was, and the board that all the options describe."""
        if self.opening is not None:
            return None, self._opened(game, seed)
        if self.load is None:
            if self.pick is not None or self.ply is not None:
                raise plyground.InputError(
                    "--pick and --ply choose within a file: give it with --load"
                )
            return self._typed(game)
        if self.position is not None:
            raise plyground.InputError("give --load or --position, not both")

        from plyground.files.saved_games import load_game

        record = load_game(self.load, game=game, pick=self.pick)
        board = record.board(self.ply)
        board.push_all(self.moves)
        return record, board

    def _opened(self, game: str, seed: int | None) -> plyground.Board:
        from plyground.explorer.openings import opening_boards

        if self.load is not None:
            raise plyground.InputError("give --load or --opening, not both")
        start = self._replace(opening=None, moves="").board(game)
        board = next(opening_boards(start, self.opening or "", seed))
        board.push_all(self.moves)
        return board

    def _typed(self, game: str) -> tuple["Record | None", plyground.Board]:
        """Read --position and --moves, either of which may be PGN from a program's clipboard."""
        text = self.moves if self.position is None else self.position
        if not _PASTED_PGN.search(text):
            return None, plyground.new_game(game, position=self.position, moves=self.moves)

        from plyground.files.game_files import only_record, read_entries

        entries = read_entries(io.BytesIO(text.encode(errors="replace")), "the text", game=game)
        board = (record := only_record(entries, "the text", game)).board()
        board.push_all("" if self.position is None else self.moves)
        return record, board

    def board(self, game: str) -> plyground.Board:
        """The board that the options describe."""
        return self.read(game)[1]


@contextlib.contextmanager
def output_to(path: Path | None, force: bool) -> Iterator[TextIO]:
    """Standard output, or a file that appears whole or not at all."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return

    from plyground.writing import new_file

    try:
        with new_file(path, overwrite=force) as file:
            yield file
    except FileExistsError:
        remedy = "is not a plain file" if force else "exists; give --force to replace it"
        raise plyground.InputError(f"{path} {remedy}") from None


@contextlib.contextmanager
def saving(
    path: Path, models: Sequence["Record"], force: bool
) -> Iterator[Callable[["Record"], None]]:
    """Open a file in the format that its ending names, and give a function that adds a game.

    `models` are like the games that will come, and are checked against the format at once.
    """

    from plyground.catalog import formats

    kind = formats.format_for(path.suffix, models[0])
    for model in models:
        formats.check_fit(kind, model)
    assert kind.write is not None
    write = kind.write
    with output_to(path, force) as file:
        yield lambda record: file.writelines(write([record]))


def check_distinct(*paths: Path | None) -> None:
    """Refuse a file that is named for two purposes, one of which would ruin it for the other."""
    taken = set()
    for path in paths:
        if path is not None and str(path) != "-":
            if (place := path.expanduser().resolve()) in taken:
                raise plyground.InputError(
                    f"{path} is named twice; give each file a name of its own"
                )
            taken.add(place)


class BadGames:
    """Reports each bad game and goes on, so that it costs none of the others."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: Exception) -> None:
        """Name a bad game on standard error."""
        self.count += 1
        print(f"plyground: {error}", file=sys.stderr)

    def skipped_in(self, entries: Iterable["Entry | RecordError"]) -> Iterator["Entry"]:
        """The good games. If there is none, the command ends before it has written anything."""
        has_good_games = False
        for entry in entries:
            if isinstance(entry, Exception):
                self.report(entry)
            else:
                has_good_games = True
                yield entry
        if not has_good_games:
            raise typer.Exit(2)

    def set_status(self) -> None:
        """Exit with status 1 if any game was bad."""
        if self.count:
            raise typer.Exit(1)
