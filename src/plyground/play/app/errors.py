"""`ApiError`, and how bad input or a fault in a user's rules becomes one."""

import contextlib
import os
import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, Final

from plyground.game import InputError, RulesError
from plyground.game.errors import problem_of, users_line
from plyground.play.model import errors
from plyground.play.wording import sentence

_FOLDERS: Final = re.compile(rf"^.*?{re.escape(os.sep)}(?=[^{re.escape(os.sep)}]+? line \d+: )")
_STATUSES: Final[dict[type, HTTPStatus]] = {
    errors.ForbiddenError: HTTPStatus.FORBIDDEN,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.NewerFormatError: HTTPStatus.GONE,
    errors.QuotaError: HTTPStatus.TOO_MANY_REQUESTS,
}


def fault_in_rules(error: Exception) -> str | None:
    """The message that `check` would give, or None if the rules are not at fault."""
    if isinstance(error, RulesError):
        return without_folders(sentence(error))
    if place := getattr(error, "compiled_place", None) or users_line(error):
        return without_folders(f"{place}: {problem_of(error)}. {error}".rstrip(". ") + ".")
    return None


def without_folders(message: str) -> str:
    """The message with only the name of the file at fault, and not where the host keeps it."""
    return _FOLDERS.sub("", message)


class ApiError(Exception):
    """A failed request: a sentence to show, and its HTTP status."""

    def __init__(self, message: str, status: int = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = int(status)

    def to_json(self) -> dict[str, Any]:
        """The error as a reply."""
        return {"error": str(self), "status": self.status}


@contextlib.contextmanager
def as_api_errors() -> Iterator[None]:
    """Turns the library's `InputError` into an `ApiError`."""
    try:
        yield
    except InputError as error:
        status = _STATUSES.get(type(error), HTTPStatus.BAD_REQUEST)
        text = (
            without_folders(sentence(error)) if isinstance(error, RulesError) else sentence(error)
        )
        raise ApiError(text, status) from error
