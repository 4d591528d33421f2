"""Rewrites optimised LLVM code into forms from which a browser makes quick machine code.

Each rewrite keeps the results, and comes after the optimiser, which would undo it.
"""

import re
from collections.abc import Iterable
from typing import Final

_NARROW_TO_FLOAT: Final = re.compile(
    r"^  (\S+) = ([su])itofp (?:nneg )?<(\d+) x (i8|i16)> (\S+) to ", re.MULTILINE
)
# No address in use is as low as these offsets of four digits, so adding one never wraps.
_SMALL_OFFSET: Final = re.compile(r"= getelementptr (i8, ptr \S+, i32 \d{1,4})\b")
_CALL: Final = re.compile(r"(\bcall .*)@llvm\.(cttz\.i\d+|bitreverse\.i64)\(")

_NIBBLE_BITS: Final = 4
_VECTOR_BYTES: Final = 16
_BYTES: Final = f"<{_VECTOR_BYTES} x i8>"


def tuned(text: str) -> str:
    """The module's text, with functions that are left to inline."""
    text = _NARROW_TO_FLOAT.sub(_widened_first, text)
    # An offset that is known not to wrap becomes part of the load or the store.
    text = _SMALL_OFFSET.sub(r"= getelementptr inbounds nuw \1", text)
    called = sorted({name for _, name in _CALL.findall(text)})
    return _CALL.sub(r"\1@own.\2(", text) + "".join(map(_stand_in, called))


def _widened_first(found: re.Match[str]) -> str:
    """LLVM would convert narrow lanes to floats one by one."""
    result, sign, lanes, narrow, source = found.groups()
    step, wide = f"%widened.{found.start()}", f"<{lanes} x i32>"
    extend = "sext" if sign == "s" else "zext"
    return (
        f"  {step} = {extend} <{lanes} x {narrow}> {source} to {wide}\n"
        f"  {result} = sitofp {wide} {step} to "
    )


def _stand_in(intrinsic: str) -> str:
    operation, kind = intrinsic.split(".")
    return _trailing_zeros(kind) if operation == "cttz" else _reversed_bits()


def _trailing_zeros(kind: str) -> str:
    """On ARM, Chromium calls a C function for trailing zeros, and counts leading ones in place."""
    return f"""
define internal {kind} @own.cttz.{kind}({kind} %number, i1 %is_never_zero) alwaysinline {{
  %less = sub {kind} %number, 1
  %clear = xor {kind} %number, -1
  %trailing = and {kind} %less, %clear
  %leading = call {kind} @llvm.ctlz.{kind}({kind} %trailing, i1 false)
  %count = sub {kind} {kind.removeprefix("i")}, %leading
  ret {kind} %count
}}
"""


def _reversed_bits() -> str:
    """WebAssembly has no such instruction. A look-up of each nibble replaces two dozen steps."""
    lanes = range(_VECTOR_BYTES)
    mirrored = [int(f"{nibble:0{_NIBBLE_BITS}b}"[::-1], 2) for nibble in lanes]
    raised = _vector("i8", (nibble << _NIBBLE_BITS for nibble in mirrored))
    backward = _vector("i32", (lane ^ _VECTOR_BYTES // 2 - 1 for lane in lanes))
    return f"""
define internal i64 @own.bitreverse.i64(i64 %word) alwaysinline {{
  %words = insertelement <2 x i64> poison, i64 %word, i32 0
  %bytes = bitcast <2 x i64> %words to {_BYTES}
  %swapped = shufflevector {_BYTES} %bytes, {_BYTES} poison, {backward}
  %low = and {_BYTES} %swapped, splat (i8 {(1 << _NIBBLE_BITS) - 1})
  %high = lshr {_BYTES} %swapped, splat (i8 {_NIBBLE_BITS})
  %new_high = call {_BYTES} @llvm.wasm.swizzle({raised}, {_BYTES} %low)
  %new_low = call {_BYTES} @llvm.wasm.swizzle({_vector("i8", mirrored)}, {_BYTES} %high)
  %new_bytes = or {_BYTES} %new_high, %new_low
  %new_words = bitcast {_BYTES} %new_bytes to <2 x i64>
  %new_word = extractelement <2 x i64> %new_words, i32 0
  ret i64 %new_word
}}
"""


def _vector(kind: str, numbers: Iterable[int]) -> str:
    return f"<{_VECTOR_BYTES} x {kind}> <{', '.join(f'{kind} {number}' for number in numbers)}>"
