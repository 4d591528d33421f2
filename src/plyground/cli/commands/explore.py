"""`plyground explore`."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground.explorer.index import Continuation


def explore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=game_options.FILE_HELP)],
    position: options.Position = None,
    moves: options.Moves = "",
    opening: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start after this opening, such as Tiger.")
    ] = None,
    listed: Annotated[
        int | None,
        typer.Option("--list", metavar="N", help="So many of each move's games. [5 with --json]"),
    ] = None,
    pick: game_options.Pick = None,
    game: game_options.GameOfFile = None,
    encoding: game_options.Encoding = "utf-8-sig",
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Show the moves that a file's games have played from a position, and how they fared.

    Transpositions and mirror images count together. A bad game is named and left out, and the exit
    status is then 1.
    """
    from plyground.explorer.index import LISTED_GAMES, MAX_POSITIONS
    from plyground.files import game_files, saved_games
    from plyground.validation import whole

    listed = LISTED_GAMES * as_json if listed is None else whole("--list", listed, 0, MAX_POSITIONS)
    bad = game_options.BadGames()
    with options.compiling(no_compile):
        entries = bad.skipped_in(
            saved_games.entries_in(file, game=game, pick=pick, encoding=encoding)
        )
        first = next(entries)
        # A mistake in the position is reported before a large file has been read.
        board = game_options.Start(position, moves, opening=opening).board(
            game_files.game_for(first.record, game)
        )
        rest = itertools.chain([first], entries)
        explorer = saved_games.indexed(rest, saved_games.label(file), game, bad.report)
        found = explorer.continuations(board, listed)
    if as_json:
        for each in found:
            options.print_json(each._asdict() | {"listed": [one._asdict() for one in each.listed]})
    else:
        print(*_table(board, found, len(explorer)), sep="\n")
    bad.set_status()


def _table(board: plyground.Board, found: list["Continuation"], games: int) -> list[str]:
    from plyground.explorer.openings import opening_name
    from plyground.game import traits
    from plyground.game.notation import player_name
    from plyground.play.wording import count, short_result

    lines = [f"Opening: {name}"] if (name := opening_name(board)) else []
    if not found:
        return [*lines, f"Of {count(games, 'game', 'games')}, none goes on from this position."]
    sides = [player_name(board.state, side) for side in range(2)]
    outcomes = [sides[0], "draws", sides[1]] if traits(board.state).players == 2 else []
    rows = [["move", "games", *outcomes, "mean"]]
    for each in found:
        counts = [each.games, each.first, each.draws, each.second][: len(outcomes) + 1]
        mean = "" if each.mean is None else f"{each.mean:+.2f}"
        rows.append([str(each.move), *(f"{number:,}" for number in counts), mean])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row, shown in zip(rows, [None, *found], strict=True):
        cells = "  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))
        lines.append(f"{cells}  {_remark(shown)}".rstrip())
        for one in shown.listed if shown else ():
            result = short_result(one.result)
            lines.append(f"{'':{widths[0]}}  game {one.number}: {result:>4}  {one.title}".rstrip())
    total = sum(each.games for each in found)
    return [
        *lines,
        f"\n{total:,} of {count(games, 'game', 'games')}. The mean result is for {sides[0]}.",
    ]


def _remark(shown: "Continuation | None") -> str:
    if shown is None:
        return ""
    mirrors = f"(with {', '.join(map(str, shown.mirrors))})" if shown.mirrors else ""
    return " ".join(filter(None, [shown.opening, mirrors]))
