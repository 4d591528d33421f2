"""Tetris's routes. They store nothing: the page holds the position, the seed and the count."""

import functools
import time
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from plyground.game import Board, InputError
from plyground.games.tetris.dealers import GivenPiece
from plyground.games.tetris.events import Dealt, Ended, Event, Placed
from plyground.games.tetris.house import HOUSE_PLAYERS
from plyground.games.tetris.pieces import NAMES, NO_PIECE, ROTATIONS, Cells
from plyground.games.tetris.planner import LOOKAHEADS, Planner
from plyground.games.tetris.rules import Tetris, start
from plyground.games.tetris.stream import DEALERS, Game, landing
from plyground.play.app import limits
from plyground.play.app.routing import Call, Json, Route
from plyground.play.app.tasks import Control, Task
from plyground.play.tetris.reasons import Candidate, reasons
from plyground.play.tetris.session import Steering
from plyground.validation import one_of

# Each size is compiled apart, so a request may choose only among these.
_SIZES: Final = {"tetris": (10, 20), "tetris:10x10": (10, 10)}
_MOST_DROPS: Final = 250
_STRIDE: Final = 25
# A batch ends early after this long, so that it keeps nobody else waiting.
_BATCH_SECONDS: Final = 0.2
_POSITION_CHARACTERS: Final = 300
_PIECES_SHOWN: Final = 2
_PLAYERS_KEPT: Final = 4


class _GameArguments(NamedTuple):
    """The arguments of a `Game`."""

    state: Tetris
    dealer: str
    seed: int
    pieces: int


class _PlayerOptions(NamedTuple):
    """A house player and its effort."""

    name: str
    preview: int
    lookahead: str


@functools.lru_cache(maxsize=_PLAYERS_KEPT)
def _player(choice: _PlayerOptions) -> Planner:
    return HOUSE_PLAYERS[choice.name](preview=choice.preview, lookahead=choice.lookahead)


def _player_options(call: Call) -> _PlayerOptions:
    name = one_of('"player"', call.text("player", "classic"), HOUSE_PLAYERS)
    usual = HOUSE_PLAYERS[name]()
    lookahead = one_of('"lookahead"', call.text("lookahead", usual.lookahead), LOOKAHEADS)
    return _PlayerOptions(name, call.whole("preview", 0, 1, usual.preview), lookahead)


def _state(call: Call, field: str = "position") -> Tetris:
    first = start(*_SIZES[one_of('"game"', call.text("game", "tetris"), _SIZES)])
    if not call.has(field):
        return first
    state = first.from_text(call.text(field, most=_POSITION_CHARACTERS))
    if state.over or state.pieces_shown() < _PIECES_SHOWN:
        raise InputError(f'"{field}" must be of a game that goes on, and end with two pieces')
    return state


def _game_arguments(call: Call) -> _GameArguments:
    dealer = one_of('"dealer"', call.text("dealer", "uniform"), DEALERS)
    seed, pieces = (call.whole(name, 0, limits.LARGEST_COUNT, 0) for name in ("seed", "pieces"))
    return _GameArguments(_state(call), dealer, seed, pieces)


def options(call: Call) -> Json:
    usual = {name: factory() for name, factory in HOUSE_PLAYERS.items()}
    return {
        "sizes": [{"game": game, "width": w, "height": h} for game, (w, h) in _SIZES.items()],
        "players": [
            {"name": name, "preview": player.preview, "lookahead": player.lookahead}
            for name, player in usual.items()
        ],
        "dealers": list(DEALERS),
        "shapes": _shapes_json(),
        "most_drops": _MOST_DROPS,
    }


def drops(call: Call) -> Task:
    return Task(
        _drop,
        (_game_arguments(call), _player_options(call), call.whole("count", 0, _MOST_DROPS, 1)),
    )


def _drop(
    control: Control, arguments: _GameArguments, choice: _PlayerOptions, count: int
) -> Iterator[Json]:
    game, deadline = Game(*arguments), time.monotonic() + _BATCH_SECONDS
    game.deal()
    first, before, events = game.state, game.pieces, []
    while (left := before + count - game.pieces) and not game.state.over:
        events += game.drop(_player(choice), min(left, _STRIDE))
        if control.stopped or time.monotonic() > deadline:
            break
    made = list(_drops_json(events, before))
    yield {"before": _standing_json(first, before), "drops": made, "done": True}


