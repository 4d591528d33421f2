"""Integers and floats, exactly as Python computes them.

Where an integer outgrows a word, the code gives up. An overflow is forgiven if the same expression
drops the high bits, so each step of an expression carries a flag: whether its word lacks them.
"""

import ast
import contextlib
import math
import operator
from collections.abc import Callable
from typing import Any, Final

from plyground.native.bits import WORD_BITS
from plyground.native.errors import TOO_WIDE
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import EXACT_IN_FLOAT, NOT_EXACT, convert, real
from plyground.native.subset.types import FLOAT, INTEGER, Obstacle, Value, Word, integer

# Each operator's sign, and the function that works it out where both sides are known.
OPERATORS: Final[dict[type[ast.AST], tuple[str, Callable[[Any, Any], Any]]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
    ast.MatMult: ("@", operator.matmul),
    ast.Eq: ("==", operator.eq),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
}
FUNCTIONS: Final = dict(OPERATORS.values())

_RELATIONS: Final = {"==": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_CHECKED: Final = {"+": "add", "-": "sub", "*": "mul"}
_LAST_BIT: Final = WORD_BITS - 1
# Python itself runs out of memory on a large enough shift or power.
_LARGEST_SHIFT: Final = 4096


def whole(context: Context, value: Value) -> Value:
    """The value, after a check that it has not overflowed."""
    if value.overflow == "true":
        raise Obstacle(TOO_WIDE)
    if value.overflow:
        context.give_up_if(value.overflow, TOO_WIDE)
    return Value(value.type, value.words)


def from_flag(context: Context, flag: str) -> Value:
    """An LLVM flag as the integer 0 or 1."""
    return integer(context.code.emit(f"zext i1 {flag} to i64"))


def compare(context: Context, sign: str, left: Value, right: Value) -> Value:
    """Compare two numbers."""
    if left.known is not None and right.known is not None:
        return integer(FUNCTIONS[sign](left.known, right.known))
    if left.type is right.type is INTEGER:
        relation = _RELATIONS[sign] if sign == "==" else f"s{_RELATIONS[sign]}"
        return from_flag(context, context.code.compare(relation, left.word, right.word))
    first, second = (convert(context, each, FLOAT).word for each in (left, right))
    return from_flag(
        context, context.code.emit(f"fcmp o{_RELATIONS[sign]} double {first}, {second}")
    )


def calculate(context: Context, sign: str, left: Value, right: Value) -> Value:
    """Apply an operator to two numbers."""
    if sign == "/" or FLOAT in (left.type, right.type):
        return _on_floats(context, sign, whole(context, left), whole(context, right))
    is_known = left.known is not None and right.known is not None
    if is_known and (sign not in ("**", "<<") or 0 <= (right.known or 0) <= _LARGEST_SHIFT):
        with contextlib.suppress(ArithmeticError, ValueError, TypeError):
            return integer(FUNCTIONS[sign](left.known, right.known))
    if sign in _CHECKED:
        return _checked(context, _CHECKED[sign], left, right)
    if sign in ("&", "|", "^"):
        return _bitwise(context, sign, left, right)
    right = whole(context, right)
    if sign in ("<<", ">>"):
        return _shifted(context, sign, left, right.word)
    if sign in ("//", "%"):
        return _divided(context, sign, left, right)
    if sign == "**":
        return context.call_library("power", whole(context, left), right)
    raise Obstacle(f"`{sign}` does not compile")


def _either(context: Context, *flags: str | None) -> str | None:
    found = None
    for flag in filter(None, flags):
        found = flag if found is None else context.code.emit(f"or i1 {found}, {flag}")
    return found


def _checked(context: Context, name: str, left: Value, right: Value) -> Value:
    emit = context.code.emit
    pair = emit(
        f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {left.word}, i64 {right.word})"
    )
    word, flag = (emit(f"extractvalue {{i64, i1}} {pair}, {part}") for part in range(2))
    return Value(INTEGER, (word,), _either(context, flag, left.overflow, right.overflow))


def _bitwise(context: Context, sign: str, left: Value, right: Value) -> Value:
    code, name = context.code, {"&": "and", "|": "or", "^": "xor"}[sign]
    word = code.emit(f"{name} i64 {left.word}, {right.word}")
    flag = _either(context, left.overflow, right.overflow)
    if flag and sign == "&":
        # The high bits go if either side is known to have none.
        for side in (left, right):
            has_high_bits = _either(context, side.overflow, code.compare("slt", side.word, 0))
            flag = code.emit(f"and i1 {flag}, {has_high_bits}")
    return Value(INTEGER, (word,), flag)


def _shifted(context: Context, sign: str, number: Value, places: Word) -> Value:
    code = context.code
    context.raise_if(code.compare("slt", places, 0), ValueError, "negative shift count")
    # For LLVM, a shift by 64 or more has no meaning at all.
    is_far = code.compare("sgt", places, _LAST_BIT)
    near = code.select(is_far, _LAST_BIT, places)
    if sign == ">>":
        return integer(code.emit(f"ashr i64 {whole(context, number).word}, {near}"))
    context.give_up_if(code.compare("sgt", places, _LARGEST_SHIFT), TOO_WIDE)
    word = code.select(is_far, 0, code.emit(f"shl i64 {number.word}, {near}"))
    is_cut = code.compare("ne", code.emit(f"ashr i64 {word}, {near}"), number.word)
    return Value(INTEGER, (word,), _either(context, is_cut, number.overflow))


def _divided(context: Context, sign: str, left: Value, right: Value) -> Value:
    code, divisor = context.code, right.word
    if right.known and right.known > 0 and right.known.bit_count() == 1:
        if sign == "%":
            return integer(code.emit(f"and i64 {left.word}, {right.known - 1}"))
        return _shifted(context, ">>", left, right.known.bit_length() - 1)
    dividend = whole(context, left).word
    context.raise_if(code.compare("eq", divisor, 0), ZeroDivisionError, "division by zero")
    is_least = code.compare("eq", dividend, -(1 << _LAST_BIT))
    context.give_up_if(code.emit(f"and i1 {is_least}, {code.compare('eq', divisor, -1)}"), TOO_WIDE)
    # The machine rounds towards zero, and Python down.
    rest = code.emit(f"srem i64 {dividend}, {divisor}")
    signs_differ = code.compare("slt", code.emit(f"xor i64 {rest}, {divisor}"), 0)
    is_above = code.emit(f"and i1 {signs_differ}, {code.compare('ne', rest, 0)}")
    if sign == "%":
        return integer(code.emit(f"add i64 {rest}, {code.select(is_above, divisor, 0)}"))
    quotient = code.emit(f"sdiv i64 {dividend}, {divisor}")
    return integer(code.emit(f"sub i64 {quotient}, {code.select(is_above, 1, 0)}"))


def _on_floats(context: Context, sign: str, left: Value, right: Value) -> Value:
    code = context.code
    first, second = (convert(context, each, FLOAT) for each in (left, right))
    if sign == "**":
        return from_c_library(context, "pow", first, second)
    if sign == "/":
        is_zero = code.emit(f"fcmp oeq double {second.word}, 0.0")
        context.raise_if(is_zero, ZeroDivisionError, "division by zero")
    elif sign not in _CHECKED:
        raise Obstacle(f"`{sign}` compiles only for integers, and here it may meet a float")
    word = code.emit(f"f{_CHECKED.get(sign, 'div')} double {first.word}, {second.word}")
    size = code.emit(f"call double @llvm.fabs.f64(double {word})")
    with code.rarely(code.emit(f"fcmp uge double {size}, {real(EXACT_IN_FLOAT).word}")):
        context.give_up_if(code.emit(f"fcmp une double {size}, {real(math.inf).word}"), NOT_EXACT)
    return Value(FLOAT, (word,))


def from_c_library(context: Context, name: str, *arguments: Value) -> Value:
    """Call the function that Python's `math` calls. Python has errors for what is not finite."""
    context.module.add(f"declare double @{name}({', '.join('double' for _ in arguments)})")
    operands = ", ".join(f"double {_finite(context, each)}" for each in arguments)
    # Without `nobuiltin`, LLVM would put formulas in its place that round otherwise.
    result = Value(FLOAT, (context.code.emit(f"call double @{name}({operands}) nobuiltin"),))
    return Value(FLOAT, (_finite(context, result),))


def rounded(context: Context, number: Value, how: str) -> Value:
    """A float as an integer, by the LLVM intrinsic of that name."""
    word = context.code.emit(f"call double @llvm.{how}.f64(double {_finite(context, number)})")
    return integer(context.code.emit(f"fptosi double {word} to i64"))


def _finite(context: Context, number: Value) -> Word:
    word = convert(context, number, FLOAT).word
    size = context.code.emit(f"call double @llvm.fabs.f64(double {word})")
    is_large = context.code.emit(f"fcmp uge double {size}, {real(EXACT_IN_FLOAT).word}")
    context.give_up_if(is_large, "a float is out of range here")
    return word
