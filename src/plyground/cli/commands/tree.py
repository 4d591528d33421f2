"""`plyground tree`."""

from pathlib import Path
from typing import Annotated

import typer

from plyground import InputError
from plyground.cli import game_options, options


def tree(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME|TREE", help="A game, or nested lists such as '[[3,12,8],[2,4,6]]'."
        ),
    ],
    *,
    start: game_options.Start,
    depth: Annotated[
        int | None,
        typer.Option(metavar="PLIES", help="How deep. [2, or 1 where that is too large]"),
    ] = None,
    evaluate: Annotated[
        str | None, typer.Option(metavar="FILE.py:NAME", help="Your own heuristic for the leaves.")
    ] = None,
    min_first: Annotated[bool, typer.Option("--min", help="A typed tree's root is MIN.")] = False,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it there too; - for standard output.")
    ] = None,
    force: game_options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Draw a small search: values, alpha and beta, and what is cut."""
    from plyground.catalog.user_files import load_function
    from plyground.tree import as_svg, as_text, trace_search, trace_typed
    from plyground.tree.typed import is_typed_tree

    if is_typed_tree(game):
        if start.is_given or depth is not None or evaluate is not None:
            raise InputError(
                "a typed tree is searched whole: it takes only --min, --svg and --json"
            )
        trace = trace_typed(game, min_first=min_first)
    else:
        if min_first:
            raise InputError("--min is for a typed tree; in a game, MAX is the side to move")
        board = start.board(game)
        heuristic = load_function(evaluate) if evaluate else None
        trace = trace_search(board, depth, heuristic)
    if svg:
        with game_options.output_to(svg, force) as file:
            file.write(as_svg(trace))
    if str(svg) == "-":
        return
    if as_json:
        options.print_json(trace.to_json())
    else:
        print(as_text(trace))