def place(call: Call) -> Task:
    move = call.text("move") if call.has("move") else None
    rival = _state(call, "rival") if call.has("rival") else None
    return Task(_place, (_game_arguments(call), move, rival, _player_options(call)))


def _place(
    control: Control,
    arguments: _GameArguments,
    move: str | None,
    rival: Tetris | None,
    choice: _PlayerOptions,
) -> Iterator[Json]:
    game = Game(*arguments)
    game.deal()
    before = game.pieces
    reply: Json = {"before": _standing_json(game.state, before), "drop": None, "rival": None}
    if move is not None:
        (reply["drop"],) = _drops_json(game.place(move), before)
    if move is not None and rival is not None:
        # A hostile dealer looks only at the person's stack, and the rival gets the same piece.
        dealer = arguments.dealer if game.state.over else GivenPiece(game.state.upcoming)
        beside = Game(rival, dealer, arguments.seed, before)
        events = beside.place(_player(choice)(Board(beside.state)))
        (reply["rival"],) = _drops_json(events, before)
    yield reply | {"hand": _hand_json(game.state), "done": True}


def why(call: Call) -> Task:
    return Task(_explain, (_state(call), _player_options(call)))


def _explain(control: Control, state: Tetris, choice: _PlayerOptions) -> Iterator[Json]:
    weighed = reasons(_player(choice), state)
    yield {"candidates": list(map(_candidate_json, weighed)), "done": True}


def samples() -> Iterator[tuple[str, str, Json]]:
    """The cheapest requests that between them use every compiled search that the page can."""
    for game in _SIZES:
        for name in HOUSE_PLAYERS:
            fields = {"game": game, "player": name, "preview": 0, "lookahead": "none"}
            yield "POST", "api/solo/drops", fields
            yield "POST", "api/solo/why", fields | {"position": "O O"}


ROUTES: Final = (
    Route("GET", "api/solo", options, "Tetris's sizes, players, dealers and pieces."),
    Route("POST", "api/solo/drops", drops, "A player's next placements from a position."),
    Route(
        "POST", "api/solo/place", place, "A person's placement, and a rival's on the same piece."
    ),
    Route("POST", "api/solo/why", why, "The placements that a player weighs, with their scores."),
)


def _listed(cells: Cells) -> list[list[int]]:
    return sorted(map(list, cells))


def _name(piece: int) -> str | None:
    return None if piece == NO_PIECE else NAMES[piece]


def _shapes_json() -> Json:
    """Each piece as it appears."""
    return {name: _listed(turns[0]) for name, turns in zip(NAMES, ROTATIONS, strict=True)}


def _standing_json(state: Tetris, pieces: int) -> Json:
    """Where a game stands after so many pieces."""
    return {
        "position": state.position_text(),
        "pieces": pieces,
        "lines": state.lines,
        "piece": _name(state.piece),
        "next": _name(state.upcoming),
        "over": bool(state.over),
    }


def _drops_json(events: Iterable[Event], pieces_before: int) -> Iterator[Json]:
    """Each placement, and where the game stands once the next piece is dealt."""
    pieces, placement = pieces_before, None
    for event in events:
        if isinstance(event, Placed | Ended):
            pieces, placement = pieces + 1, event
        if placement and isinstance(event, Dealt | Ended):
            yield {
                "move": placement.move,
                "piece": placement.piece,
                "cells": _listed(placement.cells),
                "cleared": list(placement.cleared) if isinstance(placement, Placed) else [],
                "after": _standing_json(event.state, pieces),
            }


def _hand_json(state: Tetris) -> Json | None:
    """Every placement, with those that a shift or a turn leads to, and the one to start from."""
    if state.over:
        return None
    grid, holds = state.GRID, {}
    for action in state.actions():
        held = Steering(grid.placement(action), grid.WIDTH)
        steps = {"left": held.shifted(-1), "right": held.shifted(1), "turn": held.turned(1)}
        holds[str(held.placement)] = {
            "cells": _listed(landing(state, action)),
            **{name: str(step.placement) for name, step in steps.items()},
        }
    return {"first": str(Steering.centred(state.piece, grid.WIDTH).placement), "holds": holds}


def _candidate_json(weighed: Candidate) -> Json:
    """One of the `reasons`."""
    return weighed._asdict() | {
        "cells": _listed(weighed.cells),
        "next_cells": _listed(weighed.next_cells),
        "terms": [term._asdict() for term in weighed.terms],
    }
