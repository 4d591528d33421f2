"""A game as a document in the store. Its record is that of a saved file, in the native format."""

import contextlib
import dataclasses
from typing import Final

from plyground.game import Board, InputError
from plyground.game.notation import read_position
from plyground.play.game_tree import GameTree
from plyground.play.model.clock import GameClock
from plyground.play.model.errors import NewerFormatError
from plyground.play.model.game import Game, Proposal, ProposalKind
from plyground.play.model.registry import GameRegistry, GameType
from plyground.play.model.seats import Seat
from plyground.play.model.store import Json
from plyground.records import Record
from plyground.records.native_format import to_json
from plyground.records.record import RESIGNATION, Line

FORMAT: Final = 2

_PLAIN_FIELDS: Final = (
    *("id", "version", "step", "updated", "owner", "holders", "invite", "rematch"),
    *("think_seconds", "pace_seconds", "paused", "single_step", "problem"),
    *("outcome", "is_rated", "rating"),
)


def to_document(game: Game) -> Json:
    """The game as plain data. It has `ply` and `turn`, so that listing games needs no rules."""
    tree = game.tree
    return {
        "format": FORMAT,
        **{name: getattr(game, name) for name in _PLAIN_FIELDS},
        "game": game.type.name,
        "seats": [vars(seat) for seat in game.seats],
        "ply": len(tree.record.moves),
        "turn": None if tree.has_result else tree.board.turn,
        "clock": game.clock and dataclasses.asdict(game.clock),
        "proposal": game.proposal and game.proposal._asdict(),
        "declined": game.declined and game.declined._asdict(),
        "record": to_json(tree.record),
    }


def from_document(document: Json, registry: GameRegistry, older: Game | None = None) -> Game:
    """The game that a document of any format holds. An older version of it saves the replay."""
    if document["format"] > FORMAT:
        raise NewerFormatError("a newer Plyground stored this game. Update to open it")
    game_type, is_first_format = registry.game(document["game"]), document["format"] == 1
    read = _first_format_record if is_first_format else _record
    record = read(document["record"], game_type)
    fields = {name: document[name] for name in _PLAIN_FIELDS}
    seats = [Seat(**seat) for seat in document["seats"]]
    try:
        if record.position:
            record.start = read_position(game_type.start, record.position)
        tree = GameTree(record, older.tree.board if older and not older.outdated_record else None)
        tree.board_at(record.moves)
        tree.board_at(tree.line)
    except InputError as error:
        game = Game(game_type, _legal_part(record), seats, **fields, outdated_record=record)
        game.halt(
            f"This game's rules have changed since it was played ({error}). "
            "It is shown as far as they allow, and Save gives all of it."
        )
        return game
    game = Game(game_type, tree, seats, **fields)
    if is_first_format:
        _upgrade(game, document)
    else:
        game.clock = document["clock"] and GameClock(**document["clock"])
        game.proposal, game.declined = (_proposal(document[k]) for k in ("proposal", "declined"))
    game.note_result()
    return game


def _proposal(data: Json | None) -> Proposal | None:
    if data is None:
        return None
    line = tuple(data["line"])
    return Proposal(ProposalKind(data["kind"]), data["asker"], line, data["ply"], data["number"])


def _record(data: Json, game_type: GameType) -> Record:
    """The inverse of `to_json`. Unlike the reader of files, it replays and refuses nothing."""
    main: Line = tuple(data["moves"])
    variations = data.get("variations", [])
    lines = [(*main[: variation["ply"]], *variation["moves"]) for variation in variations]
    comments = {
        line[: int(ply)]: text
        for line, part in zip((main, *lines), (data, *variations), strict=True)
        for ply, text in part.get("comments", {}).items()
    }
    current = None if data.get("current") is None else tuple(data["current"])
    return _with_lines(data, game_type, lines, comments, current)


def _first_format_record(data: Json, game_type: GameType) -> Record:
    comments = {tuple(path): text for path, text in data["comments"]}
    return _with_lines(data, game_type, list(map(tuple, data["variations"])), comments, None)


def _with_lines(
    data: Json,
    game_type: GameType,
    variations: list[Line],
    comments: dict[Line, str],
    current: Line | None,
) -> Record:
    return Record(
        game_type.recorded_as,
        game_type.start,
        list(data["moves"]),
        data.get("position"),
        tuple(data.get("players", ())),
        data.get("result"),
        dict(data.get("tags", {})),
        variations,
        comments,
        current,
    )


def _legal_part(record: Record) -> GameTree:
    board = Board(record.start)
    with contextlib.suppress(InputError):
        if record.position:
            board = Board(read_position(record.start, record.position))
        for move in record.moves:
            board.push(move)
    return GameTree(Record(record.game, record.start, board.moves, players=record.players), board)


def _upgrade(game: Game, document: Json) -> None:
    """Bring in the ply in play and a resignation, which 0.1.0 and 0.2.0 kept beside the record."""
    tree, loser = game.tree, document["resigned"]
    main, variations = tuple(tree.record.moves), tree.record.variations
    if loser is not None:
        tree.record.result = None
    tree.go_to(main, document["ply"])
    if loser is not None:
        tree.forfeit(loser, RESIGNATION)
    game.outcome = None
    if asked := document.get("takeback"):
        line = main if asked["line"] is None else variations[asked["line"]]
        is_resignation = loser is not None and (line, asked["ply"]) == (main, tree.ply)
        kind = ProposalKind.REOPEN if is_resignation else ProposalKind.GO_TO
        game.proposal = Proposal(kind, asked["asker"], line, asked["ply"], game.version)
