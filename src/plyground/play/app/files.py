"""The routes that save a game, read a file or pasted text, and set up a position."""

import base64
import contextlib
import io
import json
import re
import time
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Final, NamedTuple

from plyground.catalog import formats
from plyground.catalog.games import board_of, named_game
from plyground.files import game_files
from plyground.files.game_files import Entry
from plyground.game import Board, InputError, InvalidPositionError
from plyground.game.diagram import Piece
from plyground.game.diagram.layout import MAX_PLACES
from plyground.game.diagram.notation import MAX_COUNT
from plyground.game.errors import quoted
from plyground.game.notation import player_name, read_position
from plyground.game.presentation import EMPTY, NOBODYS, Presentation
from plyground.play.app import limits
from plyground.play.app.errors import ApiError
from plyground.play.app.routing import Call, Json, Route
from plyground.play.app.tasks import Control, Task, TaskLength
from plyground.play.model.frames import frame_of
from plyground.play.model.registry import GameRegistry, GameType
from plyground.play.model.seats import player_named
from plyground.play.wording import sentence
from plyground.records import Format, Record, RecordError
from plyground.records.native_format import NATIVE, to_json
from plyground.records.record import printable
from plyground.validation import one_of

_POSITION: Final = "position"
# Text with slashes and no brackets was meant as a position, so its fault as one is what counts.
_ROWS: Final = re.compile(rb"[^/{\[(]*(/[^/{\[(]*){2,}")
_MOST_GAMES: Final = 100_000
_MOST_OWNERS: Final = 4 * MAX_PLACES  # with the walls between them
_MOST_IN_HAND: Final = 999
_NAME_CHARACTERS: Final = 255
_ID_IN_NAME: Final = 6
_NAME_PARTS: Final = 4  # a family, and up to three numbers
_ENCODINGS: Final = {
    "utf-8": game_files.UTF_8,
    "utf-16": "utf-16",
    "cp1252": "cp1252",
    "cp932": "cp932",
}


class Upload(NamedTuple):
    """A file that a page has sent."""

    content: bytes
    name: str
    encoding: str
    beside: Mapping[str, bytes]  # by their names in lower case

    def entries(self, game: str | None) -> Iterator[Entry | RecordError]:
        """Its games, read as this game's, or with None as the file says."""
        return game_files.read_entries(
            io.BytesIO(self.content),
            self.name,
            game=game,
            encoding=self.encoding,
            beside=lambda other: self.beside.get(other.lower()),
        )


def formats_for(game_type: GameType) -> list[Format]:
    """The formats in which the game can be saved."""
    return formats.formats_for(Record(game_type.name, game_type.start))


def save(call: Call) -> Json:
    game, name = call.game(), call.text("format", NATIVE.name)
    stem = re.sub(r"\W+", "-", f"{game.type.name}-{game.id[:_ID_IN_NAME]}")
    if name == _POSITION:
        board = game.tree.board_at(game.tree.line[: call.ply_in(game)])
        return {
            "name": f"{stem}.txt",
            "text": game_files.position_file(game.type.recorded_as, board),
        }
    kind, record = formats.writable_format(name, game.type.start), game.record_to_save()
    formats.check_fit(kind, record)
    assert kind.write is not None
    return {"name": stem + kind.suffixes[0], "text": "".join(kind.write([record]))}


def seats_in(record: Record, game_type: GameType) -> list[str] | None:
    """Who would go on with an unfinished game, if its record names the players."""
    if record.result is not None or len(record.players) != len(game_type.sides):
        return None
    return [player_named(game_type, name) for name in record.players]


def _game_in_file_name(name: str, registry: GameRegistry) -> str | None:
    """The game of a file that `save` named, such as "tictactoe-5-5-4-Ab3xYz.txt"."""
    family, *rest = re.split(r"\W+", name)[:_NAME_PARTS]
    variants = (f"{family}:{','.join(rest[:count])}" for count in range(len(rest), 0, -1))
    for candidate in (*variants, "-".join([family, *rest[:1]]), family):
        with contextlib.suppress(InputError):
            return registry.game(candidate).reference
    return None


