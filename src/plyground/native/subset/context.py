"""The state of one pass: the code so far, the variables, and the place in the user's text."""

import ast
import contextlib
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Final, NamedTuple, NoReturn, TypeAlias

from plyground.native.errors import HaltedError, NotCompilableError, at_place
from plyground.native.source import Place
from plyground.native.subset.inference import Inference
from plyground.native.subset.llvm import Function, Module
from plyground.native.subset.scopes import Comprehension, Frame
from plyground.native.subset.types import NOTHING, UNKNOWN, Contents, List, Obstacle, Type, Value

_RAISES: Final = "this raises an error"

# A variable: its frame and its name.
Key: TypeAlias = tuple[Frame | None, str]
Variables: TypeAlias = dict[Key, Value]


class Unreachable(Exception):  # noqa: N818 - no error
    """The current block has ended, by a jump or an error, so this path has no more code."""


class Position(NamedTuple):
    """The frame and the node that are being translated."""

    frame: Frame | None = None
    node: ast.AST | None = None
    place: Place | None = None  # the innermost line of the user's


class Context(ABC):
    """The translator's state, and the calls by which its parts reach each other."""

    def __init__(self, inference: Inference) -> None:
        self.inference, self.module, self.code = inference, Module(), Function()
        self.position = Position()
        self.variables: Variables = {}
        self.live_frames: set[Frame | None] = {None}
        self.obstacles: dict[str, Obstacle] = {}
        self.is_repeated = False  # whether the code may run twice in one call from the search
        self.is_out_of_order = False  # whether it is in a loop over a set
        self.allocations, self.serials = 0, itertools.count()
        # The lists that the code so far changes, and the recursive calls that may change any.
        self.changes: list[Contents | Frame] = []
        self.memo: dict[Hashable, Any] = {}

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value:
        """Translate an expression."""

    @abstractmethod
    def comprehension(self, node: Comprehension, *, ignores_order: bool = False) -> Value:
        """Translate a comprehension. One whose order is ignored may go over a set."""

    @abstractmethod
    def execute(self, statements: Sequence[ast.stmt]) -> None:
        """Translate statements."""

    @abstractmethod
    def call(self, function: Value, *arguments: Value, **options: Value) -> Value:
        """Translate a call."""

    @abstractmethod
    def call_library(self, name: str, *arguments: Value, variant: Hashable = None) -> Value:
        """Call a function of `library`. Calls from one node keep their types apart by `variant`."""

    @abstractmethod
    def call_ours(self, function: Callable[..., Any], arguments: Sequence[Value]) -> Value:
        """Call one of Plyground's functions, which Numba compiles."""

    @property
    def frame(self) -> Frame:
        """The frame that is being translated."""
        assert self.position.frame is not None
        return self.position.frame

    @property
    def site(self) -> Hashable:
        """A name for the current node, as it is inlined here, that is the same in every pass."""
        return self.position[:2]

    def at(
        self, node: ast.AST, frame: Frame | None = None
    ) -> contextlib.AbstractContextManager[None]:
        """Go to a node for a while."""
        frame = frame or self.frame
        is_shown = frame.is_users and hasattr(node, "lineno")
        place = frame.place_of(node) if is_shown else self.position.place
        return self.back_at(Position(frame, node, place))

    @contextlib.contextmanager
    def back_at(self, position: Position) -> Iterator[None]:
        """Go to an earlier position for a while."""
        before, self.position = self.position, position
        try:
            yield
        except Obstacle as obstacle:
            obstacle.place = obstacle.place or position.place
            raise
        finally:
            self.position = before

    @contextlib.contextmanager
    def repeating(self) -> Iterator[None]:
        """Write code that may run many times."""
        before, self.is_repeated = self.is_repeated, True
        try:
            yield
        finally:
            self.is_repeated = before

    @contextlib.contextmanager
    def out_of_order(self) -> Iterator[None]:
        """Write code that may run in another order than Python's, and leaves errors to Python."""
        before, self.is_out_of_order = self.is_out_of_order, True
        try:
            yield
        finally:
            self.is_out_of_order = before

    def attempt(self, translate: Callable[[], Value | None]) -> Value:
        """The value, or an unknown one if there is an obstacle in a user's code."""
        try:
            return translate() or NOTHING
        except Obstacle as obstacle:
            if self.position.frame and not self.position.frame.is_users:
                raise
            self.report(obstacle)
            return Value(UNKNOWN)

    def report(self, obstacle: Obstacle) -> None:
        """Note an obstacle, and go on to find the next."""
        obstacle.place = obstacle.place or self.position.place
        self.obstacles.setdefault(at_place(obstacle.place, str(obstacle)), obstacle)

    def may_have_changed(self, kinds: Sequence[Type], *, since: int) -> bool:
        """Whether a list of one of these types may change, after so many of `changes`."""
        lists = {kind.contents.root for kind in kinds if isinstance(kind, List)}
        return any(
            change.root in lists if isinstance(change, Contents) else change in self.live_frames
            for change in self.changes[since:]
        )

    def raise_if(self, flag: str, kind: type[BaseException], *arguments: object) -> None:
        """Raise the error that Python would, if the flag is set."""
        self.code.leave_if(flag, self._error(kind, arguments))

    def raise_(self, kind: type[BaseException], *arguments: object) -> NoReturn:
        """Raise the error that Python would."""
        self.code.leave(self._error(kind, arguments))
        raise Unreachable

    def _error(self, kind: type[BaseException], arguments: tuple[object, ...]) -> str:
        # In another order, Python might meet another error first, or none.
        if self.is_out_of_order and kind not in (NotCompilableError, HaltedError):
            kind, arguments = NotCompilableError, (_RAISES,)
        return self.module.error(kind, arguments, self.position.place)

    def give_up_if(self, flag: str, reason: str = _RAISES) -> None:
        """Leave the work to Python, if the flag is set."""
        self.raise_if(flag, NotCompilableError, reason)

    def give_up(self, reason: str = _RAISES) -> NoReturn:
        """Leave the work to Python."""
        self.raise_(NotCompilableError, reason)

    def pass_on(self, error: str) -> None:
        """Return the error that a call has returned, if any."""
        self.code.leave_if(self.code.emit(f"icmp ne ptr {error}, null"), error)
