"""How a page shows a game. This one serves any game, and a game's folder may give a finer one."""

import inspect
import re
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from plyground.game.contract import traits
from plyground.game.errors import InputError
from plyground.game.notation import player_name
from plyground.game.parameters import parameters_of, written
from plyground.game.picture import picture_of

EMPTY: Final = "."

_WORD_START: Final = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")


class Layout(NamedTuple):
    """What stays the same throughout a game."""

    style: str  # discs, marks, stones, men, or text for a board that only draws itself
    columns: Sequence[str] = ()
    rows: Sequence[str] = ()  # from the top
    squares: Sequence[tuple[str, int, int]] = ()  # a name, a column and a row
    links: Sequence[tuple[str, str]] = ()
    colours: Sequence[str] = ("black", "white")


class Step(NamedTuple):
    """The squares that enter a move, in the order in which they are chosen."""

    source: str | None = None
    target: str | None = None
    victim: str | None = None


class Look:
    """A grid if the rules have a `picture` whose squares all differ in name, and else text."""

    page = "board"
    style = "stones"
    can_set_up = False
    sizes: tuple[str, int] | None = None  # how a name for any size starts, and the largest size

    def __init__(self, start: Any) -> None:
        self.start = start
        self._parameters = written(parameters_of(start))
        self.layout = self._lay_out()
        self._names = {name for name, _, _ in self.layout.squares}

    @property
    def title(self) -> str:
        """The game's name for people."""
        name = _WORD_START.sub(" ", type(self.start).__name__)
        return f"{name} ({self._parameters})" if self._parameters else name

    @property
    def sides(self) -> list[str]:
        """What the page calls each side."""
        return [player_name(self.start, side) for side in range(traits(self.start).players)]

    @property
    def rules(self) -> str:
        """How to play, in a paragraph."""
        text = inspect.cleandoc(type(self.start).__doc__ or "")
        # A NamedTuple that has no docstring is given its signature.
        is_signature = text.startswith(f"{type(self.start).__name__}(")
        return "" if is_signature else " ".join(text.split())

    def _lay_out(self) -> Layout:
        if not hasattr(self.start, "picture"):
            return Layout("text")
        picture = picture_of(self.start)
        squares = [
            (square.name, x, y)
            for y, row in enumerate(picture.rows)
            for x, square in enumerate(row)
        ]
        if len({name for name, _, _ in squares}) < len(squares):
            return Layout("text")
        return Layout(self.style, picture.column_labels, picture.row_labels, squares)

    def owners(self, state: Any) -> str:
        """0, 1 or a dot for each square of the layout."""
        rows = state.picture().rows if self._names else ()
        return "".join(EMPTY if owner is None else "01"[owner] for row in rows for _, owner in row)

    def score(self, state: Any) -> Sequence[int] | None:
        """Each side's points so far, where the game counts any."""
        return state.picture().points if hasattr(state, "picture") else None

    def hands(self, state: Any) -> Sequence[int] | None:
        """The pieces that each side has yet to place, where they are limited."""
        return None

    def step(self, move: str) -> Step:
        """The squares of a move. One that has none gets a button."""
        return Step(target=move) if move in self._names else Step()

    def lines(self, state: Any, last: Step) -> list[list[str]]:
        """Rows of squares to point out, such as the one that has won."""
        return []

    def position(self, owners: str, turn: int, hands: Sequence[int]) -> str:
        """The text of a position that was set up by hand, not yet checked against the rules."""
        raise InputError(f"a position of {self.title} cannot be set up by hand")
