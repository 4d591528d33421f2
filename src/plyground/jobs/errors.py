"""Errors of jobs, and how an error in a worker reaches the caller."""

import pickle
import traceback
from typing import NamedTuple, Self

from plyground.game import InputError
from plyground.game.errors import users_line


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
            copy = pickle.loads(pickle.dumps(error))
        except Exception:
            copy = None
        if not isinstance(copy, Exception):
            copy = JobError(f"{type(error).__name__}: {error}")
        if place:
            copy.add_note(f"It was raised in {place}.")
        return cls(copy, trace)
