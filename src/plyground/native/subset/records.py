"""What a NamedTuple or a dataclass must be like for an operation on it to mean the usual thing."""

from typing import Final

from plyground.native.equality import compared_fields
from plyground.native.fields import field_names
from plyground.native.special_methods import special_methods
from plyground.native.subset.types import Obstacle, Struct, Type, is_dataclass

LIBRARY: Final = "plyground.native.subset.library"


def is_library_record(kind: Type) -> bool:
    """Whether it is the library's range, set or dict, whose special methods give its operations."""
    return isinstance(kind, Struct) and kind.cls.__module__.startswith(LIBRARY)


def require_usual(kind: Type, *methods: str) -> None:
    """An obstacle if the record has one of these special methods, or any if none is named."""
    if isinstance(kind, Struct) and kind.cls is not tuple and not is_library_record(kind):
        for name in special_methods(kind.cls):
            if name in methods or not methods:
                advice = "give the method an ordinary name, and call it"
                raise Obstacle(f"`{kind.cls.__name__}.{name}` does not compile; {advice}")


def require_comparable(kind: Struct) -> None:
    """An obstacle unless `==` compares all the record's fields and nothing else."""
    require_usual(kind, "__eq__", "__ne__")
    if is_dataclass(kind) and compared_fields(kind.cls) != field_names(kind.cls):
        raise Obstacle("`==` on {} compiles only if it compares every field", kind)
