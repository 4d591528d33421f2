"""Moves and positions as text: the optional text methods, and what rules without them get."""

import collections
import enum
import numbers
import re
from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias, cast

from plyground.game.contract import CHANCE, Action, State, optional_method
from plyground.game.diagram import declared_diagram
from plyground.game.diagram import notation as diagrams
from plyground.game.errors import (
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    listed,
    quoted,
)
from plyground.game.hooks import decode, decoding
from plyground.game.parameters import with_parameters
from plyground.native import defines
from plyground.native.action_codes import encode, members_of, remembered

# A move is its name as text, but for an integer action that the game does not name.
Move: TypeAlias = str | int

_NUMBER: Final = re.compile(r"-?\d+")
_NUMBERS: Final = re.compile(r"\W*\d[\d\W]*")
_REMEMBERED_NAMES: Final = 100_000
# A name nearly always means the same action, and checking that saves naming all the others.
_last_meant: dict[tuple[type, str], Action] = {}
UNHASHABLE: Final = (
    "an action must be hashable; write a tuple for a list, or `@dataclass(frozen=True)`"
)

# By how deep the members are nested: (0, 1) is 0:1, and ((0, 1), (2, 3)) is 0:1/2:3.
_JOINERS: Final = ":/+"
_EMPTY: Final = "-"
# What a default `repr` has that differs between two objects which are alike.
ADDRESS: Final = re.compile(r" at 0x[0-9a-fA-F]+")
_BREAKS: Final = re.compile(r"[\s,]+")
_MEMBER: Final = re.compile(r"[^\s,:/+()\[\]'\"]+")
_ONE_TUPLE: Final = re.compile(r"[-\d,]+|\w*[(\[].*")
_CLASS_AND_FIELDS: Final = re.compile(r"\w+\s*(?=\()|\w+\s*=")

# The last state whose actions were named, with their names by code.
_latest: tuple[object, dict[int, str]] = None, {}


@decoding
@optional_method
def action_name(state: State, action: Action) -> Move:
    """The move as people write it."""
    if _is_named_by_places(state) and (name := diagrams.move_names(state).get(action)):
        return name
    return _plain_name(state, action)


def _is_named_by_places(state: State) -> bool:
    return defines(state, "diagram") and not state.terminal() and state.player() != CHANCE


def _plain_name(state: State, action: Action) -> Move:
    move: Move = action if is_integer(action) else usual_name(state, action)
    return move


def as_move(state: State, code: int) -> Move | Action:
    """What to give `Board.push` for a code. The action is quickest, but text counts as a name."""
    action = decode(state, code)
    return action_name(state, action) if isinstance(action, str) else action


@optional_method
def position_text(state: State) -> str:
    """The position on one line, as `from_text` reads it."""
    return (not hasattr(state, "from_text") and diagrams.position_of(state)) or repr(state)


@optional_method
def player_name(state: State, player: int) -> str:
    """What a side is called."""
    return f"Player {player + 1}"


@optional_method
def forced_pass(state: State) -> Action | None:
    """The action that passes, if the side to move must. A move list may leave it out."""
    return None


@optional_method
def split_moves(state: State, text: str) -> list[str]:
    """The moves of a move list, one by one."""
    if not defines(state, "action_name") and _may_hold_tuples(state, text):
        return split_tuples(text)
    return text.replace(",", " ").split()


def _may_hold_tuples(state: State, text: str) -> bool:
    if "," not in text or state.terminal():
        return False
    are_tuples = [isinstance(action, tuple) and len(action) > 1 for action in state.actions()]
    return (any(are_tuples) or state.player() == CHANCE) if "(" in text else all(are_tuples)


@optional_method
def normal_move(state: State, text: str) -> str:
    """The usual spelling of a move. Raises `InvalidMoveError` if it is no move of this game."""
    return text


def read_position(start: State, text: str) -> State:
    """The state that the text describes, in the game that has this first state."""
    rules = type(start)
    if not hasattr(start, "from_text"):
        if (diagram := declared_diagram(start)) and diagram.can_set_up:
            return cast(State, diagrams.read_position(diagram, text))
        raise InvalidPositionError(
            f"{rules.__name__} cannot read a position: give it the class method `from_text(text)`"
        )
    try:
        state = with_parameters(start.from_text(text), start)
    except InvalidPositionError:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise InvalidPositionError(f"{quoted(text)} is not a position: {error}") from error
    return state


def read_move(state: State, actions: Sequence[Action], move: object) -> Action:
    """The one of `actions` that the move means, given as a name or as the action itself."""
    if type(move) is str:
        known = _last_meant.get((type(state), move))
        is_known = known is not None and known in actions
        if is_known and action_name(state, action := actions[actions.index(known)]) == move:
            return action
    elif found := _same_actions(state, actions, move):
        return found[0]
    by_name = {str(action_name(state, action)): action for action in actions}
    choices = f"the legal moves are {listed(by_name)}" if by_name else "the game is over"
    if not isinstance(move, str):
        if _is_number(move) or isinstance(move, tuple) or type(move) in map(type, actions):
            raise IllegalMoveError(f"{quoted(move)} is not legal here; {choices}")
        raise InvalidMoveError(f"{quoted(move)} is not a move; {choices}")
    try:
        text = normal_move(state, move.strip())
    except InvalidMoveError as error:
        raise InvalidMoveError(f"{error}; {choices}") from None
    if text in by_name:
        if len(_last_meant) < _REMEMBERED_NAMES:
            _last_meant[type(state), text] = by_name[text]
        return by_name[text]
    alike = (
        [action for action in actions if isinstance(action, str) and action == move]
        or [action for name, action in by_name.items() if name.casefold() == text.casefold()]
        or ([] if defines(state, "action_name") else _spelled_out(state, text, actions))
    )
    if len(alike) == 1:
        return alike[0]
    if not (text and _may_be_a_name(state, actions, text)):
        raise InvalidMoveError(f"{quoted(move)} is not a move; {choices}")
    raise IllegalMoveError(f"{quoted(text)} is not legal here; {choices}")


