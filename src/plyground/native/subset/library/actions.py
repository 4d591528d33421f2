"""Actions that are tuples of varying length, such as paths. The search sees only their codes."""

from typing import Any, Final

from plyground.native.action_codes import code_of as plain_code_of
from plyground.native.action_codes import pack, salt_of
from plyground.native.subset.library.primitives import give_up, view

MAX_MEMBERS: Final = 32
_EMPTY: Final = plain_code_of(())
_SALTS: Final = [salt_of(("tuple", *[None] * count)) for count in range(MAX_MEMBERS + 1)]


def code_of(action: tuple[int, ...]) -> int:
    """`encode`."""
    if not action:
        return _EMPTY
    return pack(view(action), _SALTS[len(action)]) if len(action) <= MAX_MEMBERS else give_up()


def action_with(state: Any, code: int) -> Any:
    """`decode`."""
    found = [action for action in state.actions() if code_of(action) == code]
    return found[0] if len(found) == 1 else give_up()