def read_record(record: object, registry: GameRegistry) -> Record:
    """One game in the native format, as `load` gives it."""
    if not (isinstance(record, dict) and isinstance(record.get("game"), str)):
        raise InputError(f'"record" must be a game as api/files gives it, not {quoted(record)}')
    if len(text := json.dumps(record)) > limits.RECORD_CHARACTERS:
        raise InputError(f"a game here takes at most {limits.RECORD_CHARACTERS:,} characters")
    game = registry.game(record["game"]).reference
    entries = game_files.read_entries(io.BytesIO(text.encode()), "the record", game=game)
    return game_files.only_record(entries, "the record", game)


def _bytes_of(encoded: object, name: str) -> bytes:
    try:
        return base64.b64decode(encoded, validate=True)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise InputError(f'"{name}" must be in base64, not {quoted(encoded)}') from None


def upload_in(call: Call) -> Upload:
    """The file of a request, as `text` or as `data`."""
    if call.has("data"):
        content = _bytes_of(call.params["data"], "data")
    else:
        content = call.text("text", most=2 * limits.UPLOAD_BYTES).encode(errors="replace")
    if not isinstance(others := call.params.get("beside") or {}, dict):
        raise InputError(f'"beside" must give files by name, not {quoted(others)}')
    beside = {name.lower(): _bytes_of(data, "beside") for name, data in others.items()}
    if len(content) + sum(map(len, beside.values())) > limits.UPLOAD_BYTES:
        raise ApiError(
            f"That is over {limits.UPLOAD_BYTES:,} bytes. The command line reads any size.",
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        )
    name = printable(call.text("name", "", most=_NAME_CHARACTERS)) or "the text"
    encoding = one_of('"encoding"', call.text("encoding", "utf-8").lower(), _ENCODINGS)
    return Upload(content, name, _ENCODINGS[encoding], beside)


def load(call: Call) -> Task:
    registry, upload = call.app.registry, upload_in(call)
    pick = str(call.whole("pick", 1, _MOST_GAMES)) if call.has("pick") else None
    likely = [registry.game(call.text("game")).reference] if call.has("game") else []
    if saved_as := _game_in_file_name(upload.name, registry):
        likely.insert(0, saved_as)
    games = list(dict.fromkeys([*likely, None, *(own.reference for own in registry.own.values())]))
    boards = {t.reference: t.presentation.title for t in registry.listed() if t.page == "board"}
    length = (
        TaskLength.LASTING if len(upload.content) > limits.RECORD_CHARACTERS else TaskLength.BRIEF
    )
    return Task(_read, (upload, games, boards, pick), length)


def _read(
    control: Control,
    upload: Upload,
    games: list[str | None],
    boards: dict[str, str],
    pick: str | None,
) -> Iterator[Json]:
    """Read the file as one of each game in turn. None lets the file say which it is.

    Failing that, it may be a position of any of the `boards`, which are given with their titles.
    """
    content, name = upload.content, upload.name
    deadline = time.monotonic() + limits.READING_SECONDS
    errors: list[InputError] = []
    for game in games:
        try:
            if record := _lone_position(upload, game):
                yield _listing([Entry(1, record)], [])
                return
        except InvalidPositionError as error:
            if _ROWS.fullmatch(content):
                errors.append(error)
        entries: list[Entry] = []
        problems: list[RecordError] = []
        for entry in game_files.select(upload.entries(game), pick, name):
            if isinstance(entry, Entry):
                entries.append(entry)
            else:
                problems.append(entry)
            is_too_much = time.monotonic() > deadline or len(entries) + len(problems) > _MOST_GAMES
            if control.stopped or is_too_much:
                raise InputError(f"{name} has too many games to read here; use the command line")
        if entries:
            yield _listing(entries, problems)
            return
        errors.append(problems[0])
    if not (fitting := _positions_of_any(upload, boards)):
        raise errors[0]
    chosen = list(game_files.select(fitting, pick, name))
    yield _listing([entry for entry in chosen if isinstance(entry, Entry)], [])


