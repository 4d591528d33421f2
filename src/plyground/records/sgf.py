"""SGF, the Smart Game Format, for the games that are played by filling the cells of a grid."""

import functools
import re
import string
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final, TypeAlias, cast

from plyground.game import Move, State
from plyground.game.errors import quoted
from plyground.game.notation import read_position
from plyground.game.picture import Square
from plyground.records.format import Format, Reading, RecordError, Source, check_size, read_each
from plyground.records.guessing import named_or_asked
from plyground.records.pgn_dialect import dialect_of
from plyground.records.record import (
    RESIGNATION,
    TERMINATION,
    TIME_FORFEIT,
    Line,
    Record,
    printable,
)
from plyground.records.replay import add_variation, check_comments, checked_record, replay

if TYPE_CHECKING:
    from sgfmill.sgf_grammar import Coarse_game_tree

_Node: TypeAlias = dict[str, list[bytes]]

COLOURS: Final = ("B", "W")
SIGNATURE: Final = re.compile(r"\(\s*;(?:\s*[A-Za-z]+(?:\s*\[[^\]]*\])+)*?\s*(?:FF|GM|SZ)\s*\[\d")

_START: Final = re.compile(r"\(\s*;")
_VALUE_OR_BRACKET: Final = re.compile(r"\\.|[][()]", re.DOTALL)
_REVERSI, _GOMOKU = "2", "4"
_GAMES: Final = {"1": "Go", _REVERSI: "reversi", "3": "chess", _GOMOKU: "gomoku", "5": "morris"}
_USUAL_SIZES: Final = {_REVERSI: "8", _GOMOKU: "15"}
# Gomocup's numbers for rules, and their names.
_OTHER_RULES: Final = {"1": "gomoku:standard", "4": "renju", "renju": "renju"}
# A private property, for a game that `GM` and `SZ` cannot name.
_OWN_GAME: Final = "PLYGROUND"
_TAGS: Final = {
    "EV": "Event",
    "PC": "Site",
    "DT": "Date",
    "RO": "Round",
    "BR": "BlackElo",
    "WR": "WhiteElo",
    "ON": "Opening",
}
_RESULT: Final = re.compile(r"([BW])\+(?:(\d{1,3}(?:\.\d+)?)|([RT])?.*)", re.IGNORECASE)
_ENDINGS: Final = {"R": RESIGNATION, "T": TIME_FORFEIT}
_PASSES: Final = ("", "pa", "pass")
_MAX_PLIES: Final = 1_000


def _grammar() -> Any:
    # Every command loads every format, and few need this one.
    from sgfmill import sgf_grammar

    return sgf_grammar


@functools.lru_cache(maxsize=8)
def _squares(state: Any) -> dict[str, Square]:
    """The squares by SGF's two letters, for the column and for the row from the top."""
    return {
        column + row: square
        for row, squares in zip(string.ascii_lowercase, state.picture().rows, strict=False)
        for column, square in zip(string.ascii_lowercase, squares, strict=False)
    }


def _text(node: _Node, name: str, default: str = "") -> str:
    return str(_grammar().text_value(node[name][0]).decode()) if name in node else default


def _move(usual: Any, value: bytes) -> str:
    """A move's name. Reversi's programs write a square's name, and the others SGF's letters."""
    text = value.decode().strip().lower()
    return "pass" if text in _PASSES else _squares(usual).get(text, Square(text, None)).name


def _game(root: _Node, source: Source) -> tuple[str, State]:
    number = _text(root, "GM", "1").strip()
    name = _GAMES.get(number, f"number {number}")
    if number in _USUAL_SIZES:
        name += ":" + _text(root, "SZ", _USUAL_SIZES[number]).strip().replace(":", ",")
        name = _OTHER_RULES.get(_text(root, "RU").lower(), name) if number == _GOMOKU else name
    game, usual = named_or_asked(source, _text(root, _OWN_GAME, name))
    if not hasattr(usual, "picture"):
        raise RecordError(f"SGF is read for Reversi and gomoku, and not for {game}")
    return game, usual


def _set_up(usual: Any, nodes: list[_Node], colour: str) -> State:
    """The position that the nodes before the first move give."""
    placed: dict[str, str] = {}
    for node in nodes:
        colour = _text(node, "PL", colour).strip().upper()
        for name, symbol in (("AE", "-"), ("AB", "X"), ("AW", "O")):
            for value in node.get(name, ()):
                first, _, last = (_move(usual, end) for end in value.partition(b":"))
                placed |= dict.fromkeys(
                    _rectangle(usual, first, last if b":" in value else first), symbol
                )
    if not placed and colour != COLOURS[1]:
        return cast(State, usual)
    picture = usual.picture()
    rows = (
        "".join(placed.get(each.name, "-" if placed else each.symbol) for each in row)
        for row in picture.rows
    )
    side = {"B": " X", "W": " O"}.get(colour, "")
    return read_position(usual, "/".join(rows) + side)