def _spelled_out(state: State, text: str, actions: Sequence[Action]) -> list[Action]:
    """The actions that the text means without the names of places, as before a diagram."""
    plain = [action for action in actions if str(_plain_name(state, action)) == text]
    return plain or written_out(text, actions)


def _is_number(move: object) -> bool:
    return isinstance(move, numbers.Integral) and not isinstance(move, bool)


def _same_actions(state: State, actions: Sequence[Action], move: object) -> list[Action]:
    """The actions that are this value, from the most alike down."""
    move = tuple(move) if isinstance(move, list) else move
    if not is_hashable(move):
        return []
    equal = [action for action in actions if action == move]
    if alike := [action for action in equal if type(action) is type(move)]:
        return alike
    # A plain tuple stands for an equal NamedTuple, but one NamedTuple does not for another.
    if _is_number(move) or type(move) is tuple:
        return equal if len(equal) == 1 else []
    if isinstance(move, tuple) and (plain := [each for each in equal if type(each) is tuple]):
        return plain
    # Objects that are compared by their identity differ from one call of `actions` to the next.
    others = [action for action in actions if type(action) is type(move)]
    code = encode(state, move) if others else None
    return [action for action in others if encode(state, action) == code]


def _may_be_a_name(state: State, actions: Sequence[Action], text: str) -> bool:
    if defines(state, "action_name") or _NUMBER.fullmatch(text):
        return True
    diagram = declared_diagram(state)
    if diagram and set(text.lower().split("-")) <= set(map(str.lower, diagram.layout.names)):
        return True
    if all(map(is_integer, actions)):
        return not actions and bool(_NUMBERS.fullmatch(text))
    is_numbers = all(_NUMBERS.fullmatch(str(action_name(state, action))) for action in actions)
    return not is_numbers or bool(_NUMBERS.fullmatch(text))


def is_hashable(action: object) -> bool:
    """Whether the value can be an action."""
    try:
        hash(action)
    except TypeError:
        return False
    return True


def is_integer(action: Action) -> bool:
    """Whether the action is named by its number."""
    return hasattr(action, "__index__")


def usual_name(state: State, action: Action) -> str:
    """One word for an action that is no integer, which no other action of the state has."""
    global _latest
    if (latest := _latest)[0] is not state:
        latest = _latest = state, _names_by_code(state)
    return latest[1].get(encode(state, action)) or _spelled(action)


def written_out(text: str, actions: Iterable[Action]) -> list[Action]:
    """The tuples whose members the text lists, as `(0, 1)`, `0,1` and `Move(row=0, col=1)` do."""
    members = _MEMBER.findall(_CLASS_AND_FIELDS.sub("", text).casefold())
    return [
        action
        for action in actions
        if isinstance(action, tuple) and _MEMBER.findall(_spelled(action).casefold()) == members
    ]


def split_tuples(text: str) -> list[str]:
    """The moves of a list in which a comma may be part of a move, as in `(0, 1)` or `0,1`."""
    words, depth = [""], 0
    for character in text:
        depth = max(0, depth + (character in "([") - (character in ")]"))
        if depth or not character.isspace():
            words[-1] += character
        if not depth and (character.isspace() or character in ")]"):
            words.append("")
    moves: list[str] = []
    for word in (each.strip(",") for each in words):
        moves += [word] if _ONE_TUPLE.fullmatch(word) else word.split(",")
    return [move for move in moves if move]


def _names_by_code(state: State) -> dict[int, str]:
    """Each action's name by its code. A clash gets the class's name, or else a number."""
    actions = {encode(state, action): action for action in state.actions()}
    names = {
        code: str(each) if is_integer(each) else _spelled(each) for code, each in actions.items()
    }
    for code in _clashing(names, actions):
        names[code] = f"{type(actions[code]).__name__.lower()}{_JOINERS[0]}{names[code]}"
    for number, code in enumerate(sorted(_clashing(names, actions)), 1):
        names[code] += f"#{number}"
    return names


def _clashing(names: dict[int, str], actions: dict[int, Action]) -> list[int]:
    uses = collections.Counter(names.values())
    return [
        code for code, name in names.items() if uses[name] > 1 and not is_integer(actions[code])
    ]


@remembered
def _spelled(action: object) -> str:
    if isinstance(action, enum.Enum):
        text = str(action.name).lower()
    elif is_integer(action):
        text = str(int(action))  # type: ignore[call-overload]
    elif type(action).__str__ is object.__str__ and (members := members_of(action)) is not None:
        joiner = _JOINERS[min(_height(action), len(_JOINERS)) - 1]
        text = joiner.join(map(_spelled, members))
    else:
        text = ADDRESS.sub("", getattr(action, "__name__", None) or str(action))
    word = _BREAKS.sub("_", text.strip()) or _EMPTY
    return word if word.isprintable() else ascii(word)[1:-1]


def _height(action: object) -> int:
    members = members_of(action)
    return 0 if members is None else 1 + max(map(_height, members), default=0)
