"""How an exception leaves compiled code: as a status, and a pickle among the code's constants."""

import ctypes
import pickle
from typing import Final, NoReturn

from plyground.native.errors import NotCompilableError, at_place
from plyground.native.source import Place

RAISED: Final = 1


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
