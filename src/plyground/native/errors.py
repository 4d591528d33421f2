"""Why code does not compile, and how an exception leaves compiled code.

It leaves as a status, and as a pickle among the code's constants.
"""

import ctypes
import pickle
from pathlib import Path
from typing import Final, NoReturn

from plyground.native.source import Place

TOO_WIDE: Final = "an integer does not fit in 63 bits and a sign; split it into a tuple of integers"
FIELD_CHANGES: Final = "a field changes its type or its length; keep each as it starts"
RAISED: Final = 1


class HaltedError(BaseException):
    """Raised inside a user's rules to end a search that is stuck there."""


class NotCompilableError(Exception):
    """The code or its arguments cannot be compiled. The message says where and why."""


def at_place(place: Place | None, advice: str) -> str:
    """The advice, after the user's line that it is about."""
    if place is None:
        return advice
    quote = f", `{place.text}`" if place.text else ""
    return f"{Path(place.file).name} line {place.line}{quote}: {advice}"


class _RaisedError(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def raise_error(address: int) -> NoReturn:
    """Raise the error that compiled code left at the address, naming the user's line if any."""
    raised = _RaisedError.from_address(address)
    kind, arguments, origin = pickle.loads(ctypes.string_at(raised.pickled, raised.size))
    place = origin if isinstance(origin, Place) else None
    if kind is NotCompilableError:
        raise NotCompilableError(at_place(place, *arguments))
    error = kind(*arguments or ())
    if place:
        error.compiled_place = place
        error.add_note(f"Raised by compiled code at {place}.")
    raise error
