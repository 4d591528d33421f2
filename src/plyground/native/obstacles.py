"""Lists every reason why a user's functions do not compile, and not only the first."""

from collections.abc import Hashable, Iterable
from types import FunctionType

from plyground.native.arguments import RecordShape, shape_of
from plyground.native.classes import field_names, field_values, is_record
from plyground.native.errors import NotCompilableError, at_place
from plyground.native.source import is_users, place_of_field
from plyground.native.subset.translation import ObstaclesError, Use
from plyground.native.subset.types import UNKNOWN

Call = tuple[FunctionType, tuple[object, ...], Use]


def find_obstacles(state: object, calls: Iterable[Call]) -> list[str]:
    """The obstacles in the state's fields, and in each of these calls of its methods."""
    from plyground.native.compiler import jit
    from plyground.native.compiler.lowering import compiling_ours

    found: list[str] = []
    model = _partial_shape(state, found)
    with compiling_ours():
        jit.start_program(None, model)
        for function, arguments, use in calls:
            shape = RecordShape(tuple, (model, *(_partial_shape(each, []) for each in arguments)))
            try:
                jit.translator.translation(function, shape, use)
            except ObstaclesError as error:
                found += error.reasons
    return list(dict.fromkeys(found))


def _partial_shape(value: object, reasons: list[str]) -> Hashable:
    """The value's shape, with `UNKNOWN` for each part that has none. The reasons are appended."""
    try:
        return shape_of(value)
    except NotCompilableError as error:
        cls: type = type(value)
        if not is_record(cls):
            reasons.append(str(error))
            return UNKNOWN
        fields, known = [], len(reasons)
        for name, field in zip(field_names(cls), field_values(value), strict=True):
            own: list[str] = []
            fields.append(_partial_shape(field, own))
            is_named = is_users(cls.__module__) and not is_record(type(field))
            reasons += [at_place(place_of_field(cls, name) if is_named else None, it) for it in own]
        if len(reasons) == known:
            reasons.append(str(error))
        return RecordShape(cls, tuple(fields))