def _rectangle(usual: Any, first: str, last: str) -> list[str]:
    points = {square.name: point for point, square in _squares(usual).items()}
    if strange := {first, last} - points.keys():
        raise RecordError(f"it sets up {quoted(strange.pop())}, which is not on the board")
    (left, top), (right, bottom) = tuple(points[first]), tuple(points[last])
    return [
        name for name, at in points.items() if left <= at[0] <= right and top <= at[1] <= bottom
    ]


def _lines(tree: "Coarse_game_tree") -> Iterator[list[_Node]]:
    """The nodes of each line of play, with the main line first."""
    waiting: list[tuple[list[_Node], Coarse_game_tree]] = [([], tree)]
    while waiting:
        above, branch = waiting.pop()
        if len(nodes := above + branch.sequence) > _MAX_PLIES:
            raise RecordError(f"a line of play has more than {_MAX_PLIES:,} nodes")
        waiting += ((nodes, child) for child in reversed(branch.children))
        if not branch.children:
            yield nodes


def _colour(node: _Node) -> str:
    return next((colour for colour in COLOURS if colour in node), "")


def _add_line(record: Record, usual: State, nodes: list[_Node], is_main: bool) -> None:
    moves: list[Move] = []
    remarks: dict[int, str] = {}
    for node in nodes:
        if moves and node.keys() & {"AB", "AW", "AE"}:
            raise RecordError(f"it sets up stones after move {len(moves)}")
        if sum(len(node.get(colour, ())) for colour in COLOURS) > 1:
            raise RecordError(f"move {len(moves) + 1} shares its node; put ; between the moves")
        if colour := _colour(node):
            moves.append(_move(usual, node[colour][0]))
        if "C" in node:
            remarks[len(moves)] = "\n".join(
                filter(None, [remarks.get(len(moves)), _text(node, "C")])
            )
    if is_main:
        record.moves, record.result = replay(record.start, moves)
    line = tuple(record.moves) if is_main else add_variation(record, moves)
    check_colours(record.start, line, moves, list(filter(None, map(_colour, nodes))))
    check_comments(record, remarks)
    for count, remark in remarks.items():
        is_alike = len(line) == len(moves)
        record.comments[
            line[:count] if is_alike else tuple(replay(record.start, moves[:count])[0])
        ] = remark


def check_colours(start: State, played: Line, written: list[Move], colours: list[str]) -> None:
    """Refuse a move under the wrong colour, which shows that one is missing."""
    turn = start.player()
    if "".join(colours) == ("BW" * len(played))[turn : turn + len(played)]:
        return
    due = (COLOURS[(turn + ply) % 2] for ply, move in enumerate(played) if move != "pass")
    for number, (colour, move) in enumerate(zip(colours, written, strict=True), 1):
        if str(move)[1:].isdigit() and colour != next(due):
            raise RecordError(f"move {number}: {colour}[{move}] is the other colour's turn")


def _parse(text: str, source: Source) -> Record:
    try:
        tree = _grammar().parse_sgf_game(text.encode(errors="replace"))
    except ValueError as error:
        raise RecordError(f"it is truncated or damaged: {error}") from None
    root, lines = tree.sequence[0], _lines(tree)
    game, usual = _game(root, source)
    main = next(lines)
    first = next((at for at, node in enumerate(main) if _colour(node)), len(main) - 1)
    record = checked_record(
        game, usual, _set_up(usual, main[: first + 1], _colour(main[first])), []
    )
    _add_line(record, usual, main, True)
    for nodes in lines:
        _add_line(record, usual, nodes, False)
    if "PB" in root or "PW" in root:
        record.players = (_text(root, "PB"), _text(root, "PW"))
    record.tags = {tag: _text(root, name) for name, tag in _TAGS.items() if _text(root, name)}
    if "Date" in record.tags:
        record.tags["Date"] = record.tags["Date"].replace("-", ".")
    _take_result(record, _text(root, "RE").strip())
    return record


def _take_result(record: Record, text: str) -> None:
    if text.lower() in ("0", "draw"):
        record.result = 0
    elif stated := _RESULT.fullmatch(text):
        sign = 1 if stated[1].upper() == COLOURS[0] else -1
        # Edax names the wrong winner where White began, so the board counts but for a forfeit.
        if record.result is None or (stated[3] and sign * record.result <= 0):
            has_margin = stated[2] and dialect_of(record.start).points
            margin = float(stated[2]) if has_margin else 1.0
            record.result = sign * (int(margin) if margin.is_integer() else margin)
        if stated[3]:
            record.tags[TERMINATION] = _ENDINGS[stated[3].upper()]


