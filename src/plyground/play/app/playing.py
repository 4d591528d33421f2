"""The routes of a game that is under way."""

import functools
from collections.abc import Callable
from typing import Final

from plyground.game import InputError
from plyground.play.app.limits import LARGEST_COUNT
from plyground.play.app.lobby import name_in, take_settings
from plyground.play.app.routing import Call, Feed, Json, Route
from plyground.play.model.errors import ConflictError
from plyground.play.model.game import MAX_PLIES, Game, ProposalKind
from plyground.play.model.seats import new_seat
from plyground.records.record import shared_plies


def show(call: Call) -> Json:
    return call.app.view(call.game().id, call.visitor)


def live(call: Call) -> Feed:
    return Feed(call.game().id)


def frame(call: Call) -> Json:
    game = call.game()
    return game.frame_at(game.tree.line[: call.ply_in(game)])


def _changing(
    edit: Callable[[Call, Game], None], *, quotes_step: bool = False
) -> Callable[[Call], Json]:
    """A route that only the players may use. With `quotes_step`, a repeat has no effect."""

    def answer(call: Call) -> Json:
        def check(game: Game) -> None:
            game.check_control(call.visitor)
            if quotes_step and call.whole("step", 0, LARGEST_COUNT) != game.step:
                raise ConflictError("the game has moved on since then")

        game = call.app.repository.change(call.game(), functools.partial(edit, call), check)
        return call.app.view(game.id, call.visitor)

    return answer


def _move(call: Call, game: Game) -> None:
    move = call.params.get("move")
    game.move(call.visitor, move if type(move) is int else call.text("move"), call.ply_in(game))


def _undo(call: Call, game: Game) -> None:
    game.undo(call.visitor)


def _go_to(call: Call, game: Game) -> None:
    in_play, others = game.tree.line, game.tree.other_lines
    if not call.has("line"):
        game.go_to(call.visitor, in_play, call.ply_in(game))
        return
    if not others:
        raise InputError("this game has no other line")
    line = others[call.whole("line", 0, len(others) - 1)]
    first_new = min(shared_plies(in_play, line) + 1, len(line))
    game.go_to(call.visitor, line, call.whole("ply", 0, len(line), first_new))


def _answer_takeback(call: Call, game: Game) -> None:
    asked = game.proposal
    if not asked or asked.kind is ProposalKind.DRAW or call.whole("ply", 0, MAX_PLIES) != asked.ply:
        raise ConflictError("nobody asks to go to that move now")
    if call.whole("number", 0, LARGEST_COUNT, asked.number) != asked.number:
        raise ConflictError("that request has been replaced by another")
    game.answer(call.visitor, accept=call.flag("accept"))


def _draw(call: Call, game: Game) -> None:
    if not call.has("accept"):
        game.offer_draw(call.visitor)
    elif game.proposal and game.proposal.kind is ProposalKind.DRAW:
        game.answer(call.visitor, accept=call.flag("accept"))
    else:
        raise ConflictError("nobody offers a draw now")


def _step(call: Call, game: Game) -> None:
    game.step_once()


def _reset(call: Call, game: Game) -> None:
    if game.tree.has_result:
        call.app.repository.check_room(call.visitor)
    game.reset(call.visitor)


def _resign(call: Call, game: Game) -> None:
    game.resign(call.visitor)


def _settings(call: Call, game: Game) -> None:
    take_settings(call, game)
    players = call.each_side("seats", [None] * len(game.seats))
    seats = [
        seat if player in (None, seat.player) else new_seat(game.type, player, call.visitor, "")
        for seat, player in zip(game.seats, players, strict=True)
    ]
    if seats != game.seats:
        game.change_seats(call.visitor, seats)
    if call.has("name"):
        for side in game.sides_of(call.visitor):
            game.seats[side].name = name_in(call)
    if not game.paused:
        game.problem = None


ROUTES: Final = (
    Route("GET", "api/games/{id}", show, "The game."),
    Route("GET", "api/games/{id}/live", live, "The game now, and after each change."),
    Route("GET", "api/games/{id}/frame", frame, "What to draw of one position: ply."),
    *(
        Route("POST", f"api/games/{{id}}/{name}", _changing(edit, quotes_step=quotes), summary)
        for name, edit, quotes, summary in (
            ("move", _move, True, "Play a move: move, step, ply."),
            ("undo", _undo, True, "Go back to your last choice: step."),
            ("goto", _go_to, True, "Play on from another position: step, ply, line."),
            ("takeback", _answer_takeback, True, "Answer a request: accept, ply, number, step."),
            ("draw", _draw, True, "Offer a draw, or answer an offer: accept, step."),
            ("step", _step, True, "One move by the AI, and then a pause: step."),
            ("reset", _reset, False, "Start again."),
            ("resign", _resign, False, "Give up."),
            ("settings", _settings, False, "think_seconds, pace_seconds, paused, seats, name."),
        )
    ),
)
