"""Choosing a game: what is on offer, starting one, and the visitor's list."""

import dataclasses
import secrets
from http import HTTPStatus
from typing import Final

from plyground.game import Board, InputError
from plyground.game.notation import read_position
from plyground.play.app import files, limits
from plyground.play.app.frames import frame_of
from plyground.play.app.ratings import Rating
from plyground.play.app.refusal import Refusal
from plyground.play.app.routing import Call, Json, Route
from plyground.play.app.seats import ADAPTIVE, HUMAN, LEVELS, Seat, house_players, new_seat
from plyground.play.app.shelf import Offer
from plyground.play.app.stored_game import StoredGame, Terms, check_size, new_token
from plyground.play.app.views import summary_of
from plyground.players.levels.ladder import ENGINE_LEVEL, LEVEL_NAMES
from plyground.records import Record
from plyground.records.record import printable


def catalog(call: Call) -> Json:
    games = [offer.entry() for offer in call.app.shelf.listed()]
    return {"server": call.app.is_served, "games": games, "limits": limits.FOR_THE_PAGE}


def details(call: Call) -> Json:
    offer = call.app.shelf.game(call.text("game"))
    found = offer.entry() | {
        "layout": offer.layout,
        "frame": frame_of(offer.look, Board(offer.start)),
        "formats": [
            {"name": kind.name, "suffix": kind.suffixes[0]} for kind in files.formats_for(offer)
        ],
        "can_set_up": offer.look.can_set_up,
    }
    if len(offer.sides) == 1:
        return found | {"levels": [], "top_rating": None, "adaptive": None, "more": []}
    ladder = offer.ladder
    levels = [
        {
            "player": player,
            "name": LEVEL_NAMES[level - 1],
            "rating": None if level == ENGINE_LEVEL else round(ladder.rating_of(level)),
        }
        for player, level in LEVELS.items()
    ]
    return found | {
        "levels": levels,
        "top_rating": ladder.top,
        "adaptive": Rating(call.app.store, offer, call.visitor).to_json(),
        "more": [{"player": player, "name": name} for player, name in house_players(offer).items()],
    }


def name_in(call: Call) -> str:
    """The name that a person gives, on one line."""
    return " ".join(printable(call.text("name", "", most=limits.NAME_CHARACTERS)).split())


def take_settings(call: Call, terms: Terms) -> None:
    """Those that the request gives."""
    terms.think_seconds = call.number("think_seconds", *limits.THINK_SECONDS, terms.think_seconds)
    terms.pace_seconds = call.number("pace_seconds", *limits.PACE_SECONDS, terms.pace_seconds)
    terms.paused = call.flag("paused", terms.paused)


def meet_adaptive(call: Call, game: StoredGame) -> None:
    """Set its strength for this game, which counts if a person plays it from the usual start."""
    adaptive = [seat for seat in game.seats if seat.player == ADAPTIVE]
    for seat in adaptive:
        seat.rating = Rating(call.app.store, game.offer, game.terms.owner).points
    is_usual = game.record.position is None and game.session.ply == 0
    has_owner = any(seat.holder == game.terms.owner for seat in game.seats)
    game.terms.is_rated, game.terms.rating = bool(adaptive) and has_owner and is_usual, None


def open_game(call: Call, game: StoredGame) -> None:
    """Get a new game ready for its first move, and store it."""
    call.app.keeper.check_room(call.visitor)
    if (open_seats := sum(seat.is_open for seat in game.seats)) == len(game.seats):
        raise InputError("take one seat yourself, and invite someone to the other")
    game.terms.invite = new_token() if open_seats else None
    meet_adaptive(call, game)
    game.moved()
    call.app.keeper.add(game)


def _first_position(call: Call) -> tuple[Offer, Record, Board]:
    shelf = call.app.shelf
    if call.has("record"):
        record = files.read_record(call.params["record"], shelf)
        check_size(record)
        return shelf.game(record.game), record, record.board()
    offer = shelf.game(call.text("game")) if call.has("game") else shelf.listed()[0]
    position = call.text("position", "")
    start = read_position(offer.start, position) if position else offer.start
    moves = call.params.get("moves")
    if isinstance(moves, list):
        check_size(Record(offer.name, start, moves))
    board = Board(start, moves if isinstance(moves, list) else call.text("moves", ""))
    return offer, Record.of(board, offer.recorded_as, offer.start), board


