"""A board that lists a shipped game's moves with compiled code, to make a step cheap."""

import functools
from collections.abc import Callable
from typing import Any, Final

from plyground.game import Board, State
from plyground.game.contract import Action
from plyground.native import Words, compiled, compiling_is_on
from plyground.native.memory import WORD_BYTES
from plyground.native.source import is_users

_ROOM: Final = 512
_TOO_MANY: Final = -1


def quickest_copy(board: Board) -> Board:
    """A copy of the board, compiled for a shipped game.

    A user's rules stay plain, since only a search can fall back from compiled code.
    """
    if not compiling_is_on() or is_users(type(board.state).__module__):
        return board.copy()
    return _CompiledBoard(board.states[0], board.moves)


class _CompiledBoard(Board):
    def _list_actions(self) -> tuple[Action, ...]:
        if self.draw_by_history:
            return ()
        words = _room()
        start: Any = self._states[0]
        count = _kernel_for(start)(words, self.state)
        return super()._list_actions() if count == _TOO_MANY else tuple(words[:count])


def _room() -> Words:
    # `new_words` would ask the system for memory at every step.
    return memoryview(bytearray(_ROOM * WORD_BYTES)).cast("q")


@functools.lru_cache(maxsize=16, typed=True)
def _kernel_for(start: State) -> Callable[[Words, State], int]:
    return compiled(_write_actions, _room(), start)


def _write_actions(words: Words, state: State) -> int:
    count = 0
    if not state.terminal():
        for action in state.actions():
            if count == _ROOM:
                return _TOO_MANY
            words[count] = action
            count += 1
    return count