def _games(lines: Iterable[str]) -> Iterator[str]:
    """The text of each game. The library would hold a whole file, and stop at any fault."""
    held: list[str] = []
    size = depth = 0
    is_in_value = False
    for line in lines:
        start = 0
        # A game that was cut short ends where the root of the next one begins.
        if depth and not is_in_value and SIGNATURE.match(line):
            yield "".join(held)
            held, size, depth = [], 0, 0
        for mark in _VALUE_OR_BRACKET.finditer(line):
            if is_in_value or mark[0] == "[":
                is_in_value = depth > 0 and mark[0] != "]"
            elif mark[0] == "(" and (depth or _START.match(line + ";", mark.start())):
                start, depth = start if depth else mark.start(), depth + 1
            elif mark[0] == ")" and depth and not (depth := depth - 1):
                yield "".join([*held, line[start : mark.end()]])
                held, size = [], 0
        if depth:
            held.append(line[start:])
            check_size(size := size + len(line))
    if held:
        yield "".join(held)


def _read(source: Source) -> Reading:
    return read_each(lambda text: _parse(text, source), _games(source.lines()))


def _value(text: str) -> list[bytes]:
    lines = map(printable, text.splitlines())
    return [_grammar().escape_text("\n".join(lines).encode(errors="replace"))]


def _root(record: Record) -> _Node:
    start: Any = record.start
    picture, is_reversi = start.picture(), bool(dialect_of(start).points)
    columns, rows = len(picture.column_labels), len(picture.row_labels)
    facts = {"FF": "4", "CA": "UTF-8", "GM": _REVERSI if is_reversi else _GOMOKU}
    facts["SZ"] = str(columns) if columns == rows else f"{columns}:{rows}"
    if not is_reversi and record.game not in ("gomoku", f"gomoku:{columns}"):
        facts[_OWN_GAME] = record.game
    facts |= dict(zip(("PB", "PW"), record.players, strict=False))
    facts |= {name: record.tags[tag] for name, tag in _TAGS.items() if tag in record.tags}
    if "DT" in facts:
        facts["DT"] = facts["DT"].replace(".", "-")
    if record.result:
        reasons = (
            letter for letter, why in _ENDINGS.items() if why == record.tags.get(TERMINATION)
        )
        margin = f"{abs(record.result):g}" if is_reversi and abs(record.result) != 1 else ""
        facts["RE"] = f"{COLOURS[record.result < 0]}+{margin or next(reasons, '')}"
    elif record.result is not None:
        facts["RE"] = "0"
    root = {name: _value(text) for name, text in facts.items()}
    if record.position or is_reversi:
        root["PL"] = _value(COLOURS[start.player()])
        for side, colour in enumerate(COLOURS):
            if own := [square.name for square in _squares(start).values() if square.owner == side]:
                root[f"A{colour}"] = [_spell(start, name) for name in own]
    return root


def _spell(start: Any, move: Move) -> bytes:
    """A move as SGF has it. Reversi's squares keep their names, as Edax and Quarry read them."""
    if dialect_of(start).points:
        return b"PA" if move == "pass" else str(move).encode()
    return next(at for at, square in _squares(start).items() if square.name == move).encode()


def _write(record: Record) -> str:
    nodes: dict[Line, _Node] = {(): _root(record)}
    children: dict[Line, list[Line]] = {}
    # SGF's main line is the first branch to its end, so what goes on from there repeats a move.
    main = tuple(record.moves)
    for line in (main, *(record.variations if main else ())):
        is_longer = len(line) > len(main) and line[: len(main)] == main
        parent: Line = ()
        for ply, move in enumerate(line):
            key = ("", *line[: ply + 1]) if is_longer and ply >= len(main) - 1 else line[: ply + 1]
            if key not in nodes:
                colour = COLOURS[(record.start.player() + ply) % 2]
                nodes[key] = {colour: [_spell(record.start, move)]}
                children.setdefault(parent, []).append(key)
            parent = key
    for key, node in nodes.items():
        if comment := record.comments.get(key[1:] if key[:1] == ("",) else key):
            node["C"] = _value(comment)
    tree = _grammar().make_coarse_game_tree((), lambda key: children.get(key, []), nodes.get)
    return str(_grammar().serialise_game_tree(tree).decode())


def sgf_format(rules: tuple[type, ...]) -> Format:
    """The format, for the games that have such a grid."""
    return Format(
        "sgf",
        (".sgf",),
        lambda _, text: SIGNATURE.search(text) is not None,
        _read,
        lambda records: map(_write, records),
        rules,
        keeps_players=True,
        keeps_variations=True,
    )
