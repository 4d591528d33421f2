"""A memoryview in compiled code: a bare pointer, or in a checked build one that knows its length.

There the value points to two words, the address of the items and their number.
"""

import operator
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_constant
from numba.extending import register_model

from plyground.native.bits import WORD_BITS
from plyground.native.memory import CHECKS_BOUNDS, Words

_WORD: Final = ir.IntType(WORD_BITS)
_CACHE_LINE_BYTES: Final = 64


class Block(types.CPointer):
    """The type of a memoryview."""


register_model(Block)(models.PointerModel)


class ConstantWords:
    """A table from `constant_words`, which becomes data in the object code."""

    _numba_type_ = Block(types.int64)

    def __init__(self, words: Words) -> None:
        self.words = words


def check_index(context: Any, builder: Any, index: Any, size: Any) -> None:
    """In a checked build, emit an IndexError unless `0 <= index < size`."""
    if CHECKS_BOUNDS:
        with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
            message = f"an index is out of bounds in {context.fndesc.qualname}"
            context.call_conv.return_user_exc(builder, IndexError, (message,))


def item_address(context: Any, builder: Any, block: Any, index: Any, count: int = 1) -> Any:
    """Emit the address of `count` items, of which the first is at the index."""
    if CHECKS_BOUNDS:
        extent = builder.bitcast(block, _WORD.as_pointer())
        address, size = (builder.load(cgutils.gep(builder, extent, part)) for part in range(2))
        check_index(context, builder, index, size)
        check_index(context, builder, builder.add(index, _WORD(count - 1)), size)
        block = builder.inttoptr(address, block.type)
    return builder.gep(block, [index])


@lower_builtin(operator.getitem, Block, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(item_address(context, builder, *arguments))


@lower_builtin(operator.setitem, Block, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    block, index, item = arguments
    builder.store(item, item_address(context, builder, block, index))


@lower_constant(Block)
def _lower_words(context: Any, builder: Any, kind: Block, table: ConstantWords) -> Any:
    content = ir.ArrayType(_WORD, len(table.words))(table.words.tolist())
    data = cgutils.global_constant(builder, "words", content)
    data.align, data.unnamed_addr = _CACHE_LINE_BYTES, True
    if CHECKS_BOUNDS:
        extent = ir.ArrayType(_WORD, 2)([data.ptrtoint(_WORD), len(table.words)])
        data = cgutils.global_constant(builder, "extent", extent)
    return builder.bitcast(data, _WORD.as_pointer())
