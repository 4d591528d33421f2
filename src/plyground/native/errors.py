"""Why some code has to run as plain Python."""

from pathlib import Path
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from plyground.native.source import Place

TOO_WIDE: Final = "an integer does not fit in 63 bits and a sign; split it into a tuple of integers"
FIELD_CHANGES: Final = "a field changes its type or its length; keep each as it starts"


class HaltedError(BaseException):
    """Raised inside a user's rules to end a search that is stuck there."""


class NotCompilableError(Exception):
    """The code or its arguments cannot be compiled. The message says where and why."""


def at_place(place: "Place | None", advice: str) -> str:
    """The advice, after the user's line that it is about."""
    if place is None:
        return advice
    quote = f", `{place.text}`" if place.text else ""
    return f"{Path(place.file).name} line {place.line}{quote}: {advice}"
