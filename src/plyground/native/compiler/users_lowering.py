"""How a user's function becomes LLVM code: quick on long tuples, and with its lines in errors."""

from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core import ir as numba_ir
from numba.core.callconv import RETCODE_NONE, RETCODE_OK, RETCODE_STOPIT
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from plyground.native.compiler.overflow import CheckedLower
from plyground.native.machine import PLACE_OF_ERROR
from plyground.native.source import Place

# Numba picks an item by a jump to one of as many branches. From this length on, memory is quicker.
_LONG_TUPLE: Final = 5
_NO_ERROR: Final = (RETCODE_OK, RETCODE_NONE, RETCODE_STOPIT)


def _is_long(kind: Any) -> bool:
    """Whether the type is nothing but numbers, with a long tuple somewhere in it."""
    if not (isinstance(kind, types.BaseTuple) and _is_numbers(kind)):
        return False
    is_uniform = isinstance(kind, types.UniTuple)
    return (is_uniform and len(kind) >= _LONG_TUPLE) or any(map(_is_long, set(kind)))


def _is_numbers(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(map(_is_numbers, set(kind)))
    return isinstance(kind, types.Number | types.Boolean)


class _UsersLower(CheckedLower):
    _singly_assigned_vars: set[str]

    def _find_singly_assigned_variable(self) -> None:
        super()._find_singly_assigned_variable()
        self._singly_assigned_vars = {
            name for name in self._singly_assigned_vars if not _is_long(self.typeof(name))
        }

    def delvar(self, name: str) -> None:
        # Numba clears a variable after its last use, and `_address` may read it later than that.
        if not _is_long(self.typeof(name)):
            super().delvar(name)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if self._is_indexing(expression):
            return self.builder.load(self._item_address(expression))
        return super().lower_expr(kind, expression)

    def _is_indexing(self, expression: Any) -> bool:
        if expression.op != "getitem":
            return False
        items = self.typeof(expression.value.name)
        return (
            isinstance(items, types.UniTuple)
            and _is_long(items)
            and self.typeof(expression.index.name) == types.int64
        )

    def _item_address(self, expression: Any) -> Any:
        builder, size = self.builder, cgutils.intp_t(len(self.typeof(expression.value.name)))
        index = self.loadvar(expression.index.name)
        is_negative = builder.icmp_signed("<", index, size.type(0))
        index = builder.select(is_negative, builder.add(index, size), index)
        with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
            self.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
        return builder.gep(self._address(expression.value), [size.type(0), index])

    def _address(self, variable: Any) -> Any:
        """Where the variable lies. `self.cells` is read inside `self`, and not from a copy."""
        match self.func_ir._definitions.get(variable.name):
            case [numba_ir.Expr(op="getattr") as source] if variable.is_temp:
                owner = self.typeof(source.value.name)
                is_field = _is_long(owner) and source.attr in getattr(owner, "fields", ())
                if is_field and not self.func_ir.is_generator:
                    field = owner.fields.index(source.attr)
                    return cgutils.gep(self.builder, self._address(source.value), 0, field)
        self._alloca_var(variable.name, self.typeof(variable.name))
        return self.getvar(variable.name)

    def lower_inst(self, statement: Any) -> None:
        blocks = self.builder.function.blocks
        start, known = self.builder.block, len(blocks)
        super().lower_inst(statement)
        for block in (start, *blocks[known:]):
            end = block.terminator
            if isinstance(end, ir.Ret) and not any(end.return_value == ok for ok in _NO_ERROR):
                self._note_place(end, Place(statement.loc.filename, statement.loc.line))

    def _note_place(self, error_return: Any, place: Place) -> None:
        """The innermost line that an error passes is kept for Python to read."""
        builder, nothing = ir.IRBuilder(), cgutils.voidptr_t(None)
        builder.position_before(error_return)
        if (slot := self.module.globals.get(PLACE_OF_ERROR)) is None:
            slot = cgutils.add_global_variable(self.module, nothing.type, PLACE_OF_ERROR)
            slot.linkage, slot.initializer = "weak_odr", nothing
        text = self.context.insert_const_bytes(self.module, f"{place}\0".encode(errors="replace"))
        known = builder.load(slot)
        builder.store(builder.select(cgutils.is_null(builder, known), text, known), slot)


@register_pass(mutates_CFG=True, analysis_only=False)
class UsersLowering(NativeLowering):
    """Numba's lowering pass, with the changes above."""

    _name = "users_lowering"
    lowering_class = _UsersLower
