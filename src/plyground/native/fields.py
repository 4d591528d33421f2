"""Records: NamedTuples, and dataclasses, which compiled code treats alike."""

import dataclasses
import functools
from typing import Any, Final

_CLASSES_KEPT: Final = 256


def is_record(cls: type) -> bool:
    """Whether the class is a NamedTuple or a dataclass."""
    return dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


@functools.lru_cache(maxsize=_CLASSES_KEPT)
def field_names(cls: Any) -> tuple[str, ...]:
    """The names of a record's fields, in order."""
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return tuple(cls._fields)


def field_values(record: Any) -> list[object]:
    """The values of a record's fields, in order."""
    return [getattr(record, name) for name in field_names(record.__class__)]


def is_made_plainly(cls: Any) -> bool:
    """Whether a call of the record's class does no more than fill in its fields, in order."""
    has_init = not dataclasses.is_dataclass(cls) or cls.__dataclass_params__.init  # type: ignore[union-attr]
    is_plain = (
        has_init and type(cls).__call__ is type.__call__ and not hasattr(cls, "__post_init__")
    )
    return is_plain and cls.__match_args__ == field_names(cls)
