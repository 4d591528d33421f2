"""A tree typed as nested lists, such as `[[3,12,8],[2,4,6],[14,5,2]]`, as a game to search."""

import ast
import re
import warnings
from typing import Any, Final, NamedTuple

from plyground.game import Board, InputError, game
from plyground.game.contract import State
from plyground.game.errors import quoted
from plyground.search import textbook
from plyground.search.evaluator import OwnEstimate
from plyground.search.scores import UNIT, estimate_score
from plyground.tree.trace import MAX_DEPTH, MAX_NODES, Trace, trace_both

_LONGEST_TEXT: Final = 20 * MAX_NODES
_LARGEST_LEAF: Final = 10**9
_EXAMPLE: Final = "such as [[3,12,8],[2,4,6],[14,5,2]]"
# As a page or a slide has them. Python would read `((1, 2))` as a level fewer than it shows.
_TYPESET: Final = str.maketrans("\N{MINUS SIGN}\N{EN DASH}(){}", "--[][]", "\ufeff")
_MISSING_COMMA: Final = re.compile(r"(?<=[\d\]])(?: ?(?=\[)| (?=[-+]?\.?\d))")


@game
class _Exercise(NamedTuple):
    below: Any
    turn: int

    def player(self) -> int:
        return self.turn

    def actions(self) -> range:
        return range(1, len(self.below) + 1)

    def result(self, branch: int) -> "_Exercise":
        return _Exercise(self.below[branch - 1], 1 - self.turn)

    def terminal(self) -> bool:
        return not isinstance(self.below, list | tuple)

    def utility(self, player: int) -> Any:
        return -self.below if player else self.below


class _PlainValues(textbook.Tree):
    def leaf_score(self, state: State, ply: int) -> int:
        """On paper, equal leaves are equal at any depth."""
        return estimate_score(state.utility(0))


def is_typed_tree(text: str) -> bool:
    """Whether the text is meant as a tree, and not as the name of a game."""
    return text.translate(_TYPESET).lstrip().startswith("[") and ".py" not in text.lower()


def trace_typed(text: str, *, min_first: bool = False) -> Trace:
    """Search nested lists of numbers both ways. The root is MAX's, unless `min_first`."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"a typed tree has at most {_LONGEST_TEXT:,} characters")
    plain = _MISSING_COMMA.sub(",", " ".join(text.translate(_TYPESET).split()))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.literal_eval(plain)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError) as error:
        cause = f" ({error.msg})" if isinstance(error, SyntaxError) else ""
        raise InputError(
            f"{quoted(text)} is not a tree{cause}; write lists of numbers, {_EXAMPLE}"
        ) from None
    if not isinstance(tree, list | tuple):
        raise InputError(f"a tree is a list, {_EXAMPLE}")
    _check(tree, 0)
    return trace_both(
        _PlainValues, OwnEstimate(), Board(_Exercise(tree, int(min_first))), 0, MAX_DEPTH
    )


def _check(node: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"a typed tree is at most {MAX_DEPTH} levels deep")
    if isinstance(node, list | tuple):
        if not node:
            raise InputError("the tree has an empty list; each node needs a branch or a number")
        for child in node:
            _check(child, depth + 1)
    elif type(node) not in (int, float):
        raise InputError(f"the leaf {quoted(node)} is not a number")
    elif abs(node) > _LARGEST_LEAF or estimate_score(node) / UNIT != node:
        limits = f"up to {_LARGEST_LEAF:,} either way, with at most 6 decimals"
        raise InputError(f"the leaf {quoted(node)} is out of range; leaves go {limits}")
