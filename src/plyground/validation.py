"""Checks of the options that users give. Each returns the value, or raises `InputError`."""

import contextlib
import math
import numbers
from collections.abc import Collection

from plyground.game.errors import InputError, listed, quoted


def positive(name: str, value: object, most: float = math.inf) -> float:
    """The value, if it is a number above 0 and up to `most`."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError):
            if 0 < float(value) <= most:
                return float(value)
    ceiling = "" if most == math.inf else f" and up to {most:,}"
    raise InputError(f"{name} must be a number above 0{ceiling}, not {quoted(value)}")


def whole(name: str, value: object, least: int, most: int) -> int:
    """The value, if it is a whole number in the range. 1e6 counts as one."""
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    is_whole = isinstance(number, numbers.Integral) and not isinstance(number, bool)
    if is_whole and least <= (checked := int(number)) <= most:  # type: ignore[call-overload]
        return int(checked)
    raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {quoted(value)}")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """The option's value in lower case, if it is among the choices."""
    if (choice := str(value).lower()) in choices:
        return choice
    raise InputError(f"{name} must be one of {listed(choices)}, not {quoted(value)}")
