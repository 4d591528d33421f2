"""The kinds of board that `diagram` returns, with their pieces and the places that moves touch."""

import functools
import inspect
import itertools
import numbers
import traceback
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Final, NamedTuple, TypedDict, Unpack

from plyground.game.contract import is_game, traits
from plyground.game.diagram import layout as layouts
from plyground.game.diagram.layout import Labels, Layout, Wall
from plyground.game.errors import InputError, InvalidPositionError, RulesError, listed, quoted
from plyground.native.generic import method_of
from plyground.native.source import is_users, place_of_method

COLOURS: Final = ("black", "white", "red", "yellow", "blue", "green")
DIE: Final = "die"
_EXACT_IN_JAVASCRIPT: Final = 2**53

# The properties of a `Diagram` that check an option.
_CHECKED_PARTS: Final = (
    *("pieces", "colours", "scores", "hands", "dice", "lines", "blocks", "claimed", "edges"),
    "declared_symmetries",
)


class DiagramError(RulesError):
    """A diagram that cannot be drawn. The message starts with its line."""

    def __init__(self, rules: type | None, problem: str) -> None:
        place = rules and place_of_method(rules, "diagram")
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem = problem[:1].upper() + problem[1:]

    def __reduce__(self) -> tuple[Any, ...]:
        return RulesError, self.args


class Piece(NamedTuple):
    """What stands on a place: a side's piece, one of some kind, or a count of seeds or pips."""

    side: int | None = None
    kind: str = ""
    count: int | None = None  # type: ignore[assignment]


class MovePath(NamedTuple):
    """The places that a person picks to enter a move, in order, and the role of each."""

    path: tuple[str, ...] = ()
    source: str | None = None
    target: str | None = None
    victim: str | None = None


class Options(TypedDict, total=False):
    """What every kind of board takes. docs/boards.md describes each."""

    pieces: Iterable[Any] | Mapping[Any, Any] | Callable[..., Any]
    legend: Mapping[Any, Any]
    touches: Callable[[Any], Any]
    style: str
    colours: Sequence[str]
    labels: tuple[Iterable[object], Iterable[object]]
    walls: Iterable[tuple[Any, Any]] | Mapping[tuple[Any, Any], int | None]
    scores: Sequence[float]
    hands: Sequence[int]
    dice: Sequence[int]
    lines: Iterable[Iterable[Any]]
    symmetries: Iterable[str | Iterable[Any]]
    setup: Callable[..., Any]


class GridOptions(Options, total=False):
    """What a grid takes as well."""

    upward: bool
    diagonals: bool
    without: Iterable[tuple[int, int]]
    names: Iterable[object]
    blocks: int
    claimed: Sequence[int | None]
    edges: tuple[int, int]


_ABSENT: Final = object()  # for a place that a mapping of `pieces` leaves out
# The legend of a diagram that has none.
_PLAIN_LEGEND: Final[dict[Any, Piece | None]] = {None: None, 0: Piece(0), 1: Piece(1)}


