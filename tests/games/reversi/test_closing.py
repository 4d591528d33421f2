import random

from hypothesis import given, settings
from hypothesis import strategies as st

from plyground.games.reversi import Reversi, Reversi6
from plyground.native import wrap
from tests.search.test_agreement import value


@given(
    rules=st.sampled_from([Reversi, Reversi6]),
    seed=st.integers(0, 10**9),
    empties=st.integers(0, 2),
    share=st.sampled_from([0.03, 0.2, 0.5, 0.8, 0.97]),
    alpha=st.integers(-66, 64),
    width=st.sampled_from([1, 4, 130]),
)
@settings(max_examples=500)
def test_the_closed_form_equals_playing_it_out(rules, seed, empties, share, alpha, width):
    dice = random.Random(seed)
    squares = [square for square in range(64) if rules.BOARD >> square & 1]
    filled = dice.sample(squares, len(squares) - empties)
    mine = sum(1 << square for square in filled if dice.random() < share)
    state = rules(wrap(mine), wrap(sum(1 << square for square in filled) - mine), 0)
    exact, found = value(state, 0, {}), state.closing_utility(alpha, alpha + width)
    if found <= alpha:
        assert exact <= found
    elif found >= alpha + width:
        assert exact >= found
    else:
        assert exact == found
