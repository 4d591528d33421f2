"""Building a record with the field types that it has in the arguments, whatever it is given."""

from types import SimpleNamespace
from typing import Any, Final

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, register_model

from plyground.native.compiler.rows import Row, load_item, size_of
from plyground.native.errors import NotCompilableError
from plyground.native.fields import field_names

FIELD_CHANGES: Final = "a field changes its type or its length; keep each as it starts"

# The one type that each of the user's records has in the program being compiled.
MODELS: Final[dict[type, Any]] = {}


class _OddRecord(types.NamedTuple):
    """A record for which Numba has no type: a dataclass, or one of no fields or of functions."""

    def __init__(self, fields: list[Any], cls: type) -> None:
        super().__init__(fields, SimpleNamespace(__name__=cls.__name__, _fields=field_names(cls)))
        self.instance_class = cls

    def __bool__(self) -> bool:
        """Numba forgets to pass `self` to a method if its type is false, as an empty tuple's is."""
        return True


register_model(_OddRecord)(models.TupleModel)


def record_type(cls: type, fields: list[Any]) -> Any:
    """The type of a tuple or a record whose fields have these types."""
    # Numba would turn a tuple of nothing but functions into one of function pointers.
    is_usual = fields and not any(isinstance(field, types.Dispatcher) for field in fields)
    if cls is tuple or (issubclass(cls, tuple) and is_usual):
        return types.BaseTuple.from_types(fields, cls)
    return _OddRecord(fields, cls)


def fits(source: Any, target: Any) -> bool:
    """Whether `convert` can turn the one type into the other."""
    if not isinstance(target, types.BaseTuple):
        whole = isinstance(source, types.Integer | types.Boolean | types.IntEnumMember)
        return source == target or (whole and isinstance(target, types.Number))
    if isinstance(source, Row):
        return _class_of(target) is None and all(fits(source.dtype, field) for field in target)
    return (
        isinstance(source, types.BaseTuple)
        and _class_of(source) is _class_of(target)
        and len(source) == len(target)
        and all(map(fits, source, target))
    )


def convert(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    """Emit the value as the target type, borrowed."""
    if not isinstance(target, types.BaseTuple):
        return context.cast(builder, value, source, target)
    if isinstance(source, Row):
        size = size_of(context, builder, source, value)
        with builder.if_then(builder.icmp_signed("!=", size, size.type(len(target))), likely=False):
            context.call_conv.return_user_exc(builder, NotCompilableError, (FIELD_CHANGES,))
        indexes = map(size.type, range(len(target)))
        fields = [(load_item(context, builder, source, value, at), source.dtype) for at in indexes]
    else:
        fields = list(zip(cgutils.unpack_tuple(builder, value, len(source)), source, strict=True))
    pairs = zip(fields, target, strict=True)
    converted = [convert(context, builder, *field, kind) for field, kind in pairs]
    return context.make_tuple(builder, target, converted)


def builder_of(cls: Any) -> Any:
    """An intrinsic that makes an instance of the class from a plain tuple of its fields."""

    @intrinsic
    def build(typing: Any, fields: Any) -> Any:
        given = record_type(cls, [types.unliteral(kind) for kind in fields])
        model = MODELS.get(cls, given)
        for name, source, target in zip(field_names(cls), given, model, strict=True):
            if not fits(source, target):
                raise TypingError(f"{FIELD_CHANGES}: `{name}` {_describe(source, target)}")

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            record = convert(context, builder, arguments[0], given, model)
            return impl_ret_borrowed(context, builder, model, record)

        return model(types.BaseTuple.from_types(list(given))), generate

    return build


def _class_of(kind: Any) -> type | None:
    return getattr(kind, "instance_class", None)


def _describe(source: Any, target: Any) -> str:
    if isinstance(source, types.List):
        return "is given a list, so write tuple(...) around it"
    if isinstance(source, types.Float):
        return "is given a float, so write // for /, or start it as 0.0"
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        return f"starts with {len(target)} items and is given {len(source)}"
    return "is given another kind of value"
