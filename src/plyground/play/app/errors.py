"""A request that is turned down."""

import contextlib
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, Final

from plyground.game import InputError, RulesError
from plyground.play.app.faults import without_folders
from plyground.play.model import errors
from plyground.play.wording import sentence

_STATUSES: Final[dict[type, HTTPStatus]] = {
    errors.ForbiddenError: HTTPStatus.FORBIDDEN,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.NewerFormatError: HTTPStatus.GONE,
    errors.QuotaError: HTTPStatus.TOO_MANY_REQUESTS,
}


class ApiError(Exception):
    """Why not, in a sentence to show, and the HTTP status that goes with it."""

    def __init__(self, message: str, status: int = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = int(status)

    def to_json(self) -> dict[str, Any]:
        """The reply."""
        return {"error": str(self), "status": self.status}


@contextlib.contextmanager
def refusing_bad_input() -> Iterator[None]:
    """Turns the library's `InputError` into an `ApiError`."""
    try:
        yield
    except InputError as error:
        status = _STATUSES.get(type(error), HTTPStatus.BAD_REQUEST)
        text = (
            without_folders(sentence(error)) if isinstance(error, RulesError) else sentence(error)
        )
        raise ApiError(text, status) from error
