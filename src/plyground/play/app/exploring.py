"""The explorer's panel, and openings to start a game from. Each is a task."""

import collections
import hashlib
import threading
import time
from collections.abc import Iterator
from typing import Final, NamedTuple

from plyground.explorer.index import Continuation, Explorer
from plyground.explorer.openings import opening_boards
from plyground.files import game_files, saved_games
from plyground.game import Board, InputError
from plyground.play.app import files, limits
from plyground.play.app.routing import Call, Json, Route
from plyground.play.app.tasks import Control, Task, TaskLength
from plyground.play.wording import sentence
from plyground.records import RecordError

_LISTED_GAMES: Final = 20
_KEPT_FILES: Final = 2
_TOKEN_CHARACTERS: Final = 64


class _Indexed(NamedTuple):
    explorer: Explorer
    problems: list[str]


# No file is stored. A process keeps its last indexes, and a page sends its file again on request.
_kept: collections.OrderedDict[tuple[str, str], _Indexed] = collections.OrderedDict()
_lock: Final = threading.Lock()


def explore(call: Call) -> Task:
    game = call.game()
    arguments = (game.type.reference, game.tree.board_at(game.tree.line[: call.ply_in(game)]))
    if not (call.has("data") or call.has("text")):
        # This is quick, but only the process of the lasting tasks has the index.
        return Task(
            _answer, (*arguments, call.text("token", most=_TOKEN_CHARACTERS)), TaskLength.LASTING
        )
    upload = files.upload_in(call)
    token = hashlib.sha256(repr(upload).encode()).hexdigest()
    return Task(_answer, (*arguments, token, upload), TaskLength.LASTING)


def _answer(
    control: Control, game: str, board: Board, token: str, upload: files.Upload | None = None
) -> Iterator[Json]:
    found = _kept.get((game, token)) or (upload and _index(control, game, upload))
    if found is None:
        yield {"needs_file": True, "done": True}
        return
    with _lock:
        _kept[game, token] = found
        _kept.move_to_end((game, token))
        if len(_kept) > _KEPT_FILES:
            _kept.popitem(last=False)
    moves = list(map(_row, found.explorer.continuations(board, _LISTED_GAMES)))
    facts = {"token": token, "count": len(found.explorer), "problems": found.problems}
    yield facts | {"ply": len(board.states) - 1, "moves": moves, "done": True}


def _index(control: Control, game: str, upload: files.Upload) -> _Indexed:
    deadline = time.monotonic() + limits.READING_SECONDS
    problems: list[RecordError] = []

    def report(error: RecordError) -> None:
        if len(problems) < limits.LISTED_PROBLEMS:
            problems.append(error)

    def entries() -> Iterator[game_files.Entry | RecordError]:
        for entry in upload.entries(game):
            if control.stopped or time.monotonic() > deadline:
                raise InputError(
                    f"{upload.name} has too many games to read here; use the command line"
                )
            yield entry

    if not (explorer := saved_games.indexed(entries(), upload.name, game, report)):
        raise problems[0]
    return _Indexed(explorer, list(map(sentence, problems)))


def _row(found: Continuation) -> Json:
    return found._asdict() | {
        "move": str(found.move),
        "mirrors": list(map(str, found.mirrors)),
        "listed": [each._asdict() for each in found.listed],
    }


def opening(call: Call) -> Task:
    start = Board(call.app.registry.game(call.text("game")).start)
    return Task(
        _opening, (start, call.text("name", most=limits.NAME_CHARACTERS)), TaskLength.LASTING
    )


def _opening(control: Control, start: Board, name: str) -> Iterator[Json]:
    board = next(opening_boards(start, name, None))
    yield {"moves": list(map(str, board.moves)), "done": True}


ROUTES: Final = (
    Route(
        "POST",
        "api/games/{id}/explore",
        explore,
        "The moves that a file's games played here: ply, and token or a file as for api/files.",
        takes_a_file=True,
    ),
    Route("GET", "api/catalog/{game}/opening", opening, "A named or a balanced opening: name."),
)