def create(call: Call) -> Json:
    offer, record, board = call.prepared
    if offer.look.page != "board":
        raise InputError(f"{offer.look.title} has a page of its own, and is not stored")
    players = call.each_side("seats", [HUMAN, ADAPTIVE][: len(offer.sides)])
    seats = [new_seat(offer, player, call.visitor, name_in(call)) for player in players]
    terms = Terms(call.visitor, [call.visitor], paused=call.has("record"))
    take_settings(call, terms)
    open_game(call, StoredGame(offer, terms, seats, record, board))
    return call.app.view(terms.id, call.visitor)


def rematch(call: Call) -> Json:
    keeper = call.app.keeper
    old = call.game()
    check_control(call, old)
    if old.terms.rematch is None or call.app.store.load(old.terms.rematch) is None:
        before, record = old.terms, old.record
        holders = list(dict.fromkeys([before.owner, *filter(None, (s.holder for s in old.seats))]))
        terms = Terms(before.owner, holders)
        terms.think_seconds, terms.pace_seconds = before.think_seconds, before.pace_seconds
        seats: list[Seat] = [dataclasses.replace(seat) for seat in reversed(old.seats)]
        fresh = Record(record.game, record.start, position=record.position)
        open_game(call, StoredGame(old.offer, terms, seats, fresh, Board(record.start)))
        replaced = before.rematch

        def point(game: StoredGame) -> None:
            if game.terms.rematch == replaced:
                game.terms.rematch = terms.id

        # If both people ask at once, one new game has to go.
        if (old := keeper.change(old, point)).terms.rematch != terms.id:
            keeper.delete(terms.id)
    return call.app.view(keeper.current(str(old.terms.rematch)).terms.id, call.visitor)


def check_control(call: Call, game: StoredGame) -> None:
    """Refuse a visitor who only watches."""
    if not game.is_controlled_by(call.visitor):
        raise Refusal("Only a player of this game can do that.", HTTPStatus.FORBIDDEN)


def join(call: Call) -> Json:
    def sit_down(game: StoredGame) -> None:
        invite, given = game.terms.invite, call.text("invite").encode(errors="replace")
        if invite is None:
            raise Refusal("Someone has taken that seat. You can watch.", HTTPStatus.FORBIDDEN)
        if not secrets.compare_digest(invite.encode(), given):
            raise Refusal("That invitation is not for this game.", HTTPStatus.FORBIDDEN)
        seat = next(seat for seat in game.seats if seat.is_open)
        seat.holder, seat.name, game.terms.invite = call.visitor, name_in(call), None
        game.terms.holders.append(call.visitor)

    game = call.game()
    if not game.is_controlled_by(call.visitor):
        call.app.keeper.check_room(call.visitor)
        call.app.keeper.change(game, sit_down)
    return call.app.view(game.terms.id, call.visitor)


def my_games(call: Call) -> Json:
    held = call.app.store.held_by(call.visitor)
    lines = (summary_of(document, call.app.shelf, call.visitor) for document in held)
    return {"games": list(filter(None, lines))}


def remove(call: Call) -> Json:
    def leave(game: StoredGame) -> None:
        game.terms.holders = [each for each in game.terms.holders if each != call.visitor]

    keeper = call.app.keeper
    game = call.game()
    check_control(call, game)
    if not keeper.change(game, leave).terms.holders:
        keeper.delete(game.terms.id)
    return {}


ROUTES: Final = (
    Route("GET", "api/catalog", catalog, "The games on offer, and the limits."),
    Route("GET", "api/catalog/{game}", details, "A game's board, opponents and formats."),
    Route("GET", "api/games", my_games, "Your games, newest first."),
    Route(
        "POST",
        "api/games",
        create,
        "Start a game: game, seats, position, moves, record, name.",
        prepare=_first_position,
    ),
    Route("DELETE", "api/games/{id}", remove, "Take a game off your list."),
    Route("POST", "api/games/{id}/join", join, "Take the open seat: invite, name."),
    Route("POST", "api/games/{id}/rematch", rematch, "A new game with the sides swapped."),
)
