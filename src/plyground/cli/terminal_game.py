"""Runs a game in the terminal, a line at a time."""

import contextlib
import importlib
import shlex
import sys

from rich.console import Console

from plyground.cli import options
from plyground.cli.board_view import BoardView
from plyground.cli.game_saver import GameSaver
from plyground.play.commands import describe_ending, describe_place, respond
from plyground.play.session import Session, Turn
from plyground.play.wording import describe_turn
from plyground.players import ResignationError
from plyground.players.levels.adaptive import Adaptive
from plyground.players.levels.effort import EffortPlayer
from plyground.players.ranking import RankingPlayer
from plyground.search.results import SearchInterrupted


class TerminalGame:
    """Shows the board, asks people for their moves, and lets the other players make theirs."""

    def __init__(self, session: Session, saver: GameSaver, game: str, *, as_json: bool) -> None:
        self._session, self._saver = session, saver
        self._command, self._as_json = shlex.join(["plyground", "play", game]), as_json
        self._has_person = any(seat.is_human for seat in session.seats)
        self._adaptive = [
            seat.player
            for seat in session.seats
            if isinstance(seat.player, Adaptive) and self._has_person
        ]
        self._has_moved = False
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
        session, view = self._session, BoardView(self._console, self._session)
        if self._has_person:
            self._console.print(
                "Type a move, or undo, hint, goto N, save FILE, resign, help or quit."
            )
            # Whoever opens another's game has not come to play it.
            for opponent in self._adaptive if session.record.result is None else ():
                self._console.print(
                    "Your opponent adapts to you from game to game.\n"
                    f"It now plays at {opponent.standing()}.\n"
                    f"To choose a level, from 1 to 7: {self._command} human level:3\n"
                    f"For the full engine:            {self._command} human engine"
                )
            # A person who opens a finished game, or the middle of one, wants to look at it first.
            if session.ply < len(session.record.moves) or session.tree.has_result:
                session.go_to(session.ply)
                self._console.print(describe_place(session))
            # Importing it gives the prompt line editing and history.
            if sys.stdin.isatty():
                with contextlib.suppress(ImportError):
                    importlib.import_module("readline")
        try:
            view.show()
            while (session.board.legal_actions or session.is_paused) and self._take_turn():
                self._autosave(in_history=self._has_person)
                view.show()
        finally:
            self._finish()

    def _autosave(self, *, in_history: bool) -> None:
        """Save the game. One that was only looked through does not go into the history."""
        self._has_moved |= not self._session.is_paused
        self._saver.autosave(self._session.record, in_history=in_history and self._has_moved)

    def _take_turn(self) -> bool:
        if self._session.waits_for_a_person:
            return self._ask()
        try:
            turn = self._think()
        except ResignationError:
            session, self._has_moved = self._session, True
            if not session.tree.has_result:
                session.forfeit()
            self._console.print(f"{session.seat.side} resigns.")
            return False
        if not self._console.quiet:
            print(describe_turn(turn), file=self._console.file)
        return True

    def _think(self) -> Turn:
        seat = self._session.seat
        is_quick = isinstance(seat.player, EffortPlayer | RankingPlayer)
        try:
            with contextlib.ExitStack() as stack:
                if self._console.is_terminal and not is_quick:
                    stack.enter_context(self._console.status(f"{seat.side} is thinking…"))
                return self._session.advance()
        except SearchInterrupted as interruption:
            # For a person who is waiting, Ctrl-C means "move now".
            if not self._has_person:
                raise
            return self._session.play(interruption.analysis.best, interruption.analysis)

    def _ask(self) -> bool:
        prompt = f"{self._session.seat.side if self._session.board.legal_actions else ''}> "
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
                reply = respond(self._session, line, self._saver.commands)
            except SearchInterrupted as interruption:
                self._console.print(f"Hint: {interruption.analysis.best}.")
                continue
            if reply.text:
                self._console.print(reply.text, soft_wrap=not self._console.is_terminal)
            if reply.quits or reply.board_changed:
                return reply.board_changed

    def _finish(self) -> None:
        board = self._session.board
        outcome, moves = board.outcome(), " ".join(map(str, board.moves))
        self._autosave(in_history=self._has_person or outcome is None)
        place = self._saver.place
        is_given_up = self._has_moved and self._session.record.result is not None
        if outcome is not None or is_given_up:
            # A resignation has just been told.
            is_told = outcome is None and self._session.is_at_result
            ending = "" if is_told else describe_ending(self._session)
            self._console.print(f"Game over. {ending}".strip())
            self._console.print(f"Moves: {moves}", soft_wrap=not self._console.is_terminal)
            for opponent in self._adaptive:
                self._console.print(f"Next game it plays at {opponent.standing()}.")
            if place and len(self._session.seats) > 1:
                self._console.print("To review it: plyground review", self._saver.arguments)
        elif place and self._session.record.result is None:
            seats = shlex.join(seat.name for seat in self._session.seats)
            self._console.print(f"\nTo resume: {self._command} {seats} --resume")
        if self._as_json:
            result = {} if outcome is None else outcome._asdict()
            options.print_json({"moves": board.moves, "finished": outcome is not None, **result})
