"""`plyground bench`."""

import inspect
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from plyground.cli import options

if TYPE_CHECKING:
    from plyground.bench import Figure

# The functions of `plyground.bench.suites`, which is too slow to import for the help.
_SUITES: Final = ("reversi", "solver", "tictactoe", "morris", "tetris", "arena", "records")


def bench(
    context: typer.Context,
    suite: Annotated[
        str, typer.Argument(metavar="[SUITE]", help=f"One of {', '.join(_SUITES)}.")
    ] = _SUITES[0],
) -> None:
    """Print the search's node signature, and speeds.

    `plyground bench SUITE --help` lists a suite's options. To compare with other programs, run
    `python -m benchmarks` in a clone.
    """
    from plyground.game import InputError
    from plyground.game.errors import listed, quoted

    arguments = context.args
    if suite in ("-h", "--help"):
        print(context.get_help())
        return
    if suite.startswith("-"):
        suite, arguments = _SUITES[0], [suite, *arguments]
    if suite not in _SUITES:
        raise InputError(f"there is no suite {quoted(suite)}; choose {listed(_SUITES)}")
    from plyground.bench import suites

    raise typer.Exit(
        run_suite(getattr(suites, suite), arguments, f"{context.command_path} {suite}")
    )


def run_suite(figures: Callable[..., Iterator["Figure"]], arguments: list[str], name: str) -> int:
    """Run a suite as the command of that name. Its parameters are the command's options."""
    command = typer.Typer(add_completion=False, rich_markup_mode=None)
    command.command(help=inspect.getdoc(figures))(_printing(figures))
    return int(command(arguments, prog_name=name, standalone_mode=False) or 0)


def _printing(figures: Callable[..., Iterator["Figure"]]) -> Callable[..., None]:
    def run(*, as_json: options.Json = False, **settings: Any) -> None:
        for figure in figures(**settings):
            if as_json:
                options.print_json(figure._asdict())
            else:
                print(figure, flush=True)

    as_json = inspect.signature(run).parameters["as_json"]
    signature = inspect.Signature([*inspect.signature(figures).parameters.values(), as_json])
    vars(run)["__signature__"] = signature
    run.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    return run


vars(bench)["context_settings"] = {
    "allow_extra_args": True,
    "ignore_unknown_options": True,
    "help_option_names": [],
}
