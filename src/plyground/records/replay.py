"""Checks the moves that a file gives, by playing them.

An archive holds them by the million, so a game with a `Vocabulary` is replayed in compiled code.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final, NamedTuple, Self

from plyground.game import Board, IllegalMoveError, InputError, Move, State, hooks, traits
from plyground.game.declaration import declaration_of
from plyground.game.history import is_drawn, note
from plyground.game.notation import action_name, position_text
from plyground.native import Words, compiled, compiling_is_on
from plyground.records.format import RecordError
from plyground.records.record import Line, Record

MAX_VARIATIONS: Final = 1_000
_MAX_MOVES_IN_VARIATIONS: Final = 200_000
# A comment is kept under all the moves that lead to it.
_MAX_MOVES_TO_COMMENTS: Final = 5_000_000

_NO_PASS: Final = -1
_ILLEGAL: Final = -1
# So many are over in plain Python before the code would have been compiled.
_PLAIN_PLIES: Final = 3000

_plies_seen = 0
_kernels: dict[type, Callable[..., int]] = {}


def replay(start: State, moves: Sequence[Move]) -> tuple[list[Move], float | None]:
    """The moves in their usual spelling with every pass, and the result if they end the game."""
    if is_worthwhile(len(moves)) and (quick := play_out(start, moves)):
        return quick
    # The general way knows the rarer spellings, and says what is wrong with a move.
    try:
        board = Board(start, moves)
    except IllegalMoveError:
        if (board := Board(start, _without_last_passes(start, moves))).legal_actions:
            raise
    outcome = board.outcome()
    return board.moves, outcome and outcome.utility


def _without_last_passes(start: State, moves: Sequence[Move]) -> Sequence[Move]:
    """The moves without the passes that some programs write at the end of a game."""
    count, words = len(moves), vocabulary_of(start)
    while words and count and words.actions.get(str(moves[count - 1])) == words.passing:
        count -= 1
    return moves[:count]


def checked_record(game: str, usual_start: State, start: State, moves: Sequence[Move]) -> Record:
    """The record of these moves, with the result that the board shows."""
    position = None if start == usual_start else position_text(start)
    played, result = replay(start, moves)
    return Record(game, start, played, position, result=result)


def add_variation(record: Record, moves: Sequence[Move]) -> Line:
    """Check a line from the start, and keep it unless the record has it already."""
    number = len(record.variations) + 1
    if number > MAX_VARIATIONS:
        raise RecordError(f"it has more than {MAX_VARIATIONS:,} variations")
    if len(moves) + sum(map(len, record.variations)) > _MAX_MOVES_IN_VARIATIONS:
        raise RecordError(f"its variations have more than {_MAX_MOVES_IN_VARIATIONS:,} moves")
    try:
        line = tuple(replay(record.start, moves)[0])
    except InputError as error:
        raise RecordError(f"variation {number}, {error}") from None
    if record.branch_point(line) < len(line) and line not in record.variations:
        record.variations.append(line)
    return line


def check_comments(record: Record, plies: Iterable[int]) -> None:
    """Refuse further comments, after so many moves each, if they would take too much memory."""
    if sum(plies) + sum(map(len, record.comments)) > _MAX_MOVES_TO_COMMENTS:
        raise RecordError("it has too many comments for a game of its length")


class Vocabulary(NamedTuple):
    """The moves of a game in which a name means the same action in every position."""

    names: Mapping[int, Move]
    actions: Mapping[Move, int]
    passing: int  # the action that a list may leave out

    @classmethod
    def of(cls, state: State, actions: Iterable[int], passing: int = _NO_PASS) -> Self:
        """For these actions, in small letters and in capitals."""
        names = {action: action_name(state, action) for action in actions}
        capitals: dict[Move, int] = {str(name).upper(): action for action, name in names.items()}
        return cls(names, capitals | {name: action for action, name in names.items()}, passing)


def vocabulary_of(state: State) -> Vocabulary | None:
    """The vocabulary that the game declares, if any."""
    return declaration_of(state).vocabulary(state)


def is_worthwhile(plies: int) -> bool:
    """Whether, with this many more, enough moves have come for compiled code to pay."""
    global _plies_seen
    _plies_seen += plies
    return _plies_seen > _PLAIN_PLIES and compiling_is_on()


def warm_up(start: State) -> None:
    """Compile or load the code now, and use it from here on."""
    if is_worthwhile(_PLAIN_PLIES + 1):
        play_out(start, ())


def play_out(start: State, moves: Sequence[Move]) -> tuple[list[Move], float | None] | None:
    """The moves with every pass, and the result if they end the game.

    None if one is illegal, or is not in the game's vocabulary.
    """
    if (words := vocabulary_of(start)) is None:
        return None
    played, ending, given = _layout(len(moves))
    area = array("q", [0]) * given
    try:
        area.fromlist(list(map(words.actions.__getitem__, moves)))
    except (KeyError, TypeError):
        return None
    if type(start) not in _kernels:
        _kernels[type(start)] = compiled(_play, start, memoryview(area), 0, 0)
    plies = _kernels[type(start)](start, memoryview(area), len(moves), words.passing)
    if plies == _ILLEGAL:
        return None
    names = list(map(words.names.__getitem__, area[played : played + plies]))
    return names, area[ending + 1] if area[ending] else None


def _layout(count: int) -> tuple[int, int, int]:
    """Where the played moves, the ending and the given moves start, after `is_drawn`'s keys."""
    room = 2 * count + 1
    return room, 2 * room, 2 * room + 2


def _play(state: State, area: Words, count: int, passing: int) -> int:
    played, ending, given = _layout(count)
    index = plies = quiet = 0
    is_over = state.terminal()
    if traits(state).repetitions:
        note(state, area, 0, 0)
    while index < count:
        action = area[given + index]
        if is_over and action == passing:
            # Some programs also write the passes that end a game.
            index += 1
            continue
        if is_over:
            return _ILLEGAL
        if _is_legal(state, action):
            index += 1
        elif _is_legal(state, passing):
            action = passing
        else:
            return _ILLEGAL
        area[played + plies] = action
        plies += 1
        quiet = 0 if hooks.resets_clock(state, action) else quiet + 1
        state = hooks.play(state, action)
        is_over = state.terminal() or (
            traits(state).has_history and is_drawn(state, area, 0, quiet)
        )
    area[ending] = int(is_over)
    area[ending + 1] = int(state.utility(0)) if state.terminal() else 0
    return plies


def _is_legal(state: State, action: int) -> bool:
    for each in state.actions():
        if each == action:
            return True
    return False
