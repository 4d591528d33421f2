"""Draws by history inside a search: repeated positions, and the clock of quiet plies."""

from plyground.game import Board, hooks
from plyground.game.contract import MAX_QUIET_PLIES, State, traits
from plyground.native import Words, hash_fields
from plyground.search.worker import CLOCKS, KEY_COUNT_WORDS, KEY_COUNTS, LINE_KEYS, USES_HISTORY


def load(own: Words, board: Board) -> None:
    """Tell a worker how the game came to the root."""
    states = board.quiet_states[-MAX_QUIET_PLIES - 1 :]
    own[USES_HISTORY], own[CLOCKS] = True, len(states) - 1
    for ply, state in enumerate(states, 1 - len(states)):
        enter(own, state, ply)


def enter(own: Words, state: State, ply: int) -> None:
    """Put a state on the current line."""
    own[LINE_KEYS + ply] = key = hash_fields(state)
    own[_count_slot(key)] += 1


def leave(own: Words, ply: int) -> None:
    """Take it off again."""
    own[_count_slot(own[LINE_KEYS + ply])] -= 1


def _count_slot(key: int) -> int:
    return KEY_COUNTS + (key & KEY_COUNT_WORDS - 1)


def tick(own: Words, state: State, action: int, ply: int) -> None:
    """Set the clock of the next ply."""
    own[CLOCKS + ply + 1] = 0 if hooks.resets_clock(state, action) else own[CLOCKS + ply] + 1


def has_time_for(own: Words, state: State, ply: int, plies: int) -> bool:
    """Whether that many more plies are sure to be played before the clock draws the game."""
    limit = traits(state).quiet_plies
    return limit == 0 or not own[USES_HISTORY] or own[CLOCKS + ply] + plies <= limit


def is_drawn(own: Words, state: State, ply: int) -> bool:
    """Whether the line ends here. One cycle within the search counts, as it can be repeated."""
    if not own[USES_HISTORY]:
        return False
    if not has_time_for(own, state, ply, 1):
        return True
    key = hash_fields(state)
    # Nearly every key is on no line at all, and the counts show that without a scan.
    if traits(state).repetitions == 0 or own[_count_slot(key)] == 0:
        return False
    occurrences = 1
    for earlier in range(ply - own[CLOCKS + ply], ply):
        if own[LINE_KEYS + earlier] == key:
            occurrences += 1
            if earlier > 0 or occurrences == traits(state).repetitions:
                return True
    return False
