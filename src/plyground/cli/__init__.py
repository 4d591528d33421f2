"""The command line: it runs one command, and reports in one line an error that the user can mend.

Each command imports the library only once it runs, so that help is quick.
"""

import importlib
import os
import pkgutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Final

import typer

from plyground.cli import commands
from plyground.cli.options import flattened
from plyground.game import InputError
from plyground.game.errors import quoted

INTERRUPTED: Final = 130
_COMMANDS: Final = tuple(module.name for module in pkgutil.iter_modules(commands.__path__))


def _app(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        help="Play, analyse and solve board games, Tetris or your own, with one compiled engine.",
        callback=_before_any_command,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in names:
        function = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
        if isinstance(function, typer.Typer):
            app.add_typer(function, name=name)
        else:
            summary = function.__doc__.partition("\n")[0]
            settings = getattr(function, "context_settings", None)
            app.command(short_help=summary, context_settings=settings)(flattened(function))
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("plyground", version("plyground"))
        raise typer.Exit


def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """The options that go before a command."""


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    first, *rest = arguments or ["serve", "--open"]
    first, *rest = [*rest, "--help"] if first == "help" else [first, *rest]

    def command() -> int | None:
        # Building every command would take longer than many a command does.
        app = _app([first] if first in _COMMANDS else _COMMANDS)
        status: int | None = app([first, *rest], prog_name="plyground", standalone_mode=False)
        return status

    return exit_status(command)


def exit_status(command: Callable[[], int | None]) -> int:
    """Run the command, and report in one line an error that the user can put right."""
    try:
        status = command()
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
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
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:
            # It was closed, as by `>&-`, and the next file to be opened would take its place.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - it lasts to the end
        else:
            # A name that the terminal cannot spell, or a stray byte, should not end a command.
            stream.reconfigure(errors="replace")
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # That has been reported. Python flushes once more on its way out, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def explain(error: Exception) -> str | None:
    """The message for an error, or None if it is a fault of ours that deserves its traceback."""
    from plyground.catalog.user_files import is_user_file
    from plyground.game.errors import users_line

    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, typer.TyperException):
        return _usage(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename} line {error.lineno}: {error.msg}"
    cause = f"{type(error).__name__}: {error}"
    if place := getattr(error, "compiled_place", None) or users_line(error):
        return f"{place}: {cause}"
    if notes := getattr(error, "__notes__", None):
        return " ".join([f"{cause}.", *notes])
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if any(map(is_user_file, sys.modules)):
        return f"{cause}. If the rules are your own, `plyground check` may find the line at fault."
    return None


def _usage(error: typer.TyperException) -> str:
    message = error.format_message()
    context = getattr(error, "ctx", None)
    if context is None:
        return message
    if message.startswith("No such command"):
        names = [name for name, each in context.command.commands.items() if not each.hidden]
        return f"{message} Choose {', '.join(names)}."
    if message.startswith("No such option"):
        names = [name for each in context.command.params for name in each.opts if name[0] == "-"]
        return f"{message.rstrip('.')}. Choose {', '.join([*names, '--help'])}."
    choices = getattr(getattr(error, "param", None), "help", None)
    if message.startswith("Missing") and choices:
        return f"{message.rstrip('.')}: {choices}"
    # Typer leaves the value out, and keeps it in the error from Pydantic that was the cause.
    if details := getattr(error.__cause__, "errors", None):
        message = f"{message.partition(', unable')[0]}, not {quoted(details()[0]['input'])}"
    return f"{message.rstrip('.')}. See `{context.command_path} --help`."
