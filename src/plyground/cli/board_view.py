"""A board in the terminal: in colour if the game gives a picture, or else as it prints."""

import functools
from typing import Final

from rich.console import Console

from plyground.game.picture import Picture, picture_of
from plyground.play.session import Session

_FELT: Final = "on #1f7a4d"
_LAST_MOVE: Final = "on #b5872b"
_DISC_STYLES: Final = ("bold #000000", "bold #ffffff")
_LEGAL_STYLE: Final = "bold #ffe680"
_EMPTY_STYLE: Final = "#5aa87f"
_DISC, _LEGAL, _EMPTY = "●", "+", "·"
_PLAIN_DISCS, _PLAIN_EMPTY = "XO", "-"
_CELL_WIDTH: Final = 3
_NOTES_WIDTH: Final = 30


class BoardView:
    """Shows a session's position, with the legal moves, the last move and the score."""

    def __init__(self, console: Console, session: Session) -> None:
        self._console, self._session = console, session
        self._has_colour = console.color_system is not None and not console.no_color
        names = "".join(seat.side for seat in session.seats)
        self._discs = 2 * _DISC if self._has_colour and names != _PLAIN_DISCS else _PLAIN_DISCS
        # Rich takes longer over a board than a level does over its move, so each piece is kept.
        self._styled = functools.cache(self._style)
        self._cell = functools.cache(self._draw_cell)

    def show(self) -> None:
        """Print it."""
        if self._console.quiet:
            return
        board = self._session.board
        legal = list(map(str, board.legal_moves))
        if hasattr(board.state, "picture"):
            picture = picture_of(board.state)
            # Where any empty square will do, marking and listing them would only hide the stones.
            if picture.points is None and set(legal) == _empty_squares(picture):
                legal = []
            lines = self._drawing(picture, set(legal))
        else:
            lines = [str(board.state)]
        if legal and self._session.waits_for_a_person:
            lines.append(f"Legal moves: {' '.join(legal)}")
        print("\n".join(["", *lines]), file=self._console.file, flush=True)

    def _drawing(self, picture: Picture, legal: set[str]) -> list[str]:
        session, cell = self._session, self._cell
        earlier = reversed(session.tree.line[: session.ply])
        last = next((str(move) for move in earlier if move != "pass"), None)
        margin = max(map(len, picture.row_labels))
        columns = "".join(f"{label:^{_CELL_WIDTH}}" for label in picture.column_labels)
        rows = [
            self._styled(f"{label:>{margin}} ", "dim")
            + "".join([cell(each.owner, each.name in legal, each.name == last) for each in row])
            for label, row in zip(picture.row_labels, picture.rows, strict=True)
        ]
        heading, notes = " " * (margin + 1) + columns, self._notes(picture, last)
        if len(notes) <= len(rows) and len(heading) + _NOTES_WIDTH <= self._console.width:
            rows[: len(notes)] = map("  ".join, zip(rows, notes, strict=False))
        else:
            rows += notes
        return [self._styled(heading, "dim"), *rows]

    def _notes(self, picture: Picture, last: str | None) -> list[str]:
        board, notes = self._session.board, []
        for side, seat in enumerate(self._session.seats):
            points = "" if picture.points is None else f" {picture.points[side]:2}"
            to_move = board.legal_actions and side == board.turn
            label = self._styled(f" {seat.side}{points}", "bold" if to_move else "none")
            name = self._styled(f"  {seat.name}", "dim")
            notes.append(self._cell(side, False, False) + label + name)
        return [*notes, self._styled(f"Last move: {last}", "dim")] if last else notes

    def _draw_cell(self, owner: int | None, is_legal: bool, is_last: bool) -> str:
        if owner is None:
            empty = _EMPTY if self._has_colour else _PLAIN_EMPTY
            symbol, style = (_LEGAL, _LEGAL_STYLE) if is_legal else (empty, _EMPTY_STYLE)
        else:
            symbol, style = self._discs[owner], _DISC_STYLES[owner]
        text = f"({symbol})" if is_last and not self._has_colour else f" {symbol} "
        return self._style(text, f"{style} {_LAST_MOVE if is_last else _FELT}")

    def _style(self, text: str, style: str) -> str:
        if self._console.color_system is None:
            return text
        with self._console.capture() as captured:
            self._console.print(text, style=style, end="")
        return captured.get()


def _empty_squares(picture: Picture) -> set[str]:
    return {square.name for row in picture.rows for square in row if square.owner is None}
