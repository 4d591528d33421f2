"""A board in the terminal: in colour if the game declares one, or else as it prints."""

import functools
from typing import Final

from rich.console import Console

from plyground.game.declaration import presentation_of
from plyground.game.diagram import Diagram
from plyground.game.diagram.text import Ink, Symbols, draw
from plyground.game.notation import action_name
from plyground.game.presentation import last_throw, step_of
from plyground.play.session import Session

_FELT, _WOOD, _SLATE = "#1f7a4d", "#9a6b3a", "#30343b"
_BACKGROUNDS: Final = {"rack": "#1d4fa8"} | dict.fromkeys(("chequered", "men", "stones"), _WOOD)
_SIDE_COLOURS: Final = {
    "black": "#000000",
    "white": "#ffffff",
    "red": "#ff6b57",
    "yellow": "#ffd23f",
    "blue": "#66b1ff",
    "green": "#6fe09a",
}
_INKS: Final = {"legal": "bold #ffe680", "piece": "bold #ffffff"}
_FAINT: Final = "#b9c4bc"
_LAST_MOVE: Final = "#b5872b"
_DISC, _EMPTY = "●", "·"
_WAYS: Final = ("top to bottom", "left to right")
_NOTES_WIDTH: Final = 30


class BoardView:
    """Shows a session's position, with the legal moves, the last move and the score."""

    def __init__(self, console: Console, session: Session) -> None:
        self._console, self._session = console, session
        self._presentation = presentation = presentation_of(session.board.states[0])
        self._symbols = Symbols()
        if console.color_system is not None and not console.no_color:
            is_lettered = "".join(seat.side for seat in session.seats) == Symbols().sides
            self._symbols = Symbols(Symbols().sides if is_lettered else 2 * _DISC, _EMPTY, "  ")
        is_bright = "black" not in presentation.colours and presentation.style != "rack"
        self._background = _SLATE if is_bright else _BACKGROUNDS.get(presentation.style, _FELT)
        # Rich takes longer over a board than a level does over its move, so each piece is kept.
        self._styled = functools.cache(self._style)

    def show(self) -> None:
        """Print it."""
        if self._console.quiet:
            return
        board = self._session.board
        legal = list(map(str, board.legal_moves))
        if diagram := self._presentation.diagram(board.state):
            moves = zip(board.legal_actions, legal, strict=True)
            steps = [step_of(diagram, board.state, *move) for move in moves]
            marked = {step.path[0] for step in steps if step.path and not step.source}
            # Where any empty square will do, marking and listing them would only hide the stones.
            is_plain = diagram.scores is None or diagram.hands
            if is_plain and set(legal) == _empty_places(diagram):
                legal, marked = [], set()
            lines = self._drawing(diagram, marked)
        else:
            lines = [str(board.state)]
        if legal and self._session.waits_for_a_person:
            lines.append(f"Legal moves: {' '.join(legal)}")
        print("\n".join(["", *lines]), file=self._console.file, flush=True)

    def _last_move(self) -> tuple[str | None, str | None]:
        """The last move that was no pass, and the place where it ended."""
        board = self._session.board
        states, actions = board.states, board.actions
        for state, action in zip(states[-2::-1], actions[::-1], strict=True):
            if (move := str(action_name(state, action))) != "pass":
                return move, step_of(self._presentation.diagram(state), state, action, move).target
        return None, None

    def _drawing(self, diagram: Diagram, marked: set[str]) -> list[str]:
        last, place = self._last_move()
        board = self._session.board
        symbols = self._symbols._replace(throw=last_throw(board.states, board.actions))
        drawn = draw(diagram, symbols, marked, place)
        lines = ["".join([self._inked(*run) for run in line]) for line in drawn]
        notes, first = self._notes(diagram, last), int(bool(diagram.layout.columns))
        width = sum(len(text) for text, _ in drawn[0])
        if first + len(notes) > len(lines) or width + _NOTES_WIDTH > self._console.width:
            return lines + notes
        lines[first : first + len(notes)] = map("  ".join, zip(lines[first:], notes, strict=False))
        return lines

    def _notes(self, diagram: Diagram, last: str | None) -> list[str]:
        board, notes = self._session.board, []
        for side, seat in enumerate(self._session.seats):
            points = "" if diagram.scores is None else f" {diagram.scores[side]:2}"
            hand = (
                f", {diagram.hands[side]} in hand" if diagram.hands and diagram.hands[side] else ""
            )
            to_move = board.legal_actions and side == board.turn
            label = self._styled(f" {seat.side}{points}{hand}", "bold" if to_move else "none")
            token = self._inked(f" {self._symbols.sides[side]} ", Ink("piece", side))
            notes.append(token + label + self._styled(f"  {seat.name}", "dim"))
        for joins, way in zip(diagram.edges, _WAYS, strict=False):
            if joins is not None:
                notes.append(self._styled(f"{self._session.seats[joins].side} joins {way}", "dim"))
        if diagram.dice:
            notes.append("Dice: " + " ".join(f"[{pips or '?'}]" for pips in diagram.dice))
        return [*notes, self._styled(f"Last move: {last}", "dim")] if last else notes

    def _inked(self, text: str, ink: Ink) -> str:
        if ink.role in ("outside", "label"):
            return self._styled(text, "dim")
        style = _INKS.get(ink.role, _FAINT)
        if ink.side is not None:
            style = f"bold {_SIDE_COLOURS[self._presentation.colours[ink.side]]}"
        return self._styled(text, f"{style} on {_LAST_MOVE if ink.is_last else self._background}")

    def _style(self, text: str, style: str) -> str:
        if self._console.color_system is None:
            return text
        with self._console.capture() as captured:
            self._console.print(text, style=style, end="")
        return captured.get()


def _empty_places(diagram: Diagram) -> set[str]:
    places = zip(diagram.layout.names, diagram.pieces, strict=True)
    return {name for name, piece in places if piece is None}
