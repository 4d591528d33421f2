"""Morris as text: points, moves, positions and the board."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from plyground.game.errors import InvalidMoveError, InvalidPositionError, quoted

from .bitboards import BOARD, POINTS, RING, neighbours

WHITE, BLACK = 0, 1
COLOURS: Final = ("White", "Black")
POINT_NAMES: Final = (
    *("d7", "g7", "g4", "g1", "d1", "a1", "a4", "a7"),
    *("d6", "f6", "f4", "f2", "d2", "b2", "b4", "b6"),
    *("d5", "e5", "e4", "e3", "d3", "c3", "c4", "c5"),
)
# As a move's source this is the hand, and as its victim, nobody.
OFF_BOARD: Final = POINTS

_SIDES: Final = {"w": WHITE, "white": WHITE, "b": BLACK, "black": BLACK}
_DASH: Final = r"(?:->|[-\N{EN DASH}\N{EM DASH}])"
_CROSS: Final = r"[x\N{MULTIPLICATION SIGN}]"
_POINT: Final = "([a-wyz][0-9]+)"
_MOVE: Final = re.compile(rf"(?:{_POINT}\s*{_DASH}?\s*)?{_POINT}(?:\s*{_CROSS}\s*{_POINT})?")
_NOT_MOVES: Final = re.compile(r"^\s*(?:position\s+)?(?:startpos\s+)?moves\b|(?<!\w)\d+[.)]")
_JOINT: Final = re.compile(rf"(?<=\d)[\s,;]*({_DASH}|{_CROSS})\s*(?=[a-g]\d)", re.IGNORECASE)
_POSITION_PARTS: Final = 5
_USAGE: Final = (
    "write White's points/Black's points/White's hand/Black's hand/w or b, "
    "as in a1,a7,d1/a4,g1,g4/0/0/w"
)

# Sanmill's FEN lists the rings from the inside out, each in the same order as we do.
_FEN_POINTS: Final = [ring + place for ring in (2 * RING, RING, 0) for place in range(RING)]
_FEN_MEN: Final = "O@"
_FEN: Final = re.compile(
    r'(?:position\s+)?(?:fen\s+|\[FEN\s+")?(?P<rings>[O@*]{8}/[O@*]{8}/[O@*]{8})\s+(?P<side>[wb])'
    r"\s+\w\s+(?P<action>\w)\s+\d+\s+(?P<white>\d{1,2})\s+\d+\s+(?P<black>\d{1,2})"
    r'(?:\s+-?\d+(?!\.)|\s+[a-z]+:[^\s"]*)*(?:"\](?:\s*\[SetUp "1"\])?)?'
)
_REMOVING: Final = "r"
# No removal is due, there is no last mill and no quiet ply, and it is move 1.
_NO_HISTORY: Final = "0 0 0 0 0 0 0 0 1"

_FILES: Final = "abcdefg"
_CELL_WIDTH, _CELL_HEIGHT = 5, 2
_MEN: Final = ("(W)", "[B]")
_EMPTY: Final = "·"


class Step(NamedTuple):
    """The three points of a move."""

    source: int
    target: int
    victim: int


class Setup(NamedTuple):
    """A position by colour, White first."""

    men: Sequence[int]
    hands: Sequence[int]
    turn: int


def names_of(points: int) -> list[str]:
    """The points of a bitboard, in alphabetical order."""
    return sorted(name for point, name in enumerate(POINT_NAMES) if points >> point & 1)


def write_move(step: Step) -> str:
    """`d2`, `d2-d3` or `d2-d3xa1`."""
    source = "" if step.source == OFF_BOARD else f"{POINT_NAMES[step.source]}-"
    victim = "" if step.victim == OFF_BOARD else f"x{POINT_NAMES[step.victim]}"
    return f"{source}{POINT_NAMES[step.target]}{victim}"


def read_move(text: str) -> Step:
    """A move in either case, with or without its dash."""
    found = _MOVE.fullmatch(text.lower())
    if not found:
        raise InvalidMoveError(f"{quoted(text)} is not a move such as d2, d2-d3 or d2-d3xa1")
    for name in filter(None, found.groups()):
        if name not in POINT_NAMES:
            raise InvalidMoveError(f"{quoted(name)} is not a point of the board")
    return Step(*(POINT_NAMES.index(name) if name else OFF_BOARD for name in found.groups()))


def split_moves(text: str) -> list[str]:
    """The moves of a list, numbered or not. A removal that stands apart joins the move before."""
    return re.findall(r"[^\s,;]+", _JOINT.sub(r"\1", _NOT_MOVES.sub(" ", text)))


def write_position(setup: Setup) -> str:
    """The position as `read_position` takes it."""
    men = (",".join(names_of(points)) for points in setup.men)
    return "/".join([*men, *map(str, setup.hands), "wb"[setup.turn]])


def read_position(text: str) -> Setup:
    """A position, not yet checked against the rules. What follows a semicolon is a comment."""
    line = text.partition(";")[0].strip().strip('",')
    if fen := _FEN.fullmatch(line):
        return _read_fen(fen)
    fields = [field.strip() for field in line.lower().split("/")]
    if len(fields) != _POSITION_PARTS:
        raise InvalidPositionError(f"{quoted(text)} does not have five parts; {_USAGE}")
    white, black, *hands, side = fields
    men = _read_points(white), _read_points(black)
    if shared := names_of(men[WHITE] & men[BLACK]):
        raise InvalidPositionError(f"both sides have a man on {shared[0]}")
    for colour, hand in zip(COLOURS, hands, strict=True):
        if not re.fullmatch("[0-9]{1,3}", hand):
            raise InvalidPositionError(f"{colour}'s hand is {quoted(hand)}, not a number of men")
    if side not in _SIDES:
        raise InvalidPositionError(f"the side to move is {quoted(side)}, not w or b")
    return Setup(men, [int(hand) for hand in hands], _SIDES[side])


def _read_fen(fen: re.Match[str]) -> Setup:
    if fen["action"] == _REMOVING:
        raise InvalidPositionError(f"{quoted(fen[0])} stands between a mill and its removal")
    symbols = dict(zip(_FEN_POINTS, fen["rings"].replace("/", ""), strict=True))
    men = [sum(1 << point for point in symbols if symbols[point] == man) for man in _FEN_MEN]
    return Setup(men, [int(fen["white"]), int(fen["black"])], _SIDES[fen["side"]])


def write_fen(setup: Setup) -> str:
    """The position as Sanmill takes it."""
    men, hands, turn = setup
    symbols = "".join(
        next((man for man, points in zip(_FEN_MEN, men, strict=True) if points >> point & 1), "*")
        for point in _FEN_POINTS
    )
    rings = "/".join(symbols[at : at + RING] for at in range(0, POINTS, RING))
    counts = " ".join(f"{own.bit_count()} {hand}" for own, hand in zip(men, hands, strict=True))
    return f"{rings} {'wb'[turn]} {'p p' if any(hands) else 'm s'} {counts} {_NO_HISTORY}"


def _read_points(field: str) -> int:
    points = 0
    for name in re.findall(r"[^\s,]+", "" if field == "-" else field):
        if name not in POINT_NAMES:
            raise InvalidPositionError(f"{quoted(name)} is not a point of the board")
        if points >> POINT_NAMES.index(name) & 1:
            raise InvalidPositionError(f"{name} is listed twice")
        points |= 1 << POINT_NAMES.index(name)
    return points


def draw(setup: Setup, spokes: int, notes: Sequence[str]) -> str:
    """The board with rank 7 on top, and a note beside it for each side."""
    last = len(_FILES) - 1
    canvas = [[" "] * (last * _CELL_WIDTH + 3) for _ in range(last * _CELL_HEIGHT + 1)]
    for point in range(POINTS):
        for other in names_of(neighbours(1 << point, spokes) & BOARD):
            _draw_line(canvas, *sorted([_place(POINT_NAMES[point]), _place(other)]))
    for row, column in map(_place, POINT_NAMES):
        canvas[row][column] = _EMPTY
    for men, symbol in zip(setup.men, _MEN, strict=True):
        for row, column in map(_place, names_of(men)):
            canvas[row][column - 1 : column + 2] = symbol
    lines = [
        f"{' ' if row % _CELL_HEIGHT else len(_FILES) - row // _CELL_HEIGHT} {''.join(cells)}"
        for row, cells in enumerate(canvas)
    ]
    for side, note in enumerate(notes):
        lines[side * _CELL_HEIGHT] += f"   {_MEN[side]} {note}"
    lines.append("   " + "".join(file.ljust(_CELL_WIDTH) for file in _FILES))
    return "\n".join(line.rstrip() for line in lines)


def _place(name: str) -> tuple[int, int]:
    return (len(_FILES) - int(name[1])) * _CELL_HEIGHT, _FILES.index(name[0]) * _CELL_WIDTH + 1


def _draw_line(canvas: list[list[str]], start: tuple[int, int], end: tuple[int, int]) -> None:
    (top, left), (bottom, right) = start, end
    if top == bottom:
        canvas[top][left:right] = "─" * (right - left)
    stroke = "│" if left == right else "\\" if left < right else "/"
    for row in range(top + 1, bottom):
        canvas[row][(left + right) // 2] = stroke
