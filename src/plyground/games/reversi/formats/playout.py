"""Checks a game's moves in compiled code, since an archive holds them by the million."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Final

from plyground.game import Move
from plyground.games.reversi.bitboards import SQUARES, bit
from plyground.games.reversi.notation import BLACK, MOVE_NAMES, PASS
from plyground.games.reversi.rules import Reversi
from plyground.games.reversi.variants import STARTS
from plyground.native import compiled, compiling_is_on
from plyground.records.replay import replay

NO_SQUARE: Final = 255

_MAX_PLIES: Final = 2 * SQUARES
# The work area: the moves with their passes, whether the game is over, and Black's lead.
_IS_OVER, _LEAD, _AREA = _MAX_PLIES, _MAX_PLIES + 1, _MAX_PLIES + 2
_ILLEGAL: Final = -1
# A few games are over in plain Python before compiled code has even loaded.
_PLAIN_GAMES: Final = 100
_ACTIONS: Final[dict[object, int]] = {
    spell(name): action
    for action, name in (*enumerate(MOVE_NAMES), (PASS, "pa"))
    for spell in (str.lower, str.upper)
}

_games = itertools.count()


def _play(state: Reversi, area: memoryview, count: int) -> int:
    """Play the `count` actions that follow the work area, and return how many plies they make."""
    plies = 0
    for index in range(count):
        action, legal = area[_AREA + index], state.legal()
        if legal == 0:
            if state.their_legal() != 0:
                state, area[plies] = state.result(PASS), PASS
                plies, legal = plies + 1, state.legal()
            # Some programs also write the passes that end a game.
            if action == PASS:
                continue
        if action >= PASS or legal & bit(action) == 0:
            return _ILLEGAL
        state, area[plies] = state.result(action), action
        plies += 1
    area[_IS_OVER] = int(state.terminal())
    area[_LEAD] = state.utility(BLACK) + SQUARES
    return plies


@functools.cache
def _compiled_play(size: int) -> Callable[..., int]:
    return compiled(_play, STARTS[size], memoryview(bytearray(_AREA)), 0)


def play_out(start: Reversi, actions: bytes) -> tuple[list[Move], float | None] | None:
    """What `replay` gives for these actions, or None if one of them is illegal."""
    is_worth_compiling = next(_games) >= _PLAIN_GAMES and compiling_is_on()
    play = _compiled_play(start.SIZE) if is_worth_compiling else _play
    area = bytearray(_AREA) + actions
    plies = play(start, memoryview(area), len(actions))
    if plies == _ILLEGAL:
        return None
    moves: list[Move] = [MOVE_NAMES[action] for action in area[:plies]]
    return moves, area[_LEAD] - SQUARES if area[_IS_OVER] else None


@replay.register
def _replay(start: Reversi, moves: Sequence[Move]) -> tuple[list[Move], float | None]:
    try:
        played = play_out(start, bytes([_ACTIONS[move] for move in moves]))
    except (KeyError, TypeError):
        played = None
    # The general way knows the rarer spellings, and says what is wrong with a move.
    return played or replay.dispatch(object)(start, moves)
