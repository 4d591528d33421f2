"""Actions that are not integers: the names that they get by default, and how people write them."""

import collections
import enum
import re
from collections.abc import Iterable
from typing import Final

from plyground.game.contract import Action, State
from plyground.native.action_codes import encode, members_of, remembered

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

_latest: tuple[object, dict[int, str]] = None, {}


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
    """A move list in which a comma may also be part of a move, as in `(0, 1)` or `0,1`."""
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
    """Actions that would share a name get their class's before it, and failing that a number."""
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
