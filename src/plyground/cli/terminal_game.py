"""Runs a game in the terminal, a line at a time."""

import contextlib
import importlib
import shlex
import sys

from rich.console import Console

from plyground.cli import options
from plyground.cli.board_view import show_board
from plyground.play.commands import respond
from plyground.play.session import Session, Turn
from plyground.play.wording import describe_outcome, describe_turn
from plyground.search.results import SearchInterrupted


class TerminalGame:
    """Shows the board, asks people for their moves, and lets the other players make theirs."""

    def __init__(self, session: Session, command: list[str], *, as_json: bool) -> None:
        self._session, self._command, self._as_json = session, command, as_json
        self._has_person = any(seat.is_human for seat in session.seats)
        # With JSON on standard output, what is meant for a person goes to standard error.
        self._console = Console(
            stderr=as_json,
            quiet=as_json and not self._has_person,
            markup=False,
            highlight=False,
            emoji=False,
            soft_wrap=True,
        )

    def run(self) -> None:
        """Play until the game ends or a person leaves. Leaving in any way says how to resume."""
        board = self._session.board
        if self._has_person:
            self._console.print("Type a move, or undo, hint, time SECONDS, help or quit.")
            # Importing it gives the prompt line editing and history.
            if sys.stdin.isatty():
                with contextlib.suppress(ImportError):
                    importlib.import_module("readline")
        try:
            show_board(self._console, self._session)
            while board.legal_actions and self._take_turn():
                show_board(self._console, self._session)
        finally:
            self._say_goodbye()

    def _take_turn(self) -> bool:
        if self._session.waits_for_a_person:
            return self._ask()
        turn = self._think()
        self._console.print(describe_turn(turn))
        return True

    def _think(self) -> Turn:
        try:
            with self._console.status(f"{self._session.seat.side} is thinking…"):
                return self._session.advance()
        except SearchInterrupted as interruption:
            # For a person who is waiting, Ctrl-C means "move now".
            if not self._has_person:
                raise
            return self._session.play(interruption.analysis.best, interruption.analysis)

    def _ask(self) -> bool:
        prompt = f"{self._session.seat.side}> "
        while True:
            try:
                with contextlib.redirect_stdout(self._console.file):
                    line = input(prompt)
            except EOFError:
                self._console.print()
                return False
            if not sys.stdin.isatty():
                self._console.print()
            try:
                reply = respond(self._session, line)
            except SearchInterrupted as interruption:
                self._console.print(f"Hint: {interruption.analysis.best}.")
                continue
            if reply.text:
                self._console.print(reply.text)
            if reply.quits or reply.board_changed:
                return reply.board_changed

    def _say_goodbye(self) -> None:
        board = self._session.board
        outcome, moves = board.outcome(), " ".join(map(str, board.moves))
        if outcome is not None:
            self._console.print(f"Game over. {describe_outcome(board)}\nMoves: {moves}")
        elif moves:
            self._console.print("\nTo resume:", shlex.join([*self._command, "--moves", moves]))
        if self._as_json:
            result = {} if outcome is None else outcome._asdict()
            options.print_json({"moves": board.moves, "finished": outcome is not None, **result})
