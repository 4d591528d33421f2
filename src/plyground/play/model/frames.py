"""What a page draws for one position, and the moves that it may offer there."""

import functools
from collections.abc import Sequence
from typing import Final

from plyground.game import CHANCE, Board, Move
from plyground.game.look import EMPTY, Look, Step
from plyground.game.notation import forced_pass
from plyground.play.model.store import Json
from plyground.play.wording import describe_outcome

_REMEMBERED_MOVES: Final = 20_000


def frame_of(look: Look, board: Board, moves: Sequence[Move] = ()) -> Json:
    """The board's position. `moves` starts with those that led to it."""
    state, outcome, owners = board.state, board.outcome(), look.owners(board.state)
    last, step = _last_move(look, board, moves, owners)
    is_open = outcome is None and board.turn != CHANCE
    return {
        "ply": len(board.states) - 1,
        "turn": board.turn if is_open else None,
        "owners": owners,
        "text": None if owners else str(state),
        "position": board.position(),
        "score": look.score(state),
        "hands": look.hands(state),
        "legal": [_choice(look, str(move)) for move in board.legal_moves] if is_open else [],
        "last": last,
        "lines": look.lines(state, step),
        "outcome": outcome
        and {"winner": outcome.winner, "text": describe_outcome(board, look.sides)},
    }


def side_of(player: int) -> int | None:
    """The side as a page knows it: chance is nobody."""
    return None if player == CHANCE else int(player)


def _squares(step: Step) -> Json:
    return {"from": step.source, "to": step.target, "takes": step.victim}


@functools.lru_cache(maxsize=_REMEMBERED_MOVES)
def _choice(look: Look, move: str) -> Json:
    step = look.step(move)
    return {"move": move, "path": list(filter(None, step)), **_squares(step)}


def _last_move(
    look: Look, board: Board, moves: Sequence[Move], owners: str
) -> tuple[Json | None, Step]:
    states = board.states
    if (ply := len(states) - 2) < 0:
        return None, Step()
    is_pass = forced_pass(states[ply]) is not None
    # A pass is played at once, so what a person needs to see is the move before it.
    shown = max(0, ply - is_pass)
    step, before = look.step(str(moves[shown])), look.owners(states[shown])
    flips = [
        name
        for (name, _, _), old, new in zip(look.layout.squares, before, owners, strict=True)
        if old != new and EMPTY not in (old, new)
    ]
    played = {"move": str(moves[ply]), "side": side_of(states[ply].player()), "pass": is_pass}
    return played | _squares(step) | {"flips": flips}, step
