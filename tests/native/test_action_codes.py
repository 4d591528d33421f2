import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from plyground.native import action_codes, compiled, new_words, wrap
from plyground.native.action_codes import PACKED, PAYLOAD_BITS, encode, pack, unpack
from plyground.search.alphabeta.transposition import MOVE_MASK
from tests.native.ours import as_ours

EDGES = [sign * 2**bits + step for bits in range(63) for sign in (1, -1) for step in (-1, 0)]
WORDS = st.integers(-9, 9) | st.sampled_from([*EDGES, 2**63 - 1, -(2**63)])


@given(st.lists(WORDS, min_size=1, max_size=8).map(tuple), st.integers(0, 2**PAYLOAD_BITS - 1))
def test_a_tuple_is_packed_exactly_where_its_members_fit(members, salt):
    code, half = pack(members, salt), 2 ** (PAYLOAD_BITS // len(members) - 1)
    assert wrap(code) == code
    fits = all(-half <= member < half for member in members)
    assert (code >> PAYLOAD_BITS == PACKED) == fits
    if fits:
        count = len(members)
        assert tuple(unpack(code, salt, index, count) for index in range(count)) == members


@as_ours
def _pack_and_unpack(members, found):
    code = pack(members, 12345)
    for index in range(len(members)):
        found[index] = unpack(code, 12345, index, len(members))
    return code


@given(st.tuples(WORDS, WORDS, WORDS))
def test_compiled_codes_are_those_of_python(members):
    machine, plain = new_words(3), new_words(3)
    kernel = compiled(_pack_and_unpack, members, machine)
    assert kernel(members, machine) == _pack_and_unpack(members, plain)
    assert machine == plain


def test_the_table_tells_the_moves_of_a_board_apart():
    squares = [(row, column) for row in range(8) for column in range(8)]
    hints = {encode(None, (one, other)) & MOVE_MASK for one in squares for other in squares}
    assert len(hints) > 0.98 * len(squares) ** 2


def test_a_code_means_the_same_in_another_process():
    action = ("take", frozenset("abcdef"), None, 0.5)
    program = f"from {action_codes.__name__} import encode; print(encode(None, {action!r}))"
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert int(said.stdout) == encode(None, action)