def _positions_of_any(upload: Upload, boards: dict[str, str]) -> list[Entry]:
    """The upload as a position of each game that it fits, under their titles if several do."""
    records = {}
    for game, title in boards.items():
        with contextlib.suppress(InvalidPositionError):
            if record := _lone_position(upload, game):
                records[title] = record
    for title, record in records.items() if len(records) > 1 else ():
        record.tags["Event"] = f"A position of {title}"
    return [Entry(number, record) for number, record in enumerate(records.values(), 1)]


def _lone_position(upload: Upload, game: str | None) -> Record | None:
    if game is None or len(upload.content) > limits.TEXT_CHARACTERS:
        return None
    text = upload.content.decode(upload.encoding, "replace").strip()
    name, start = named_game(game)
    # What follows a semicolon is a comment to a position, but here it may be more positions.
    if "\n" in text.partition(";")[2]:
        return None
    return Record.of(board_of(start, text, ()), name, start)


def _listing(entries: list[Entry], problems: list[RecordError]) -> Json:
    is_lone = len(entries) == 1 and not problems
    games = [
        {
            "number": number,
            "title": record.title,
            "game": record.game,
            "plies": len(record.moves),
            "result": _result(record),
        }
        for number, record in entries
    ]
    return {
        "count": len(games),
        "games": games,
        "problems": [sentence(problem) for problem in problems[: limits.LISTED_PROBLEMS]],
        "record": _in_unicode(to_json(entries[0].record)) if is_lone else None,
        "done": True,
    }


def _in_unicode(data: Json) -> Json:
    """The data without lone surrogates, which JSON's escapes can spell and no reply can carry."""
    return dict(json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace")))


def _result(record: Record) -> str | None:
    if not record.result:
        return None if record.result is None else "Draw"
    margin = f"+{abs(record.result):g}" if abs(record.result) != 1 else "wins"
    return f"{player_name(record.start, int(record.result < 0))} {margin}"


def _pieces(call: Call, presentation: Presentation) -> list[Piece | None]:
    names, owners = presentation.layout.names, call.text("owners", most=_MOST_OWNERS)
    if len(owners) != len(names) or owners.strip(f"01{EMPTY}{NOBODYS}"):
        raise InputError(f'"owners" must have 0, 1 or a dot for {len(names)} squares')
    kinds, counts = (call.params.get(field) or {} for field in ("kinds", "counts"))
    if not (isinstance(kinds, dict) and isinstance(counts, dict)):
        raise InputError('"kinds" and "counts" must be objects, by the names of squares')

    def piece(name: str, owner: str) -> Piece | None:
        if owner == EMPTY:
            return None
        own = call._replace(params={"kinds": kinds.get(name, ""), "counts": counts.get(name)})
        count = own.whole("counts", 0, MAX_COUNT) if name in counts else None
        return Piece(None if owner == NOBODYS else int(owner), own.text("kinds", ""), count)

    pieces = list(map(piece, names, owners))
    if first := presentation.diagram(presentation.start):
        first.check_pieces(pieces)
    return pieces


def set_up(call: Call) -> Json:
    game_type = call.app.registry.game(call.text("game"))
    presentation = game_type.presentation
    pieces = _pieces(call, presentation)
    counts = (call._replace(params={"hands": each}) for each in call.each_side("hands", [0, 0]))
    hands = [count.whole("hands", 0, _MOST_IN_HAND) for count in counts]
    turn = call.whole("turn", 0, 1, 0)
    board = Board(read_position(game_type.start, presentation.position(pieces, turn, hands)))
    if not board.legal_actions:
        raise InputError("in this position the game is over, so there is nothing to play")
    if call.has("turn") and board.turn != turn:
        mover = presentation.sides[board.turn]
        raise InputError(f"the sides take turns, so with these pieces it is {mover}'s move")
    return {"position": board.position(), "frame": frame_of(presentation, board)}


ROUTES: Final = (
    Route("GET", "api/games/{id}/file", save, "The game or a position as text: format, ply."),
    Route(
        "POST",
        "api/files",
        load,
        "Read a file: text or data, name, game, pick, beside, encoding.",
        takes_a_file=True,
    ),
    Route(
        "POST", "api/setup", set_up, "Check a position: game, owners, kinds, counts, turn, hands."
    ),
)
