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
    position: options.Position = None,
    moves: options.Moves = "",
    load: game_options.Load = None,
    pick: game_options.Pick = None,
    ply: game_options.Ply = None,
    depth: Annotated[int | None, typer.Option(metavar="PLIES", help="How deep. [2]")] = None,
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
    from plyground.review import tree as trees
    from plyground.review.tree.trace import DEFAULT_DEPTH
    from plyground.review.tree.typed import is_typed_tree

    if is_typed_tree(game):
        if moves or any(each is not None for each in (position, load, pick, ply, depth, evaluate)):
            raise InputError(
                "a typed tree is searched whole: it takes only --min, --svg and --json"
            )
        trace = trees.trace_typed(game, min_first=min_first)
    else:
        if min_first:
            raise InputError("--min is for a typed tree; in a game, MAX is the side to move")
        _, board = game_options.starting_point(game, position, moves, load, pick, ply)
        heuristic = load_function(evaluate) if evaluate else None
        trace = trees.trace_search(board, DEFAULT_DEPTH if depth is None else depth, heuristic)
    if svg:
        with game_options.output_to(svg, force) as file:
            file.write(trees.as_svg(trace))
    if str(svg) == "-":
        return
    if as_json:
        options.print_json(trace.to_json())
    else:
        print(trees.as_text(trace))
