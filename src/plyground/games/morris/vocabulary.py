"""Morris's moves as files spell them."""

import functools
from typing import Final

from plyground.games.morris.notation import OFF_BOARD
from plyground.games.morris.rules import Morris, step_of
from plyground.records.quick_replay import Vocabulary, vocabulary_of

_ACTION_BITS: Final = 15


@functools.cache
def _every_move() -> Vocabulary:
    steps = ((action, step_of(action)) for action in range(1 << _ACTION_BITS))
    actions = (action for action, step in steps if step.target < OFF_BOARD >= max(step))
    return Vocabulary.of(Morris(), actions)


vocabulary_of.register(Morris, lambda _: _every_move())
