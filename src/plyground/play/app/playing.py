"""What can be done in a game that is under way."""

import functools
from collections.abc import Callable
from http import HTTPStatus
from typing import Final

from plyground.game import InputError
from plyground.play.app.frames import frame_of
from plyground.play.app.lobby import check_control, meet_adaptive, name_in, take_settings
from plyground.play.app.routing import Call, Feed, Json, Refusal, Route
from plyground.play.app.seats import INVITE, new_seat
from plyground.play.app.stored_game import StoredGame, new_token

_MOST_STEPS: Final = 10**15


def show(call: Call) -> Json:
    return call.app.view(call.game().terms.id, call.visitor)


def live(call: Call) -> Feed:
    return Feed(call.game().terms.id)


def frame(call: Call) -> Json:
    game = call.game()
    if (ply := call.ply_in(game)) == game.session.ply:
        return game.frame
    return frame_of(game.offer.look, game.board_at(ply), game.record.moves)


def _changing(
    edit: Callable[[Call, StoredGame], None], *, quotes_step: bool = False
) -> Callable[[Call], Json]:
    """A route for the players alone. One that quotes the game's step can take effect only once."""

    def answer(call: Call) -> Json:
        def check(game: StoredGame) -> None:
            check_control(call, game)
            if quotes_step and call.whole("step", 0, _MOST_STEPS) != game.terms.step:
                raise Refusal("The game has moved on since then.", HTTPStatus.CONFLICT)

        game = call.app.keeper.change(call.game(), functools.partial(edit, call), check)
        return call.app.view(game.terms.id, call.visitor)

    return answer


def _play_on(game: StoredGame) -> None:
    """A person who acts wants an answer. Two AIs stay paused."""
    game.terms.paused &= not game.has_people


def _move(call: Call, game: StoredGame) -> None:
    if (ply := call.ply_in(game)) != game.session.ply:
        game.go_to(ply)
    if (seat := game.seat_to_move) is None:
        raise InputError("the game is over")
    if seat.holder != call.visitor:
        raise Refusal(f"It is {game.offer.sides[game.board.turn]}'s turn.", HTTPStatus.FORBIDDEN)
    move = call.params.get("move")
    game.play(move if type(move) is int else call.text("move"))
    _play_on(game)


def _undo(call: Call, game: StoredGame) -> None:
    if game.terms.resigned is not None:
        game.moved()
    else:
        game.session.undo(game.sides_of(call.visitor) or range(len(game.seats)))
        game.moved()
    game.terms.paused = not game.has_people


def _go_to(call: Call, game: StoredGame) -> None:
    if call.has("line"):
        if not game.record.variations:
            raise InputError("this game has no other line")
        line = game.record.variations[call.whole("line", 0, len(game.record.variations) - 1)]
        game.session.follow(line)
    game.go_to(call.ply_in(game))
    _play_on(game)


def _step(call: Call, game: StoredGame) -> None:
    if (seat := game.seat_to_move) is None or seat.is_human:
        raise InputError("no AI is to move")
    game.terms.paused = game.terms.single_step = True


def _reset(call: Call, game: StoredGame) -> None:
    game.session.go_to(0)
    meet_adaptive(call, game)
    game.moved()
    _play_on(game)


def _resign(call: Call, game: StoredGame) -> None:
    sides = game.sides_of(call.visitor)
    if game.is_over or not sides:
        raise InputError("the game is over" if sides else "you have no seat to give up")
    game.resign(game.board.turn if game.board.turn in sides else sides[0])


def _settings(call: Call, game: StoredGame) -> None:
    terms, seats = game.terms, game.seats.copy()
    take_settings(call, terms)
    for side, player in enumerate(call.each_side("seats", [None] * len(seats))):
        if player not in (None, seats[side].player):
            if call.visitor != terms.owner or seats[side].holder not in (None, call.visitor):
                raise Refusal("That seat is not yours to change.", HTTPStatus.FORBIDDEN)
            seats[side] = new_seat(game.offer, player, call.visitor, "")
    if seats != game.seats:
        if all(seat.is_open for seat in seats):
            raise InputError(f"only one seat can be {INVITE}")
        game.seats = seats
        meet_adaptive(call, game)
        terms.invite = (terms.invite or new_token()) if any(s.is_open for s in seats) else None
    if call.has("name"):
        for side in game.sides_of(call.visitor):
            game.seats[side].name = name_in(call)
    if not terms.paused:
        terms.problem = None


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
            ("step", _step, True, "One move by the AI, and then a pause: step."),
            ("reset", _reset, False, "Go back to the start."),
            ("resign", _resign, False, "Give up."),
            ("settings", _settings, False, "think_seconds, pace_seconds, paused, seats, name."),
        )
    ),
)
