"""The machine twin of the function in `tuples`."""

from typing import Any

from numba.core import types

from plyground.native import tuples
from plyground.native.compiler.blocks import check_index
from plyground.native.compiler.intrinsics import twin_of


@twin_of(tuples.with_item)
def _with_item(typing: Any, words: Any, index: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        items, index, word = arguments
        check_index(context, builder, index, index.type(len(words)))
        for place in range(len(words)):
            is_here = builder.icmp_signed("==", index, index.type(place))
            item = builder.select(is_here, word, builder.extract_value(items, place))
            items = builder.insert_value(items, item, place)
        return items

    kind = types.UniTuple(types.int64, len(words))
    return kind(kind, types.int64, types.int64), generate