class Diagram:
    """One position's board. All but its layout is worked out when it is first asked for."""

    STYLES: ClassVar[tuple[str, ...]] = ("stones",)  # the first is the default
    rules: type | None = None  # the class that declared it

    def __init__(self, layout: Layout, options: Options, known: type = Options) -> None:
        if unknown := options.keys() - (names := known.__annotations__):
            raise RulesError(
                f"{type(self).__name__} has no option {quoted(min(unknown))}; "
                f"choose {', '.join(names)}"
            )
        # A generator can be read only once.
        self._options: Mapping[str, Any] = {
            name: list(given) if isinstance(given, Iterator) else given
            for name, given in options.items()
        }
        self.layout = layouts.with_walls(layout) if "walls" in options else layout
        self.style = _one_of(self.STYLES, options.get("style", self.STYLES[0]), "style")
        self.can_set_up, self.has_touches = "setup" in options, "touches" in options

    @functools.cached_property
    def pieces(self) -> list[Piece | None]:
        """What stands on each of the layout's places."""
        layout, given = self.layout, self._options.get("pieces", {})
        if isinstance(given, Mapping):
            by_number = {layout.number(place): each for place, each in given.items()}
            given = [by_number.get(number, _ABSENT) for number in range(layout.size)]
        elif callable(given):
            places = layout.cells or [(number,) for number in range(layout.size)]
            wanted = "(row, column)" if layout.cells else "(number)"
            _check_call(given, places[0], f"`pieces` is called with {wanted}")
            given = list(itertools.starmap(given, places))
        given = list(given)
        if given and len(given) < layout.size and all(map(_is_row, given)):
            given = [each for row in given for each in row]
        if len(given) != layout.size:
            raise RulesError(f"`pieces` has {len(given)} entries for {layout.size} places")
        try:
            pieces = list(map(self._legend.__getitem__, given))
        except (KeyError, TypeError):
            pieces = list(map(self._piece_on, given, layout.names))
        pieces += [None] * (len(layout.places) - layout.size)
        walls = self._options.get("walls", {})
        for ends in walls:
            side = walls[ends] if isinstance(walls, Mapping) else None
            pieces[layout.number(Wall(*ends))] = Piece(_side(side, "`walls`"))
        return pieces

    @functools.cached_property
    def _legend(self) -> Mapping[Any, Piece | None]:
        if (given := self._options.get("legend")) is None:
            return _PLAIN_LEGEND
        return {value: _piece(piece, "`legend`") for value, piece in given.items()}

    def _piece_on(self, given: object, name: str) -> Piece | None:
        if given is _ABSENT:
            return None
        if isinstance(given, Piece) or self._legend is _PLAIN_LEGEND:
            return _piece(given, f"`pieces` on {name}")
        if not isinstance(given, Hashable) or given not in self._legend:
            raise RulesError(f"`pieces` on {name} has {quoted(given)}, which `legend` lacks")
        return self._legend[given]

    def check_pieces(self, pieces: Sequence[Piece | None]) -> None:
        """Refuse what no position of this game can hold. A place with a count always has one."""
        known = {None, *self.brushes, *self._legend.values()}
        sorts = {piece[:2] for piece in self.pieces if piece and piece.count is not None}
        for name, piece, usual in zip(self.layout.names, pieces, self.pieces, strict=True):
            has_count = piece is not None and piece.count is not None
            if usual and usual.count is not None and not has_count:
                raise InvalidPositionError(f"{name} needs a count")
            is_wall = piece == Piece() and self.layout.numbers[name] >= self.layout.size
            if not (piece in known or is_wall) and not (piece and has_count and piece[:2] in sorts):
                raise InvalidPositionError(f"what stands on {name} is no piece of this game")

    def set_up(self, pieces: Sequence[Piece | None], turn: int, hands: Sequence[float]) -> Any:
        """The state that `setup` makes of these pieces, which it gets in the rules' own terms."""
        self.check_pieces(pieces)
        values = {piece: value for value, piece in reversed(list(self._legend.items()))}
        given = tuple(values.get(piece, piece) for piece in pieces)
        try:
            return self._options["setup"](given, turn, *[tuple(hands)] * bool(self.hands))
        except InputError:
            raise
        except ValueError as error:
            raise InvalidPositionError(str(error)) from error

    def path(self, action: Any, name: object = None) -> tuple[int, ...]:
        """The numbers of the places that a move touches. A move with none gets a button."""
        layout = self.layout
        if not self.has_touches:
            keys = (name, action) if isinstance(name, str) else (action,)
            return next(((layout.numbers[key],) for key in keys if key in layout.numbers), ())
        touched = self._options["touches"](action)
        is_one = isinstance(touched, str) or not hasattr(touched, "__iter__")
        if is_one or (layout.cells and _is_cell(touched)):
            touched = () if touched is None else (touched,)
        try:
            return tuple(map(layout.number, touched))
        except RulesError as error:
            problem = f"`touches` fails for the action {quoted(action)}, since {error}"
            raise DiagramError(self.rules, problem) from None

    def step(self, action: Any, name: object, mover: int) -> MovePath:
        """A move's places. A piece on the first one moves, and an enemy on the last is taken."""
        if type(name) is str and not self.has_touches and name in self.layout.numbers:
            return _placing(name)
        numbers = self.path(action, name)
        path = tuple(map(self.layout.names.__getitem__, numbers))
        if len(path) < 2:
            return MovePath(path, None, path[0] if path else None)
        pieces = self.pieces
        first, before, last = pieces[numbers[0]], pieces[numbers[-2]], pieces[numbers[-1]]
        source = path[0] if first else None
        if last and last.side == 1 - mover and not before:
            return MovePath(path, source, path[-2], path[-1])
        return MovePath(path, source, path[-1])

    @property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each place, the numbers of those next to it."""
        return self.layout.neighbours

    @property
    def declared_symmetries(self) -> dict[Any, layouts.Permutation]:
        """Where each place goes, for each symmetry as it was written."""
        given = self._options.get("symmetries", ())
        written = [given] if isinstance(given, str) else given
        keys = (each if isinstance(each, str) else tuple(each) for each in written)
        return {key: layouts.permutation(self.layout, key) for key in keys}

    @property
    def symmetries(self) -> list[layouts.Permutation]:
        """Every symmetry that follows from the declared ones, from the identity on."""
        return layouts.symmetry_group(
            len(self.layout.places), list(self.declared_symmetries.values())
        )

    @property
    def colours(self) -> list[str] | None:
        """Each side's colour, if they are declared."""
        given = self._options.get("colours")
        if given is not None and (isinstance(given, str) or len(set(given)) != 2):
            raise RulesError(f"`colours` needs one for each side, not {quoted(given)}")
        return [_one_of(COLOURS, each, "colour") for each in given] if given else None

    @property
    def brushes(self) -> list[Piece]:
        """The pieces that set-up offers: those of the legend, and those on this board."""
        found = dict.fromkeys([*self._legend.values(), *self.pieces])
        plain = [piece for piece in found if piece and piece.count is None]
        return sorted(plain, key=lambda piece: (piece.side is None, piece.kind, piece.side))

    @property
    def scores(self) -> list[float] | None:
        """Each side's points so far, where the game counts any."""
        return self._by_side("scores")

    @property
    def hands(self) -> list[float] | None:
        """The pieces that each side has yet to place, where they are limited."""
        return self._by_side("hands")

    @property
    def dice(self) -> list[float] | None:
        """What each die shows, or 0 before it is thrown."""
        return self._numbers("dice")

    @property
    def lines(self) -> list[list[str]]:
        """Rows of places to point out, such as the one that has won."""
        names, number = self.layout.names, self.layout.number
        return [[names[number(each)] for each in line] for line in self._options.get("lines", ())]

    @property
    def blocks(self) -> int:
        """How many places wide the blocks are that heavier lines mark off, or 0."""
        size, layout = self._options.get("blocks", 0), self.layout
        if type(size) is not int or (size and (layout.width % size or layout.height % size)):
            raise RulesError(f"`blocks` must divide the columns and the rows, not {quoted(size)}")
        return size

    @property
    def claimed(self) -> list[int | None]:
        """The side that has won each block, from the top left."""
        if not (given := [_side(each, "`claimed`") for each in self._options.get("claimed", ())]):
            return []
        if len(given) * self.blocks**2 != self.layout.width * self.layout.height:
            raise RulesError("`claimed` needs `blocks`, and a side or None for each block")
        across = int(self.layout.width) // self.blocks
        rows = [given[start : start + across] for start in range(0, len(given), across)]
        return [side for row in rows[:: -1 if self._options.get("upward") else 1] for side in row]

    @property
    def edges(self) -> list[int | None]:
        """The side that joins the top to the bottom, and the one that joins left to right."""
        given = [_side(each, "`edges`") for each in self._options.get("edges", ())]
        if given and (len(given) != 2 or self.style != "hexagons"):
            raise RulesError("`edges` needs a rhombus of hexagons, and two sides")
        return given

    def _by_side(self, option: str) -> list[float] | None:
        values = self._numbers(option)
        if values is not None and is_game(self.rules) and len(values) != traits(self.rules).players:
            raise RulesError(f"`{option}` needs a number for each side, not {quoted(values)}")
        return values

    def _numbers(self, option: str) -> list[float] | None:
        if (given := self._options.get(option)) is None:
            return None
        values: list[Any] = list(given) if isinstance(given, Iterable) else [None]
        if all(type(each) is int for each in values):
            return values
        if not all(
            isinstance(each, numbers.Real) and abs(float(each)) < _EXACT_IN_JAVASCRIPT
            for each in values
        ):
            raise RulesError(f"`{option}` needs a list of numbers, not {quoted(given)}")
        return [int(each) if each == int(each) else float(each) for each in values]


