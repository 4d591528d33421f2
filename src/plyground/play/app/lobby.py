"""Choosing a game: what is on offer, starting one, and the visitor's list."""

from typing import Final

from plyground.catalog.games import board_of
from plyground.explorer.openings import named_openings
from plyground.game import Board, InputError
from plyground.play.app import files, limits
from plyground.play.app.routing import Call, Json, Route
from plyground.play.app.views import summary_of
from plyground.play.game_tree import GameTree
from plyground.play.model.clock import GameClock
from plyground.play.model.frames import frame_of
from plyground.play.model.game import Game, check_size
from plyground.play.model.registry import GameType
from plyground.play.model.repository import Rating
from plyground.play.model.seats import ADAPTIVE, HUMAN, LEVELS, built_in_players, new_seat
from plyground.players.levels.ladder import ENGINE_LEVEL, LEVEL_NAMES
from plyground.records import Record
from plyground.records.record import printable
from plyground.search.trained import weights_for

_LARGEST_OFFSET: Final = 10**9


def catalog(call: Call) -> Json:
    games = [game_type.entry() for game_type in call.app.registry.listed()]
    return {"server": call.app.is_served, "games": games, "limits": limits.FOR_THE_PAGE}


def details(call: Call) -> Json:
    game_type = call.app.registry.game(call.text("game"))
    found = game_type.entry() | {
        "layout": game_type.layout,
        "frame": frame_of(game_type.presentation, Board(game_type.start)),
        "formats": [
            {"name": kind.name, "suffix": kind.suffixes[0]} for kind in files.formats_for(game_type)
        ],
        "trained": weights_for(game_type.start) is not None,
        "can_set_up": game_type.presentation.can_set_up,
        "openings": sorted(known.lines) if (known := named_openings(game_type.start)) else [],
    }
    if len(game_type.sides) == 1:
        return found | {"levels": [], "top_rating": None, "adaptive": None, "more": []}
    ladder = game_type.ladder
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
        "adaptive": Rating(call.app.store, game_type, call.visitor).to_json(),
        "more": [
            {"player": player, "name": name} for player, name in built_in_players(game_type).items()
        ],
    }


def name_in(call: Call) -> str:
    """The name that a person gives, on one line."""
    return " ".join(printable(call.text("name", "", most=limits.NAME_CHARACTERS)).split())


def take_settings(call: Call, game: Game) -> None:
    """Apply the think time, pace and pause that the request gives."""
    game.think_seconds = call.number("think_seconds", *limits.THINK_SECONDS, game.think_seconds)
    game.pace_seconds = call.number("pace_seconds", *limits.PACE_SECONDS, game.pace_seconds)
    game.paused = call.flag("paused", game.paused)


def _first_position(call: Call) -> tuple[GameType, GameTree]:
    registry = call.app.registry
    if call.has("record"):
        record = files.read_record(call.params["record"], registry)
        check_size(record)
        return registry.game(record.game), GameTree(record)
    game_type = registry.game(call.text("game")) if call.has("game") else registry.listed()[0]
    moves = call.params.get("moves")
    if isinstance(moves, list):
        check_size(Record(game_type.name, game_type.start, moves))
    moves = moves if isinstance(moves, list) else call.text("moves", "")
    board = board_of(game_type.start, call.text("position", "") or None, moves)
    return game_type, GameTree(Record.of(board, game_type.recorded_as, game_type.start), board)


def _clock(call: Call) -> GameClock | None:
    if not (call.has("clock_seconds") or call.has("increment_seconds")):
        return None
    seconds = call.number("clock_seconds", *limits.CLOCK_SECONDS)
    return GameClock.start(seconds, call.number("increment_seconds", *limits.INCREMENT_SECONDS, 0))


def create(call: Call) -> Json:
    game_type, tree = call.prepared
    if game_type.page != "board":
        raise InputError(f"{game_type.presentation.title} has a page of its own, and is not stored")
    named = files.seats_in(tree.record, game_type)
    players = call.each_side("seats", named or [HUMAN, ADAPTIVE][: len(game_type.sides)])
    seats = [new_seat(game_type, player, call.visitor, name_in(call)) for player in players]
    game = Game(game_type, tree, seats, call.visitor, [call.visitor], clock=_clock(call))
    game.paused = call.has("record")
    take_settings(call, game)
    call.app.repository.check_room(call.visitor)
    call.app.repository.add(game)
    return call.app.view(game.id, call.visitor)


def rematch(call: Call) -> Json:
    repository, old = call.app.repository, call.game()
    old.check_control(call.visitor)
    old.check_rules()
    if old.rematch is None or call.app.store.load(old.rematch) is None:
        repository.check_room(call.visitor)
        new, replaced = old.next_game(), old.rematch
        repository.add(new)

        def point(game: Game) -> None:
            if game.rematch == replaced:
                game.rematch = new.id

        # If both people ask at once, one new game has to go.
        if (old := repository.change(old, point)).rematch != new.id:
            repository.delete(new.id)
    return call.app.view(repository.current(str(old.rematch)).id, call.visitor)


def join(call: Call) -> Json:
    def take_seat(game: Game) -> None:
        game.join(call.visitor, call.text("invite"), name_in(call))

    game = call.game()
    if not game.is_controlled_by(call.visitor):
        call.app.repository.check_room(call.visitor)
        call.app.repository.change(game, take_seat)
    return call.app.view(game.id, call.visitor)


def my_games(call: Call) -> Json:
    app, offset = call.app, call.whole("offset", 0, _LARGEST_OFFSET, 0)
    documents = app.repository.documents_of(call.visitor, offset)
    games = [summary_of(document, app.registry, call.visitor) for document in documents]
    return {"games": games, "total": app.store.count_held_by(call.visitor)}


def remove(call: Call) -> Json:
    call.app.repository.remove(call.text("id"), call.visitor)
    return {}


ROUTES: Final = (
    Route("GET", "api/catalog", catalog, "The games on offer, and the limits."),
    Route("GET", "api/catalog/{game}", details, "A game's board, opponents and formats."),
    Route("GET", "api/games", my_games, "Your games, newest first: offset."),
    Route(
        "POST",
        "api/games",
        create,
        "Start a game: game, seats, position, moves, record, name, clock_seconds.",
        prepare=_first_position,
    ),
    Route("DELETE", "api/games/{id}", remove, "Take a game off your list."),
    Route("POST", "api/games/{id}/join", join, "Take the open seat: invite, name."),
    Route("POST", "api/games/{id}/rematch", rematch, "A new game with the sides swapped."),
)
