"""One line for whatever went wrong, wherever a user can put it right."""

import traceback
from pathlib import Path

import typer

import plyground
from plyground.game import InputError
from plyground.native.fingerprint import is_library


def explain(error: Exception) -> str | None:
    """The message for an error, or None if it is a fault of ours that deserves its traceback."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, typer.TyperException):
        return _usage(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename} line {error.lineno}: {error.msg}"
    cause = f"{type(error).__name__}: {error}"
    if place := _users_line(error):
        return f"{place}: {cause}"
    if notes := getattr(error, "__notes__", None):
        return " ".join([f"{cause}.", *notes])
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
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
    return f"{message.rstrip('.')}. See `{context.command_path} --help`."


def _users_line(error: Exception) -> str | None:
    """The innermost frame in a file of the user's own."""
    ours = Path(plyground.__file__).parent
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        path = Path(frame.f_code.co_filename)
        installed = "site-packages" in path.parts or is_library(frame.f_globals.get("__name__"))
        if not (installed or path.is_relative_to(ours)):
            return f"{path} line {line}"
    return None
