"""How Numba's code calls a user's function, which `subset` translates and Numba never sees."""

import functools
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, Final

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.callconv import RETCODE_USEREXC
from numba.core.datamodel import models
from numba.core.errors import NumbaError
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import intrinsic, register_model

from plyground.native.arguments import RecordShape
from plyground.native.compiler import shapes
from plyground.native.compiler.entry import lower_routine
from plyground.native.compiler.shapes import shape_of_type
from plyground.native.errors import NotCompilableError
from plyground.native.subset.shapes import NoShapeError, word_count
from plyground.native.subset.translation import Request, Routine, Translation, Use, translate

_WORD: Final = cgutils.intp_t
_ADDRESS: Final = _WORD.as_pointer()
# As `runtime.BUFFER`.
_BUFFER: Final = ir.LiteralStructType([_ADDRESS, _WORD, _WORD, cgutils.voidptr_t])
# So many items lie on the stack of the function that loops over them, and more on the heap.
_ITEMS_ON_STACK: Final = 128
_WORDS_ON_STACK: Final = 256


class Translator:
    """Translates users' functions for one set of models, and each only once."""

    def __init__(self, jitted: Callable[[Any], Any]) -> None:
        self.jitted = jitted
        self.models: dict[type, Hashable] = {}
        self.translation = functools.cache(self._translate)
        self._routine = functools.cache(self._lower_routine)
        self._libraries: dict[Routine, Any] = {}

    def _translate(
        self, function: FunctionType, shape: RecordShape, use: Use
    ) -> Translation | None:
        try:
            return translate(Request(function, shape.fields, use, self.models, self._routine))
        except NoShapeError:
            return None

    def _lower_routine(self, function: Callable[..., Any], given: tuple[Hashable, ...]) -> Routine:
        try:
            routine, library = lower_routine(function, RecordShape(tuple, given), self.jitted)
        except NumbaError as error:
            raise NotCompilableError(str(error)) from error
        self._libraries[routine] = library
        return routine

    def invoker(self, function: FunctionType) -> Any:
        """An intrinsic that calls the function on a tuple, less any `...` at its end."""

        @intrinsic
        def invoke(typing: Any, padded: Any) -> Any:
            given = [types.unliteral(kind) for kind in padded if kind != types.ellipsis]
            call = Call(self, function, types.BaseTuple.from_types(given))
            value = call.translation(Use.VALUE)
            result = shapes.type_of(value.result, self.jitted) if value else call

            def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
                parts = cgutils.unpack_tuple(builder, arguments[0], len(given))
                packed = context.make_tuple(builder, call.arguments, parts)
                if value is None:
                    return packed
                output = cgutils.alloca_once(builder, _WORD, max(1, word_count(value.result)))
                call.emit(context, builder, packed, Use.VALUE, output)
                return shapes.load(context, builder, result, output)

            return result(types.unliteral(padded)), generate

        return invoke

    def link(self, context: Any, translation: Translation) -> None:
        """Add the translation to the code that Numba is writing."""
        text = f'target datalayout = "{context.target_data}"\n{translation.text}'
        (module := llvm.parse_assembly(text)).verify()
        context.active_code_library._final_module.link_in(module)
        context.add_linking_libs([self._libraries[routine] for routine in translation.routines])


class Call(types.IterableType):
    """A call whose result has no fixed length, such as a list. The value is its arguments.

    Rules are pure, so the call is made where the result is used: by a loop, or by `hash_fields`.
    """

    def __init__(self, translator: Translator, function: FunctionType, arguments: Any) -> None:
        self.translator, self.function, self.arguments = translator, function, arguments
        super().__init__(f"result of {function.__qualname__}{arguments}")

    @property
    def key(self) -> Hashable:
        return self.translator, self.function, self.arguments

    @property
    def iterator_type(self) -> Any:
        items = self.translation(Use.ITEMS)
        assert items is not None
        return _Cursor(shapes.type_of(items.result, self.translator.jitted))

    def translation(self, use: Use) -> Translation | None:
        """The code for one use of the result. None for a `VALUE` that has no shape."""
        return self.translator.translation(self.function, shape_of_type(self.arguments), use)

    def emit(self, context: Any, builder: Any, arguments: Any, use: Use, output: Any) -> None:
        """Emit the call, and pass on its error."""
        translation = self.translation(use)
        assert translation is not None
        self.translator.link(context, translation)
        block = cgutils.alloca_once(
            builder, _WORD, max(1, word_count(shape_of_type(self.arguments)))
        )
        shapes.store(context, builder, self.arguments, arguments, block)
        slot = context.call_conv._get_excinfo_argument(builder.function)
        kind = ir.FunctionType(slot.type.pointee, [_ADDRESS, _ADDRESS])
        function = cgutils.get_or_insert_function(builder.module, kind, translation.symbol)
        error = builder.call(function, [block, builder.bitcast(output, _ADDRESS)])
        with builder.if_then(cgutils.is_not_null(builder, error), likely=False):
            builder.store(error, slot)
            builder.ret(RETCODE_USEREXC)

    def digest(self, context: Any, builder: Any, arguments: Any) -> Any:
        """Emit `hash_fields` of the result."""
        output = cgutils.alloca_once(builder, _WORD)
        self.emit(context, builder, arguments, Use.DIGEST, output)
        return builder.load(output)


register_model(Call)(lambda manager, kind: manager[kind.arguments])


class _Cursor(types.SimpleIteratorType):
    def __init__(self, item: Any) -> None:
        self.words = word_count(shape_of_type(item))
        super().__init__(f"cursor({item})", item)

    @property
    def key(self) -> Any:
        return self.yield_type


@register_model(_Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Cursor) -> None:
        members = [
            ("items", types.CPointer(types.int64)),
            ("count", types.intp),
            ("index", types.EphemeralPointer(types.intp)),
            ("owner", types.MemInfoPointer(types.voidptr)),
        ]
        super().__init__(manager, kind, members)


@lower_builtin("getiter", Call)
def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if isinstance(context.fndesc.restype, types.Generator):
        raise NotCompilableError("a generator of Plyground's own loops over a user's items")
    kind = signature.return_type
    room = max(1, min(_ITEMS_ON_STACK, _WORDS_ON_STACK // kind.words))
    stack = cgutils.alloca_once(builder, _WORD, room * kind.words)
    empty = builder.insert_value(_BUFFER([None, 0, room, None]), stack, 0)
    buffer = cgutils.alloca_once_value(builder, empty)
    signature.args[0].emit(context, builder, arguments[0], Use.ITEMS, buffer)
    cursor = context.make_helper(builder, kind)
    cursor.items, cursor.count, _, cursor.owner = cgutils.unpack_tuple(
        builder, builder.load(buffer)
    )
    cursor.index = cgutils.alloca_once_value(builder, _WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", _Cursor)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    kind = signature.args[0]
    cursor = context.make_helper(builder, kind, arguments[0])
    index = builder.load(cursor.index)
    result.set_valid(is_valid := builder.icmp_signed("<", index, cursor.count))
    with builder.if_then(is_valid):
        start = builder.gep(cursor.items, [builder.mul(index, _WORD(kind.words))])
        result.yield_(shapes.load(context, builder, kind.yield_type, start))
        builder.store(builder.add(index, _WORD(1)), cursor.index)
