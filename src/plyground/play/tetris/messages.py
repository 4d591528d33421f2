"""What the page is told of a game: enough to draw it and to steer a piece, knowing no rule."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from plyground.games.tetris.events import Dealt, Ended, Event, Placed
from plyground.games.tetris.pieces import NAMES, NO_PIECE, ROTATIONS, Cells
from plyground.games.tetris.rules import Tetris
from plyground.games.tetris.stream import landing
from plyground.play.tetris.reasons import Candidate
from plyground.play.tetris.steering import Steering

Json: TypeAlias = dict[str, Any]


def _listed(cells: Cells) -> list[list[int]]:
    return sorted(map(list, cells))


def _name(piece: int) -> str | None:
    return None if piece == NO_PIECE else NAMES[piece]


def shapes() -> Json:
    """Each piece as it appears."""
    return {name: _listed(turns[0]) for name, turns in zip(NAMES, ROTATIONS, strict=True)}


def standing(state: Tetris, pieces: int) -> Json:
    """Where a game stands after so many pieces."""
    return {
        "position": state.position_text(),
        "pieces": pieces,
        "lines": state.lines,
        "piece": _name(state.piece),
        "next": _name(state.upcoming),
        "over": bool(state.over),
    }


def drops(events: Iterable[Event], pieces_before: int) -> Iterator[Json]:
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
                "after": standing(event.state, pieces),
            }


def hand(state: Tetris) -> Json | None:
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


def candidate(weighed: Candidate) -> Json:
    """One of the `reasons`."""
    return weighed._asdict() | {
        "cells": _listed(weighed.cells),
        "next_cells": _listed(weighed.next_cells),
        "terms": [term._asdict() for term in weighed.terms],
    }
