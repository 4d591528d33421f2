"""Overloads of `encode` and `decode`, which go by the type of a game's actions."""

from collections.abc import Hashable, Iterator
from typing import Any, Final

from numba.core import cgutils, types
from numba.core.errors import TypingError

from plyground.native import action_codes
from plyground.native.action_codes import ONE_KIND
from plyground.native.compiler.jit import call_emitter, jitted, overload
from plyground.native.compiler.shapes import CodedAction, class_of
from plyground.native.source import is_translated

_INTEGER: Final = types.int64
_WHOLE: Final = (types.Integer, types.Boolean, types.IntEnumMember, CodedAction)


@overload(action_codes.encode)
def _encode(typing: Any, state: Any, action: Any) -> Any:
    if isinstance(action, _WHOLE):
        return _INTEGER(state, action), _casting(action, _INTEGER)
    if _layout(action) != _layout(_type_of_actions(typing, state)):
        raise TypingError(ONE_KIND)
    words = types.UniTuple(_INTEGER, _count(action))
    pack = call_emitter(typing, action_codes.pack, words, _INTEGER)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        members = list(_members(context, builder, action, arguments[1]))
        salt = context.get_constant(_INTEGER, action_codes.salt_of(_layout(action)))
        return pack(context, builder, context.make_tuple(builder, words, members), salt)

    return _INTEGER(state, action), generate


@overload(action_codes.decode)
def _decode(typing: Any, state: Any, code: Any) -> Any:
    if not (isinstance(code, types.Integer) and is_translated(state.instance_class.__module__)):
        return code(state, code), _casting(code, code)
    action = _type_of_actions(typing, state)
    if isinstance(action, _WHOLE):
        return action(state, _INTEGER), _casting(_INTEGER, action)
    salt, count = action_codes.salt_of(_layout(action)), _count(action)
    unpack = call_emitter(typing, action_codes.unpack, *[_INTEGER] * 4)
    look_up = call_emitter(typing, action_codes.look_up, state, _INTEGER)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        word = arguments[1]
        found = cgutils.alloca_once(builder, context.get_value_type(action))
        tag = builder.ashr(word, word.type(action_codes.PAYLOAD_BITS))
        is_packed = builder.icmp_signed("==", tag, word.type(action_codes.PACKED))
        with builder.if_else(is_packed, likely=True) as (packed, hashed):
            with packed:
                members = (
                    unpack(context, builder, word, *map(word.type, (salt, index, count)))
                    for index in range(count)
                )
                builder.store(_built(context, builder, action, members), found)
            with hashed:
                builder.store(look_up(context, builder, *arguments), found)
        return builder.load(found)

    return action(state, _INTEGER), generate


def _first_action(state: Any) -> Any:
    for action in state.actions():
        return action
    raise ValueError


def _type_of_actions(typing: Any, state: Any) -> Any:
    return types.Dispatcher(jitted(_first_action)).get_call_type(typing, (state,), {}).return_type


def _casting(source: Any, target: Any) -> Any:
    """Code that gives the second argument as another type."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _cast(context, builder, arguments[1], source, target)

    return generate


def _cast(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    # A member of an `IntEnum` is held as its value.
    is_member = isinstance(target, types.IntEnumMember) and source != target
    return context.cast(builder, value, source, target.dtype if is_member else target)


def _layout(kind: Any) -> Hashable:
    if isinstance(kind, _WHOLE):
        return None
    cls = class_of(kind)
    if not (isinstance(kind, types.BaseTuple) and issubclass(cls, tuple) and len(kind)):
        raise TypingError(ONE_KIND)
    return cls.__name__, *map(_layout, kind)


def _count(kind: Any) -> int:
    return sum(map(_count, kind)) if isinstance(kind, types.BaseTuple) else 1


def _members(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[Any]:
    if isinstance(kind, types.BaseTuple):
        for part in zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True):
            yield from _members(context, builder, *part)
    else:
        yield context.cast(builder, value, kind, _INTEGER)


def _built(context: Any, builder: Any, kind: Any, members: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        parts = [_built(context, builder, part, members) for part in kind]
        return context.make_tuple(builder, kind, parts)
    return _cast(context, builder, next(members), _INTEGER, kind)
