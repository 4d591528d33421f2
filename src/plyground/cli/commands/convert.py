"""`plyground convert`."""

import itertools
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground.files.game_files import Entry
    from plyground.records import Format, Record


def convert(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=game_options.FILE_HELP)],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="json, pgn, sgf, ggf, psq, obf, transcript or moves. [json]"
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Its ending may name the format."),
    ] = None,
    pick: game_options.Pick = None,
    listing: Annotated[
        bool, typer.Option("--list", help="Only list the games, with their numbers.")
    ] = False,
    game: game_options.GameOfFile = None,
    encoding: game_options.Encoding = "utf-8-sig",
    force: game_options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Read games in any format, and write them in another.

    A bad game is named and left out, and the exit status is then 1.
    """
    from plyground.catalog import formats
    from plyground.files import saved_games

    if listing + (as_json or to == "json") + (to not in (None, "json")) > 1:
        raise plyground.InputError("give one of --to, --json and --list")
    if pick is not None or listing:
        game_options.check_distinct(file, output)
    kind = formats.writable_format(to or "json", plyground.new_game(game).state if game else None)
    bad = game_options.BadGames()
    entries = bad.skipped_in(saved_games.entries_in(file, game=game, pick=pick, encoding=encoding))
    with game_options.output_to(output, force) as stream:
        first = next(entries)
        entries = itertools.chain([first], entries)
        if listing:
            stream.writelines(map(_summary, entries))
        else:
            if output is not None and to is None and not as_json:
                kind = formats.format_for(output.suffix, first.record)
            formats.check_fit(kind, first.record)
            assert kind.write is not None
            stream.writelines(kind.write(_fitting(kind, entries, saved_games.label(file), bad)))
        if bad.count and output is not None and output.resolve() == file.resolve():
            raise plyground.InputError(f"{file} is left as it was, since games would be lost")
    bad.set_status()


def _fitting(
    kind: "Format", entries: Iterable["Entry"], name: str, bad: game_options.BadGames
) -> Iterator["Record"]:
    from plyground.catalog.formats import check_fit

    is_told = kind.keeps_variations
    for number, record in entries:
        try:
            check_fit(kind, record)
        except plyground.InputError as error:
            bad.report(plyground.InputError(f"{name}, game {number}: {error}"))
            continue
        if record.variations and not is_told:
            is_told = True
            print(f"plyground: {kind.name} has no room for variations", file=sys.stderr)
        yield record


def _summary(entry: "Entry") -> str:
    from plyground.play.wording import short_result

    number, record = entry
    result = short_result(record.result)
    return f"{number:6}  {len(record.moves):4} moves {result:>5}  {record.title}".rstrip() + "\n"
