"""What a page draws for one position, and the moves that it may offer there."""

import functools
from collections.abc import Sequence
from typing import Final

from plyground.game import CHANCE, Board, Move
from plyground.game.diagram import Diagram, MovePath
from plyground.game.notation import forced_pass
from plyground.game.presentation import EMPTY, Presentation, owners_of, step_of
from plyground.play.model.store import Json
from plyground.play.wording import describe_outcome

_REMEMBERED_MOVES: Final = 20_000


def frame_of(presentation: Presentation, board: Board, moves: Sequence[Move] = ()) -> Json:
    """The board's position. `moves` starts with those that led to it."""
    outcome, diagram = board.outcome(), presentation.diagram(board.state)
    drawn = presentation.position_json(board.states, board.actions, diagram)
    last, step = _last_move(presentation, board, moves, drawn["owners"])
    is_open = outcome is None and board.turn != CHANCE
    return drawn | {
        "ply": len(board.states) - 1,
        "turn": board.turn if is_open else None,
        "position": board.position(),
        "legal": _choices(diagram, board) if is_open else [],
        "last": last,
        "lines": presentation.lines(diagram, step) if diagram else [],
        "outcome": outcome
        and {"winner": outcome.winner, "text": describe_outcome(board, presentation.sides)},
    }


def side_of(player: int) -> int | None:
    """The side as a page knows it: chance is nobody."""
    return None if player == CHANCE else int(player)


def _squares(step: MovePath) -> Json:
    return {"path": list(step.path), "from": step.source, "to": step.target, "takes": step.victim}


def _choices(diagram: Diagram | None, board: Board) -> list[Json]:
    turn, names = board.turn, map(str, board.legal_moves)
    return [
        _choice(name, diagram.step(action, name, turn) if diagram else MovePath())
        for action, name in zip(board.legal_actions, names, strict=True)
    ]


@functools.lru_cache(maxsize=_REMEMBERED_MOVES)
def _choice(move: str, step: MovePath) -> Json:
    return {"move": move, **_squares(step)}


def _last_move(
    presentation: Presentation, board: Board, moves: Sequence[Move], owners: str
) -> tuple[Json | None, MovePath]:
    states = board.states
    if (ply := len(states) - 2) < 0:
        return None, MovePath()
    is_pass = forced_pass(states[ply]) is not None
    # A pass is played at once, so what a person needs to see is the move before it.
    shown = max(0, ply - is_pass)
    before = presentation.diagram(states[shown])
    step = step_of(before, states[shown], board.actions[shown], moves[shown])
    flips = [
        name
        for name, old, new in zip(presentation.layout.names, owners_of(before), owners, strict=True)
        if old != new and EMPTY not in (old, new) and name != step.target
    ]
    played = {"move": str(moves[ply]), "side": side_of(states[ply].player()), "pass": is_pass}
    return played | _squares(step) | {"flips": flips}, step
