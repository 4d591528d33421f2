"""Traces the textbook's `minimax` and `alphabeta`, by intercepting their recursive calls."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FrameType, FunctionType
from typing import Any, Final, NamedTuple

from plyground.game import CHANCE, Board, InputError, RulesError, hooks
from plyground.game.contract import State
from plyground.game.notation import action_name
from plyground.search import textbook
from plyground.search.evaluator import Evaluator, Heuristic, private_copy, reset, textbook_evaluator
from plyground.search.scores import INFINITY, is_decided, plies_to_end, value_of
from plyground.search.worker import halted
from plyground.tree.drawing import as_svg
from plyground.validation import whole

DEFAULT_DEPTH: Final = 2
MAX_DEPTH: Final = 50
MAX_NODES: Final = 5000
_LEAST_DECIMALS: Final = 3
_MOST_DECIMALS: Final = 6  # which tell any two scores apart


class Window(NamedTuple):
    """Alpha and beta, as scores."""

    alpha: int
    beta: int


@dataclass
class Node:
    """A position of the tree, with what each of the two searches made of it."""

    move: str
    kind: str  # MAX, MIN, CHANCE or LEAF
    children: list["Node"] = field(default_factory=list)
    score: int = 0  # from minimax, for MAX
    pruned_score: int | None = None  # from alpha-beta, unless it never came here
    # Alpha-beta's window as it enters, and then after each child that it searched.
    windows: list[Window] = field(default_factory=list)
    decimals: int = _LEAST_DECIMALS  # the same throughout a tree

    def write(self, score: int) -> str:
        """A score as this tree shows it."""
        return written(score, self.decimals)

    def write_window(self, window: Window) -> str:
        """A window as this tree shows it."""
        return f"α={self.write(window.alpha)} β={self.write(window.beta)}"  # noqa: RUF001

    def compared_scores(self) -> set[int]:
        """The scores that either search compares with each other here."""
        below = (score for child in self.children for score in (child.score, child.pruned_score))
        bounds = (bound for window in self.windows for bound in window)
        return {score for score in (*below, *bounds) if score is not None}

    @property
    def is_cut(self) -> bool:
        """Whether alpha-beta never came here."""
        return self.pruned_score is None

    @property
    def label(self) -> str:
        """What alpha-beta learned, which after a cut may be only a bound. Else minimax's value."""
        if self.pruned_score is None or not any(node.is_cut for node in self.walk()):
            return self.write(self.score)
        alpha, beta = self.windows[0]
        bound = "≤" if self.pruned_score <= alpha else "≥" if self.pruned_score >= beta else ""
        return bound + self.write(self.pruned_score)

    def to_json(self) -> dict[str, Any]:
        """This node and all below it. Only `value` is not rounded."""
        return {
            "move": self.move,
            "kind": self.kind,
            "value": value_of(self.score),
            "score": self.write(self.score),
            "label": self.label,
            "cut": self.is_cut,
            "windows": [list(map(self.write, window)) for window in self.windows],
            "children": [child.to_json() for child in self.children],
        }

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the search."""
        yield self
        for child in self.children:
            yield from child.walk()


class Count(NamedTuple):
    """The work of one search."""

    nodes: int
    leaves: int


class Trace(NamedTuple):
    """Both searches of one tree."""

    root: Node

    def _repr_svg_(self) -> str:
        return as_svg(self)

    @property
    def best(self) -> str | None:
        """The first move that has the root's value, unless chance moves there."""
        moves = (child.move for child in self.root.children if child.score == self.root.score)
        return None if self.root.kind == "CHANCE" else next(moves)

    @property
    def minimax(self) -> Count:
        """Every node."""
        return _count(list(self.root.walk()))

    @property
    def alphabeta(self) -> Count:
        """The nodes that were not cut."""
        return _count([node for node in self.root.walk() if not node.is_cut])

    @property
    def summary(self) -> str:
        """The value, the best move, and how to read a finished game if the tree has one."""
        text = f"Value {self.root.write(self.root.score)}"
        text += "." if self.best is None else f", by the move {self.best}."
        if any(is_decided(node.score) for node in self.root.walk()):
            text += " 1@3 is a win by 1 at ply 3. A sooner win is better."
        return text

    def to_json(self) -> dict[str, Any]:
        """The result, both counts and every node."""
        return {
            "value": value_of(self.root.score),
            "best": self.best,
            "summary": self.summary,
            "minimax": self.minimax._asdict(),
            "alphabeta": self.alphabeta._asdict(),
            "root": self.root.to_json(),
        }


def written(score: int, decimals: int = _LEAST_DECIMALS) -> str:
    """A score, briefly."""
    if abs(score) == INFINITY:
        return "+∞" if score > 0 else "-∞"
    value = round(value_of(score), decimals)
    return f"{value}@{plies_to_end(score)}" if is_decided(score) else str(value)


