"""`plyground review`."""

import contextlib
import io
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground.files.game_files import Entry
    from plyground.records import RecordError
    from plyground.review import Review


def review(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help=game_options.FILE_HELP)
    ] = None,
    moves: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Or the game itself, such as f5d6c3.")
    ] = None,
    pick: game_options.Pick = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Spend about this on each game. [10]")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="PLIES", help="Or search every move this deep.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with a graph and a board.")
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the games with comments: .pgn, .ggf or .json."),
    ] = None,
    brief: Annotated[
        bool, typer.Option("--brief", help="Only the turning points and the accuracy.")
    ] = False,
    game: game_options.GameOfFile = None,
    encoding: game_options.Encoding = "utf-8-sig",
    force: game_options.Force = False,
    *,
    job: options.Job,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Show where a game was won and lost, or each game of a file.

    A bad game is named and left out, and the exit status is then 1.
    """
    from plyground.cli.reviewing import print_review, reviews_of
    from plyground.review.page import write_page

    if as_json and str(html) == "-":
        raise plyground.InputError("standard output can take the page or JSON, not both")
    game_options.check_distinct(file, html, save, job.journal)
    bad = game_options.BadGames()
    name, found = _games(file, moves, game, pick, encoding)
    entries = list(bad.skipped_in(found))
    if not any(record.moves for _, record in entries):
        raise plyground.InputError(f"{name} has no move to review; try `plyground analyse`")

    def shown(reviews: Iterable["Review"]) -> Iterator["Review"]:
        for (number, record), each in zip(entries, reviews, strict=True):
            if as_json:
                options.print_json({"number": number} | each.to_json())
            elif str(html) != "-":
                heading = f"Game {number}: {record.title}".removesuffix(": ")
                print_review(each, heading, sys.stdout, every_move=not (brief or html))
            if keep:
                keep(each.annotated())
            yield each

    records = [record for _, record in entries]
    with options.compiling(no_compile), contextlib.ExitStack() as stack:
        page = html and stack.enter_context(game_options.output_to(html, force))
        keep = save and stack.enter_context(game_options.saving(save, records, force))
        reviews = reviews_of(records, time, depth, job)
        stack.enter_context(contextlib.closing(reviews))
        if page:
            page.writelines(write_page(shown(reviews), f"Review of {Path(name).name}"))
        else:
            for _ in shown(reviews):
                pass
    bad.set_status()


def _games(
    file: Path | None, moves: str | None, game: str | None, pick: str | None, encoding: str
) -> tuple[str, Iterable["Entry | RecordError"]]:
    from plyground.files import game_files, saved_games

    if file is not None and moves is None:
        if re.fullmatch(r"([a-z]\d+[ ,]*){2,}", str(file).lower()) and not file.exists():
            raise plyground.InputError("there is no file of that name; give moves with --moves")
        found = saved_games.entries_in(file, game=game, pick=pick, encoding=encoding)
        return saved_games.label(file), found
    if file is None and moves is not None:
        stream = io.BytesIO(moves.encode(errors="replace"))
        return "the moves", game_files.read_entries(stream, "the moves", game=game)
    raise plyground.InputError("give either a file of games, or one game with --moves")
