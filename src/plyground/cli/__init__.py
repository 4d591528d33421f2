"""The command line. Each command imports the library only once it runs, so that help is quick."""

import importlib
import os
import pkgutil
import sys
from typing import Final

import typer

from plyground.cli import commands
from plyground.cli.failures import explain

_INTERRUPTED: Final = 130

app = typer.Typer(
    help="Play, analyse and solve board games, Tetris or your own, with one compiled engine.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in pkgutil.iter_modules(commands.__path__):
    function = getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name)
    if isinstance(function, typer.Typer):
        app.add_typer(function, name=module.name)
    else:
        summary = function.__doc__.partition("\n")[0]
        settings = getattr(function, "context_settings", None)
        app.command(short_help=summary, context_settings=settings)(function)


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = app(arguments or ["serve", "--open"], prog_name="plyground", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on its way out, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        message = explain(error)
        if message is None:
            raise
        print(f"plyground: {message}", file=sys.stderr)
        return 2
    return int(status or 0)


def main() -> None:
    """The `plyground` command."""
    sys.exit(run(sys.argv[1:]))