def trace_search(
    board: Board, depth: int | None = None, evaluate: Callable[[Any, int], float] | None = None
) -> Trace:
    """Search the position both ways. MAX is the side to move, or player 0 if chance is.

    Unless it is given, the depth is 2, or 1 where that would be too many nodes.
    """
    if not board.legal_actions:
        raise InputError("the game is over, so there is no search to draw")
    evaluator = Heuristic(evaluate) if evaluate else textbook_evaluator(board.state)
    maximiser = 0 if board.turn == CHANCE else board.turn
    depth = _usual_depth(board) if depth is None else whole("depth", depth, 1, MAX_DEPTH)
    return trace_both(textbook.Tree, evaluator, board, maximiser, depth)


def _usual_depth(board: Board) -> int:
    nodes = 1
    for child in map(board.state.result, board.legal_actions):
        nodes += 1 if child.terminal() else 1 + hooks.action_count(child)
        if nodes >= MAX_NODES:
            return 1
    return DEFAULT_DEPTH


def trace_both(
    kind: type[textbook.Tree], evaluator: Evaluator, board: Board, maximiser: int, depth: int
) -> Trace:
    """Run the two searches as plain Python, and note each call and each return."""
    evaluator, state = private_copy(evaluator), board.state
    root = Node("", "")
    for search, window in ((textbook.minimax, ()), (textbook.alphabeta, (-INFINITY, INFINITY))):
        worker = textbook.inline_worker(board, maximiser, depth, MAX_NODES)
        reset(evaluator, state)
        _Tracer(search, root, maximiser)(kind(worker, evaluator), state, 0, *window)
        if halted(worker):
            raise InputError(
                f"this tree has over {MAX_NODES:,} nodes, too many to draw; go less deep"
            )
        if any(abs(node.score) == INFINITY for node in root.walk()):
            raise RulesError("a state that is not terminal has no actions")
    decimals = _decimals_for(root)
    for node in root.walk():
        node.decimals = decimals
    return Trace(root)


def _decimals_for(root: Node) -> int:
    """The fewest with which no two scores that are compared look equal when they are not."""
    groups = [node.compared_scores() for node in root.walk() if node.children]

    def are_enough(decimals: int) -> bool:
        shown = ({written(score, decimals) for score in scores} for scores in groups)
        return all(len(texts) == len(scores) for texts, scores in zip(shown, groups, strict=True))

    return next(filter(are_enough, range(_LEAST_DECIMALS, _MOST_DECIMALS)), _MOST_DECIMALS)


class _Tracer:
    """Wraps a search function. Minimax's calls build the tree, and alpha-beta's annotate it."""

    def __init__(self, search: Callable[..., int], root: Node, maximiser: int) -> None:
        # The function's own code runs, and finds the tracer where it looks itself up.
        self._search = FunctionType(search.__code__, search.__globals__ | {search.__name__: self})
        self._root, self._maximiser = root, maximiser
        self._path: list[Node] = []
        self._frames: list[FrameType] = []  # by ply: the latest call that has searched a child

    def __call__(self, tree: textbook.Tree, state: State, ply: int, *window: int) -> int:
        if ply:
            self._frames[ply - 1 :] = [sys._getframe(1)]
        node = self._revisit(Window(*window)) if window else self._discover()
        self._path.append(node)
        # Minimax has scored every leaf, and an estimate in plain Python is most of the work.
        is_known = window and not node.children
        score: int = node.score if is_known else self._search(tree, state, ply, *window)
        self._path.pop()
        if window:
            node.pruned_score = score
            node.windows += [_window(self._frames[ply])] if node.children else []
        else:
            node.score, node.kind = score, self._kind(node, state)
        return score

    def _discover(self) -> Node:
        if not self._path:
            return self._root
        variables = self._frames[-1].f_locals
        move = action_name(variables["state"], variables["action"])
        self._path[-1].children.append(child := Node(_printable(str(move)), ""))
        return child

    def _revisit(self, window: Window) -> Node:
        node = self._root
        if self._path:
            parent = self._path[-1]
            if not parent.children[0].is_cut:
                parent.windows.append(_window(self._frames[-1]))
            node = parent.children[len(parent.windows) - 1]
        node.windows.append(window)
        return node

    def _kind(self, node: Node, state: State) -> str:
        if not node.children:
            return "LEAF"
        return {self._maximiser: "MAX", CHANCE: "CHANCE"}.get(state.player(), "MIN")


def _window(frame: FrameType) -> Window:
    return Window(frame.f_locals["alpha"], frame.f_locals["beta"])


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)


def _count(nodes: list[Node]) -> Count:
    return Count(len(nodes), sum(not node.children for node in nodes))
