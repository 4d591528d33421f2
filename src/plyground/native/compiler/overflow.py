"""Python's integers never overflow, so a user's compiled code gives up where a machine word would.

An overflow is forgiven if the same expression drops the high bits, by `&`, by `%` a power of two
or by `wrap`. So each step of an expression carries a flag: whether its word lacks high bits.
It gives up too where a list of whole numbers is given a fraction, which Numba would cut short.
"""

import operator
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core import ir as numba_ir
from numba.core.lowering import Lower

from plyground.native.bits import WORD_BITS, wrap
from plyground.native.compiler.intrinsics import INTRINSICS
from plyground.native.errors import TOO_WIDE, NotCompilableError

_WORD: Final = ir.IntType(WORD_BITS)
_LAST_BIT: Final = _WORD(WORD_BITS - 1)
_ZERO: Final = _WORD(0)
_ITEM_CHANGES: Final = "a list is given another kind of number; start it as 0.0 or 0 to match"
_CHECKED: Final = {
    operator.add: ir.IRBuilder.sadd_with_overflow,
    operator.sub: ir.IRBuilder.ssub_with_overflow,
    operator.mul: ir.IRBuilder.smul_with_overflow,
}


class CheckedLower(Lower):
    """Lowers a function with its integer arithmetic checked."""

    def init(self) -> None:
        super().init()
        self._flags: dict[str, Any] = {}  # of the temporaries that have yet to be used
        self._flag: Any = None  # of the expression that has just been lowered

    def lower_inst(self, statement: Any) -> None:
        value = statement.value if isinstance(statement, numba_ir.Assign) else None
        if self._flags and not self._is_arithmetic(value):
            for variable in statement.list_vars():
                flag = self._flags.pop(variable.name, None)
                if flag is not None and not self._is_wrap(value):
                    self._give_up_if(flag)
        if isinstance(statement, numba_ir.SetItem | numba_ir.StaticSetItem):
            self._check_item(statement.target, statement.value)
        self._flag = cgutils.true_bit if _is_too_wide(value) else None
        super().lower_inst(statement)
        if self._flag is not None:
            if statement.target.is_temp and not statement.target.name.startswith("$phi"):
                self._flags[statement.target.name] = self._flag
            else:
                self._give_up_if(self._flag)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if not self._is_arithmetic(expression):
            return super().lower_expr(kind, expression)
        operands = (expression.lhs, expression.rhs)
        left, right = (
            self.context.cast(self.builder, self.loadvar(x.name), self.typeof(x.name), types.int64)
            for x in operands
        )
        flags = [self._flags.pop(each.name, cgutils.false_bit) for each in operands]
        operation = expression.fn if expression.op == "binop" else expression.immutable_fn
        self._flag = self._lost_bits(operation, left, right, *flags)
        if operation in (operator.lshift, operator.rshift):
            word = self._shift(operation, left, right)
            return self.context.cast(self.builder, word, types.int64, kind)
        return super().lower_expr(kind, expression)

    def _check_item(self, items: Any, item: Any) -> None:
        held, given = getattr(self.typeof(items.name), "dtype", None), self.typeof(item.name)
        if isinstance(held, types.Integer | types.Boolean) and isinstance(given, types.Number):
            context, builder, given = self.context, self.builder, types.unliteral(given)
            value = context.cast(builder, self.loadvar(item.name), self.typeof(item.name), given)
            kept = context.cast(builder, context.cast(builder, value, given, held), held, given)
            differs = context.generic_compare(builder, operator.ne, (given, given), (value, kept))
            self._give_up_if(differs, _ITEM_CHANGES)

    def _is_arithmetic(self, value: Any) -> bool:
        return (
            getattr(value, "op", None) in ("binop", "inplace_binop")
            and isinstance(self.fndesc.calltypes[value].return_type, types.Integer)
            and all(
                isinstance(self.typeof(operand.name), types.Integer | types.Boolean)
                for operand in (value.lhs, value.rhs)
            )
        )

    def _is_wrap(self, value: Any) -> bool:
        return getattr(value, "op", None) == "call" and self.typeof(
            value.func.name
        ) == self.context.typing_context.resolve_value_type(INTRINSICS[wrap])

    def _lost_bits(self, operation: Any, left: Any, right: Any, lost: Any, lost_right: Any) -> Any:
        builder = self.builder
        either = builder.or_(lost, lost_right)
        if operation in _CHECKED:
            overflows = builder.extract_value(_CHECKED[operation](builder, left, right), 1)
            return builder.or_(either, overflows)
        if operation in (operator.or_, operator.xor):
            return either
        if operation is operator.and_:
            keeps_left = builder.or_(lost_right, builder.icmp_signed("<", right, _ZERO))
            keeps_right = builder.icmp_signed("<", left, _ZERO)
            return builder.or_(
                builder.and_(lost, keeps_left), builder.and_(lost_right, keeps_right)
            )
        self._give_up_if(lost_right)
        if operation is operator.lshift:
            back = self._shift(operator.rshift, self._shift(operation, left, right), right)
            return builder.or_(lost, builder.icmp_signed("!=", back, left))
        if operation is operator.mod:
            is_power_of_two = builder.icmp_signed("==", builder.ctpop(right), _WORD(1))
            lost = builder.and_(lost, builder.not_(is_power_of_two))
        self._give_up_if(lost)
        return self._power_overflows(left, right) if operation is operator.pow else None

    def _power_overflows(self, base: Any, exponent: Any) -> Any:
        builder, real = self.builder, ir.DoubleType()
        self._give_up_if(builder.icmp_signed("<", exponent, _ZERO))
        power = builder.module.declare_intrinsic("llvm.pow", [real])
        size = builder.call(power, [builder.sitofp(each, real) for each in (base, exponent)])
        squared = builder.fmul(size, size)
        return builder.fcmp_ordered(">=", squared, real(float(4 ** (WORD_BITS - 1))))

    def _shift(self, operation: Any, word: Any, places: Any) -> Any:
        """As Python shifts. For LLVM, a shift by 64 or more has no meaning at all."""
        builder = self.builder
        with builder.if_then(builder.icmp_signed("<", places, _ZERO), likely=False):
            self.call_conv.return_user_exc(builder, ValueError, ("negative shift count",))
        is_far = builder.icmp_signed(">", places, _LAST_BIT)
        if operation is operator.rshift:
            return builder.ashr(word, builder.select(is_far, _LAST_BIT, places))
        return builder.select(is_far, _ZERO, builder.shl(word, places))

    def _give_up_if(self, flag: Any, advice: str = TOO_WIDE) -> None:
        if flag is not cgutils.false_bit:
            with self.builder.if_then(flag, likely=False):
                self.call_conv.return_user_exc(self.builder, NotCompilableError, (advice,))


def _is_too_wide(value: Any) -> bool:
    is_constant = isinstance(value, numba_ir.Const | numba_ir.Global | numba_ir.FreeVar)
    return is_constant and type(value.value) is int and wrap(value.value) != value.value
