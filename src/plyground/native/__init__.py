"""Bit operations, shared memory, and the compiler from plain Python to machine code.

Every function here is ordinary Python with an overload in `compiler.intrinsics`, so one source runs
compiled or not. Numba is imported only when the cache lacks what is asked for.
"""

from plyground.native.arguments import size_in_bytes
from plyground.native.bits import highest_bit, lowest_bit, popcount, reverse_bits, shift_right, wrap
from plyground.native.errors import NotCompilableError
from plyground.native.generic import conform, defines, hash_fields, optional, outlined
from plyground.native.kernel import compiled, compiling_is_on, is_foreign, plain_python
from plyground.native.memory import (
    Words,
    compare_and_swap,
    constant_words,
    load_shared,
    new_words,
    prefetch,
    store_shared,
)
from plyground.native.threads import give_way, nanoseconds

__all__ = [
    "NotCompilableError",
    "Words",
    "compare_and_swap",
    "compiled",
    "compiling_is_on",
    "conform",
    "constant_words",
    "defines",
    "give_way",
    "hash_fields",
    "highest_bit",
    "is_foreign",
    "load_shared",
    "lowest_bit",
    "nanoseconds",
    "new_words",
    "optional",
    "outlined",
    "plain_python",
    "popcount",
    "prefetch",
    "reverse_bits",
    "shift_right",
    "size_in_bytes",
    "store_shared",
    "wrap",
]
