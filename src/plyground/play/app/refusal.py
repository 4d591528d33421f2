"""A request that is turned down."""

import contextlib
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from plyground.game import InputError
from plyground.play.wording import sentence


class Refusal(Exception):  # noqa: N818 - most are no error of ours
    """Why not, in a sentence to show, and the HTTP status that goes with it."""

    def __init__(self, message: str, status: int = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = int(status)

    def to_json(self) -> dict[str, Any]:
        """The reply."""
        return {"error": str(self), "status": self.status}


@contextlib.contextmanager
def refusing_bad_input() -> Iterator[None]:
    """Turns the library's `InputError` into a `Refusal`."""
    try:
        yield
    except InputError as error:
        raise Refusal(sentence(error)) from error
