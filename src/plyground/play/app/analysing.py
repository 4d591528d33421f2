"""Hints, live analysis, the review and the search view. Each is a task."""

import time
from collections.abc import Iterator
from typing import Final

from plyground.game import Board, InputError, State
from plyground.play.app import limits
from plyground.play.app.opponents import StopFlag, borrow_player
from plyground.play.app.routing import Call, Json, Route
from plyground.play.app.tasks import Control, Task, TaskLength
from plyground.play.model.seats import ENGINE
from plyground.play.wording import describe_score
from plyground.records import Record
from plyground.review.annotation import Reviewer, Scale
from plyground.review.report import Review
from plyground.search.engine import Engine
from plyground.search.limits import Limit
from plyground.search.results import Analysis, ScoredMove
from plyground.tree.trace import trace_search

# A page cannot show results quicker than this, and the first depths take microseconds.
_LEAST_INTERVAL: Final = 0.08
_REVIEW_SECONDS: Final = 6
_REVIEW_MEGABYTES: Final = 16
_DIGITS: Final = 3

_searched: set[type] = set()


def _preparing_notice(state: State) -> Iterator[Json]:
    if type(state) not in _searched:
        yield {"preparing": "Preparing the engine. The first time, that takes some seconds."}


def _position(call: Call) -> tuple[Board, State]:
    game = call.game()
    return game.tree.board_at(game.tree.line[: call.ply_in(game)]), game.type.start


def _depth(call: Call, most: int) -> int | None:
    return call.whole("depth", 1, most) if call.has("depth") else None


def hint(call: Call) -> Task:
    seconds = call.game().think_seconds
    return Task(_analyse, (*_position(call), seconds, False), TaskLength.TIMED)


def analysis(call: Call) -> Task:
    seconds = call.number("seconds", *limits.THINK_SECONDS, limits.ANALYSIS_SECONDS)
    return Task(_analyse, (*_position(call), seconds, True), TaskLength.LASTING)


def _analyse(
    control: Control, board: Board, start: State, seconds: float, every_move: bool
) -> Iterator[Json]:
    yield from _preparing_notice(start)
    scale, ply = Scale.of(start), len(board.states) - 1
    with borrow_player(ENGINE, "", board, control) as engine:
        assert isinstance(engine, Engine)
        shown, limit, stop = -_LEAST_INTERVAL, Limit(seconds), StopFlag(control)
        # A hint shows only the last result, and each one takes milliseconds to describe.
        results = (
            engine.analysis(board, limit, every_move=True, stop=stop)
            if every_move
            else [engine.analyse(board, limit, stop=stop)]
        )
        for result in results:
            _searched.add(type(start))
            if every_move and result.seconds >= shown + _LEAST_INTERVAL:
                shown = result.seconds
                yield _report(result, scale, ply) | {"done": False}
    yield _report(result, scale, ply) | {"done": True}


def _report(result: Analysis, scale: Scale, ply: int) -> Json:
    moves = [
        {
            "move": str(each.move),
            "score": round(each.score, _DIGITS),
            "text": describe_score(each),
            "short": _short(each, scale),
            "exact": each.exact,
            "chance": round(_chance(each, scale), _DIGITS),
            "line": list(map(str, each.line)),
        }
        for each in result.moves
    ]
    work = {"depth": result.depth, "nodes": result.nodes, "seconds": round(result.seconds, _DIGITS)}
    return {"ply": ply, **work, "moves": moves}


def _chance(move: ScoredMove, scale: Scale) -> float:
    return scale.chance(scale.value(move))


def _short(move: ScoredMove, scale: Scale) -> str:
    """A score that fits on a square."""
    if move.proven and not scale.counts_margins:
        return f"{move.proven[0].upper()}{move.plies or ''}"
    if move.exact:
        return f"{move.score:+.3g}" if move.score else "="
    if scale.is_expected and abs(move.score) < 1:
        return f"{round(move.score, 2) or 0:+.2f}".replace("0.", ".")
    digits = 1 if abs(move.score) < 10 else 0
    return f"{round(move.score, digits) or 0:+.{digits}f}"


def review(call: Call) -> Task:
    record = call.game().tree.record_of_line()
    if not record.moves:
        raise InputError("there is no move to review yet")
    return Task(_review, (record, _depth(call, limits.REVIEW_DEPTH)), TaskLength.LASTING)


def _review(control: Control, record: Record, depth: int | None) -> Iterator[Json]:
    yield from _preparing_notice(record.start)
    seconds = None if depth else _REVIEW_SECONDS
    reviewer = Reviewer(time=seconds, depth=depth, threads=control.threads, hash=_REVIEW_MEGABYTES)
    notes, shown = [], 0.0
    for note in reviewer.notes_from_the_end(record):
        _searched.add(type(record.start))
        notes.append(note)
        if control.stopped:
            return
        if time.monotonic() >= shown + _LEAST_INTERVAL:
            shown = time.monotonic()
            yield {"progress": round(1 - (note.ply - 1) / len(record.moves), _DIGITS)}
    found = Review(record, notes[::-1]).to_json()
    for move in found["moves"]:
        move.update(move=str(move["move"]), best=str(move["best"]), line=[*map(str, move["line"])])
    yield found | {"done": True}


def tree(call: Call) -> Task:
    board, _ = _position(call)
    return Task(_tree, (board, _depth(call, limits.TREE_DEPTH)))


def _tree(control: Control, board: Board, depth: int | None) -> Iterator[Json]:
    yield trace_search(board, depth).to_json() | {"done": True}


ROUTES: Final = (
    Route("GET", "api/games/{id}/hint", hint, "The engine's move, after the think time: ply."),
    Route("GET", "api/games/{id}/analysis", analysis, "A score for every move: ply, seconds."),
    Route("GET", "api/games/{id}/review", review, "Each move beside the best one: depth."),
    Route("GET", "api/games/{id}/tree", tree, "Minimax and alpha-beta, node by node: ply, depth."),
)
