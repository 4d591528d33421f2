"""Turns an error that a user can put right into a message of one line."""

import sys

import typer

from plyground.game import InputError
from plyground.game.errors import quoted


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
