"""A board in the terminal: in colour if the game gives a picture, or else as it prints."""

from typing import Final

from rich.console import Console
from rich.text import Text

from plyground.game.picture import Picture, Square
from plyground.play.session import Session

_FELT: Final = "on #1f7a4d"
_LAST_MOVE: Final = "on #b5872b"
_DISC_STYLES: Final = ("bold #000000", "bold #ffffff")
_LEGAL_STYLE: Final = "bold #ffe680"
_EMPTY_STYLE: Final = "#5aa87f"
_DISC, _LEGAL, _EMPTY = "●", "+", "·"
_PLAIN_DISCS, _PLAIN_EMPTY = "XO", "-"
_NOTES_WIDTH: Final = 30


def show_board(console: Console, session: Session) -> None:
    """The position, with the legal moves, the last move and the score."""
    board = session.board
    console.print()
    if not hasattr(board.state, "picture"):
        console.print(str(board.state))
        if board.legal_actions and session.waits_for_a_person:
            console.print("Legal moves:", *board.legal_moves)
        return
    picture: Picture = board.state.picture()
    discs = _discs(console, session)
    legal = set(map(str, board.legal_moves))
    # Where any empty square will do, marking and listing them would only hide the stones.
    empty = {square.name for row in picture.rows for square in row if square.owner is None}
    is_open = picture.points is None and legal == empty
    legal = set() if is_open else legal
    last = next((str(move) for move in reversed(board.moves) if move != "pass"), None)
    width = max(map(len, picture.row_labels))
    lines = [Text(" " * (width + 1) + "".join(f"{x:^3}" for x in picture.column_labels), "dim")]
    for label, row in zip(picture.row_labels, picture.rows, strict=True):
        cells = (_cell(square, square.name in legal, square.name == last, discs) for square in row)
        lines.append(Text.assemble((f"{label:>{width}} ", "dim"), *cells))
    notes = _notes(session, picture, last, discs)
    if len(notes) < len(lines) and len(lines[1]) + _NOTES_WIDTH <= console.width:
        for line, note in zip(lines[1:], notes, strict=False):
            line.append_text(Text.assemble("  ", note))
    else:
        lines += notes
    console.print(Text("\n").join(lines))
    if board.legal_actions and session.waits_for_a_person and not is_open:
        console.print("Legal moves:", *board.legal_moves)


def _discs(console: Console, session: Session) -> str | None:
    """The two sides' symbols in colour, or None on a terminal that has none."""
    if console.color_system is None or console.no_color:
        return None
    names = "".join(seat.side for seat in session.seats)
    return names if names == _PLAIN_DISCS else 2 * _DISC


def _cell(square: Square, is_legal: bool, is_last: bool, discs: str | None) -> tuple[str, str]:
    if square.owner is None:
        empty = _EMPTY if discs else _PLAIN_EMPTY
        symbol, style = (_LEGAL, _LEGAL_STYLE) if is_legal else (empty, _EMPTY_STYLE)
    else:
        symbol, style = (discs or _PLAIN_DISCS)[square.owner], _DISC_STYLES[square.owner]
    text = f"({symbol})" if is_last and not discs else f" {symbol} "
    return text, f"{style} {_LAST_MOVE if is_last else _FELT}"


def _notes(session: Session, picture: Picture, last: str | None, discs: str | None) -> list[Text]:
    notes = []
    for side, seat in enumerate(session.seats):
        points = "" if picture.points is None else f" {picture.points[side]:2}"
        to_move = session.board.legal_actions and side == session.board.turn
        disc = _cell(Square("", side), False, False, discs)
        label = (f" {seat.side}{points}", "bold" if to_move else "")
        notes.append(Text.assemble(disc, label, (f"  {seat.name}", "dim")))
    return [*notes, Text(f"Last move: {last}", "dim")] if last else notes
