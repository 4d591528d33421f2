"""Errors of jobs, and how an error in a worker reaches the caller."""

import pickle
import traceback
from pathlib import Path
from typing import Final, NamedTuple, Self

from plyground.game import InputError
from plyground.native.fingerprint import is_library

_PACKAGE: Final = Path(__file__).parents[1]


class JobError(InputError):
    """A job that cannot start or go on."""


class WorkerError(Exception):
    """The traceback of an error, as the worker saw it."""


class Failure(NamedTuple):
    """An error on its way from one process to another."""

    error: Exception
    trace: str

    @classmethod
    def of(cls, error: BaseException) -> Self:
        """Pack an error. One that cannot travel is replaced by its description."""
        trace, place = "".join(traceback.format_exception(error)), users_line(error)
        try:
            twin = pickle.loads(pickle.dumps(error))
        except Exception:
            twin = None
        if not isinstance(twin, Exception):
            twin = JobError(f"{type(error).__name__}: {error}")
        if place:
            twin.add_note(f"It was raised in {place}.")
        return cls(twin, trace)


def users_line(error: BaseException) -> str | None:
    """The innermost frame in a file of the user's own."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        path = Path(frame.f_code.co_filename)
        if is_users(frame.f_globals.get("__name__"), path):
            return f"{path} line {line}"
    return None


def is_users(module_name: str | None, path: Path) -> bool:
    """Whether a module is neither Python's, nor ours, nor an installed package's."""
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return not (installed or is_library(module_name) or path.is_relative_to(_PACKAGE))