class _Grid(Diagram):
    """A board of columns and rows."""

    IS_SLANTED = False

    def __init__(self, columns: int, rows: int, **options: Unpack[GridOptions]) -> None:
        if options.get("style") == "rack" and type(columns) is int:
            options.setdefault("labels", (range(1, min(columns, layouts.MAX_PLACES) + 1), ""))
        layout = layouts.grid(
            columns,
            rows,
            slanted=self.IS_SLANTED,
            upward=bool(options.get("upward")),
            diagonals=bool(options.get("diagonals")),
            without=tuple(options.get("without", ())),
            names=tuple(map(str, options.get("names", ()))) or None,
            labels=_labels(options),
        )
        super().__init__(layout, options, GridOptions)


class Squares(_Grid):
    """A grid whose pieces stand in its squares."""

    STYLES = ("discs", "chequered", "marks", "rack", "pits")


class Points(_Grid):
    """A grid whose pieces stand where its lines cross."""

    STYLES = ("stones", "men", "dots")


class Hexagons(_Grid):
    """A rhombus of hexagons, or with one number a hexagon of them that has so many a side."""

    STYLES = ("hexagons",)
    IS_SLANTED = True

    def __init__(self, columns: int, rows: int = 0, **options: Unpack[GridOptions]) -> None:
        if not rows and type(columns) is int and columns**2 <= layouts.MAX_PLACES:
            reach, rows = columns - 1, 2 * columns - 1
            cells = (divmod(number, rows) for number in range(rows * rows))
            corners = [cell for cell in cells if abs(sum(cell) - 2 * reach) > reach]
            columns, options["without"] = rows, [*corners, *options.get("without", ())]
        super().__init__(columns, rows or columns, **options)


