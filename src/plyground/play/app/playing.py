"""What can be done in a game that is under way."""

import functools
from collections.abc import Callable
from http import HTTPStatus
from typing import Final

from plyground.game import InputError
from plyground.play.app import limits
from plyground.play.app.frames import frame_of
from plyground.play.app.lobby import check_control, meet_adaptive, name_in, take_settings
from plyground.play.app.refusal import Refusal
from plyground.play.app.routing import Call, Feed, Json, Route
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
        if game.has_friend_of(call.visitor):
            raise Refusal("Ask to go back to that move first.", HTTPStatus.FORBIDDEN)
        game.go_to(ply)
    if (seat := game.seat_to_move) is None:
        raise InputError("the game is over")
    if seat.holder != call.visitor:
        raise Refusal(f"It is {game.offer.sides[game.board.turn]}'s turn.", HTTPStatus.FORBIDDEN)
    move = call.params.get("move")
    game.play(move if type(move) is int else call.text("move"))
    _play_on(game)


def _go_or_ask(call: Call, game: StoredGame, ply: int, line: int | None = None) -> None:
    if game.has_friend_of(call.visitor):
        game.terms.takeback = {"asker": call.visitor, "ply": ply, "line": line}
    else:
        game.go_to(ply, line)
        _play_on(game)


def _answer(call: Call, game: StoredGame) -> None:
    asked, game.terms.takeback = game.terms.takeback, None
    if asked is None or call.whole("ply", 0, limits.PLIES) != asked["ply"]:
        raise Refusal("Nobody asks to go to that move now.", HTTPStatus.CONFLICT)
    if call.flag("accept"):
        if call.visitor == asked["asker"]:
            raise Refusal("Only the other player can allow that.", HTTPStatus.FORBIDDEN)
        game.go_to(asked["ply"], asked["line"])
        _play_on(game)


def _undo(call: Call, game: StoredGame) -> None:
    session, sides = game.session, game.sides_of(call.visitor) or range(len(game.seats))
    has_resigned = game.terms.resigned is not None
    _go_or_ask(call, game, session.ply if has_resigned else session.last_choice(sides))
    game.terms.paused |= not game.has_people


def _go_to(call: Call, game: StoredGame) -> None:
    record = game.record
    if not call.has("line"):
        _go_or_ask(call, game, call.ply_in(game))
        return
    if not record.variations:
        raise InputError("this game has no other line")
    number = call.whole("line", 0, len(record.variations) - 1)
    line = record.variations[number]
    first_new = min(record.branch_point(line) + 1, len(line))
    _go_or_ask(call, game, call.whole("ply", 0, len(line), first_new), number)


def _step(call: Call, game: StoredGame) -> None:
    if (seat := game.seat_to_move) is None or seat.is_human:
        raise InputError("no AI is to move")
    game.terms.paused = game.terms.single_step = True


def _reset(call: Call, game: StoredGame) -> None:
    if not game.has_friend_of(call.visitor):
        # Dice that open a game roll at once, so the adaptive opponent has to be met before them.
        game.session.go_to(0)
        meet_adaptive(call, game)
    _go_or_ask(call, game, 0)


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
            ("takeback", _answer, True, "Answer a friend who asks to go back: accept, ply, step."),
            ("step", _step, True, "One move by the AI, and then a pause: step."),
            ("reset", _reset, False, "Go back to the start."),
            ("resign", _resign, False, "Give up."),
            ("settings", _settings, False, "think_seconds, pace_seconds, paused, seats, name."),
        )
    ),
)
