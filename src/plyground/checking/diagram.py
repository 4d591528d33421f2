"""Compares a game's diagram with its rules, along the random games that `check` plays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Final

from plyground.game import CHANCE, Action, Board, InvalidPositionError
from plyground.game.diagram import Diagram, declared_diagram
from plyground.game.diagram.boards import DiagramError, diagram_method
from plyground.game.errors import quoted
from plyground.game.notation import action_name
from plyground.search.promises import NO_ACTION, Fault, Step

# After these, a diagram is only drawn. Its symmetries would take most of the time for checking.
_MOST_STATES: Final = 2_000
_TELLING_MOVES: Final = 20


class DiagramChecker:
    """Checks the diagram at each step of a game, and plays the game's mirror images alongside."""

    def __init__(self, board: Board) -> None:
        self._start = board.state
        self._has_moves = bool(board.actions)
        self._states = 0
        self._images: dict[Any, Any] = {}  # for each symmetry, the state in the mirrored game
        self._moves = Counter[bool]()  # those that change the board, by whether where they touch
        self._mismatch = ""

    def examine(self, step: Step, ply: int) -> list[Fault]:
        """What is wrong in a state after so many plies. It may raise a `DiagramError`."""
        method = diagram_method(step.state)
        self._states += 1
        if method is None:
            return []
        if diagram := declared_diagram(step.state):
            paths = _paths(step.state, diagram)
            is_examined = self._states <= _MOST_STATES
            return list(self._faults(step, diagram, paths, ply)) if is_examined else []
        problem = "`diagram` must return a board, such as `Squares(8, 8, pieces=self.cells)`"
        return [] if method(step.state) is not None else [_fault(problem)]

    def last_faults(self) -> list[Fault]:
        """The faults that show only in the statistics of many moves."""
        if self._moves.total() < _TELLING_MOVES or self._moves[True] >= self._moves[False]:
            return []
        problem = (
            "most moves change the board elsewhere than at the places that they touch; "
            "see that `touches` and `pieces` count the places alike"
        )
        return [_fault(problem, self._mismatch)]

    def _faults(
        self, step: Step, diagram: Diagram, paths: dict[Action, tuple[int, ...]], ply: int
    ) -> Iterator[Fault]:
        state, first = step.state, _diagram(self._start)
        if (diagram.layout.places, diagram.style) != (first.layout.places, first.style):
            yield _fault("the board's places and style must stay the same throughout a game")
            return
        if ply == 0:
            yield from self._mirror_the_start(diagram)
        if diagram.can_set_up and state.player() != CHANCE:
            yield from _faults_of_set_up(state, diagram)
        after = None if step.action is NO_ACTION else _diagram(state.result(step.action))
        if after and after.layout.places != first.layout.places:
            self._images = {}
            return
        if after and (path := paths[step.action]):
            self._count_touch(step, path, diagram, after)
        for symmetry, image in list(self._images.items()):
            if difference := self._follow(symmetry, image, step, paths, after):
                del self._images[symmetry]
                yield _asymmetry(symmetry, difference)

    def _mirror_the_start(self, diagram: Diagram) -> Iterator[Fault]:
        self._images = {}
        for symmetry, images in ({} if self._has_moves else diagram.declared_symmetries).items():
            if _moved(diagram.pieces, images) == diagram.pieces:
                self._images[symmetry] = self._start
            elif _is_the_usual_start(self._start):
                yield _asymmetry(symmetry, "It changes the start")

    def _follow(
        self,
        symmetry: Any,
        image: Any,
        step: Step,
        paths: dict[Action, tuple[int, ...]],
        after: Diagram | None,
    ) -> str | None:
        """Make the step's mirror image in the mirrored game, or say how the two games differ."""
        state, images = step.state, _diagram(self._start).declared_symmetries[symmetry]
        if bool(state.terminal()) != bool(image.terminal()):
            return "Only one of this game and its image is over"
        if after is None:
            return "The image has another result" if state.utility(0) != image.utility(0) else None
        theirs = _paths(image, _diagram(image))
        ours = {action: tuple(images[at] for at in path) for action, path in paths.items()}
        if state.player() != image.player() or Counter(ours.values()) != Counter(theirs.values()):
            return "The image has other moves"
        alike = [action for action, path in theirs.items() if path == ours[step.action]]
        for action in sorted(alike, key=lambda action: action != step.action):
            if _diagram(child := image.result(action)).pieces == _moved(after.pieces, images):
                self._images[symmetry] = child
                return None
        return f"The image of {action_name(state, step.action)} has another effect"

    def _count_touch(
        self, step: Step, path: Sequence[int], before: Diagram, after: Diagram
    ) -> None:
        pairs = enumerate(zip(before.pieces, after.pieces, strict=True))
        if changed := [place for place, (old, new) in pairs if old != new]:
            is_touched = not set(path).isdisjoint(changed)
            self._moves[is_touched] += 1
            if not (is_touched or self._mismatch):
                names = before.layout.names
                self._mismatch = (
                    f"The action {quoted(step.action)} touches {names[path[0]]}, "
                    f"and changes {names[changed[0]]}"
                )


def _faults_of_set_up(state: Any, diagram: Diagram) -> Iterator[Fault]:
    try:
        made = diagram.set_up(diagram.pieces, state.player(), diagram.hands or ())
    except InvalidPositionError:
        return
    if type(made) is not type(state):
        yield _fault(f"`setup` must return a {type(state).__name__}", f"It gave {quoted(made)}")
    elif _diagram(made).pieces != diagram.pieces:
        problem = "`setup` makes a state with other pieces than it is given"
        yield _fault(problem, f"It gave {quoted(made)}")


def _diagram(state: Any) -> Diagram:
    if (diagram := declared_diagram(state)) is None:
        raise DiagramError(type(state), f"It returns no board in {quoted(state)}")
    return diagram


def _paths(state: Any, diagram: Diagram) -> dict[Action, tuple[int, ...]]:
    if state.terminal() or state.player() == CHANCE:
        return dict.fromkeys(() if state.terminal() else state.actions(), ())
    return {action: diagram.path(action, action_name(state, action)) for action in state.actions()}


def _moved(pieces: Sequence[Any], images: Sequence[int]) -> list[Any]:
    return [piece for _, piece in sorted(zip(images, pieces, strict=True))]


def _is_the_usual_start(state: Any) -> bool:
    try:
        return bool(state == type(state)())
    except TypeError:  # a field has no default
        return False


def _asymmetry(symmetry: object, detail: str) -> Fault:
    return _fault(f"{quoted(symmetry)} is no symmetry of these rules; leave it out", detail)


def _fault(problem: str, detail: str = "") -> Fault:
    return Fault("diagram", problem, detail, is_fatal=False)