class Graph(Diagram):
    """Places by name, each at its (x, y), and the lines that run through them."""

    STYLES = ("men", "pits", "table", "dots")

    def __init__(
        self,
        places: Mapping[Any, Sequence[float]],
        links: Iterable[Iterable[Any]] = (),
        **options: Unpack[Options],
    ) -> None:
        if not isinstance(places, Mapping):
            raise RulesError("a Graph needs a dict that gives each place's name its (x, y)")
        points = tuple((str(name), tuple(point)) for name, point in places.items())
        lines = tuple(tuple(line.split() if isinstance(line, str) else line) for line in links)
        super().__init__(layouts.graph(points, lines, _labels(options)), options)


def diagram_method(state: Any) -> Callable[[Any], Any] | None:
    """The state's method `diagram`, unless that takes arguments and so serves another purpose."""
    method = method_of(type(state), "diagram")
    return method if method and method.__code__.co_argcount == 1 else None


def declared_diagram(state: Any) -> Diagram | None:
    """The state's diagram, if it has one. A user's is checked at once, so an error has its line."""
    if (method := diagram_method(state)) is None:
        return None
    try:
        if not isinstance(found := method(state), Diagram):
            return None
        found.rules = type(state)
        for part in _CHECKED_PARTS if is_users(method.__module__) else ():
            getattr(found, part)
    except DiagramError:
        raise
    except (RulesError, TypeError, ValueError) as error:
        *_, (innermost, _) = traceback.walk_tb(error.__traceback__)
        if is_users(innermost.f_globals.get("__name__")):
            raise
        raise DiagramError(type(state), str(error)) from error
    return found


@functools.lru_cache(maxsize=layouts.MAX_PLACES)
def _placing(name: str) -> MovePath:
    return MovePath((name,), None, name)


def _labels(options: Options) -> Labels | None:
    if "labels" not in options:
        return None
    columns, rows = options["labels"]
    return tuple(map(str, columns)), tuple(map(str, rows))


def _is_cell(touched: Any) -> bool:
    is_pair = isinstance(touched, tuple) and len(touched) == 2
    return is_pair and all(isinstance(each, numbers.Integral) for each in touched)


def _is_row(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, Piece)


def _piece(given: object, where: str) -> Piece | None:
    if not isinstance(given, Piece):
        return _PLAIN_LEGEND[_side(given, where, " or a Piece, or give a `legend`")]
    side, kind, count = given
    if not isinstance(kind, str) or not (count is None or hasattr(count, "__index__")):
        raise RulesError(f"{where} has {quoted(given)}: a kind is text, and a count is whole")
    return Piece(_side(side, where), kind, None if count is None else int(count))


def _side(given: object, where: str, other: str = "") -> int | None:
    if not (isinstance(given, Hashable) and given in _PLAIN_LEGEND):
        raise RulesError(f"{where} has {quoted(given)}: write 0 or 1 for a side, None{other}")
    return None if given is None else int(given == 1)


def _one_of(choices: Sequence[str], given: str, what: str) -> str:
    if given not in choices:
        raise RulesError(f"there is no {what} {quoted(given)} here; choose {listed(choices)}")
    return given


def _check_call(function: Callable[..., Any], arguments: Sequence[int], problem: str) -> None:
    if inspect.isroutine(function) and not inspect.isbuiltin(function):
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            raise RulesError(problem) from None
