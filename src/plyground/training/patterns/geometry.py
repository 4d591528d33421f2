"""Which cells are neighbours and which are symmetric: as declared, or as random games show."""

from collections.abc import Iterable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game import hooks
from plyground.game.contract import State
from plyground.game.diagram import Diagram, declared_diagram
from plyground.training.patterns.cells import Cell
from plyground.training.patterns.random_games import RandomGames

_NEIGHBOURS: Final = 8
# Diagonal neighbours lie within this many times the distance of the nearest.
_REACH: Final = 1.5
_DRAWN_POSITIONS: Final = 400
_REPLAYED_PLIES: Final = 4000
_COMPARED_MOVES: Final = 60_000


class Geometry(NamedTuple):
    """By cell number."""

    neighbours: list[list[int]]
    board: list[int]  # the cells that are places of a declared board
    symmetries: list[dict[int, int]]  # of the board's cells, from the identity on


def find_geometry(start: State, games: RandomGames, cells: list[Cell]) -> Geometry:
    """The declared board's, and for all other cells what random games show."""
    neighbours = _related_cells(games, cells)
    if (diagram := declared_diagram(start)) is None:
        return Geometry(neighbours, [], [])
    cell_at = _cells_by_place(start, games, cells)
    for place, near in enumerate(_near_places(diagram)):
        if place in cell_at and (known := [cell_at[other] for other in near if other in cell_at]):
            neighbours[cell_at[place]] = known
    symmetries = [
        {cell: cell_at[images[place]] for place, cell in cell_at.items()}
        for images in diagram.symmetries
        if all(images[place] in cell_at for place in cell_at)
    ]
    return Geometry(neighbours, list(cell_at.values()), symmetries)


def _near_places(diagram: Diagram) -> list[list[int]]:
    layout = diagram.layout
    if not layout.cells:
        return [list(near) for near in layout.neighbours]
    points = np.array([complex(place.x, place.y) for place in layout.places])
    distances = abs(points[:, None] - points) + np.diag(np.full(len(points), np.inf))
    is_near = distances <= _REACH * distances[: layout.size, : layout.size].min()
    if diagram.blocks:
        blocks = points.real // diagram.blocks + 1j * (points.imag // diagram.blocks)
        is_near &= blocks[:, None] == blocks
    return [np.flatnonzero(row).tolist() for row in is_near]


def _cells_by_place(start: State, games: RandomGames, cells: list[Cell]) -> dict[int, int]:
    """A place is the cell that changes whenever its piece does, and at no other time."""
    rows, drawn, state = [], [], start
    for row, action in enumerate(games.actions[:_REPLAYED_PLIES].tolist()):
        state = start if games.plies[row] == 0 else state
        is_due = not games.choices[row] or row % (_REPLAYED_PLIES // _DRAWN_POSITIONS) == 0
        if is_due and (diagram := declared_diagram(state)):
            rows.append(row)
            drawn.append(diagram.pieces)
        if games.choices[row]:
            state = hooks.play(state, action)
    by_history = {_history(cell.raws[rows].tolist()): number for number, cell in enumerate(cells)}
    found = {
        place: by_history.pop(_history(pieces), None)
        for place, pieces in enumerate(zip(*drawn, strict=False))
    }
    return {place: cell for place, cell in found.items() if cell is not None}


def _history(contents: Iterable[object]) -> tuple[int, ...]:
    """The contents, each as the order in which it first appeared."""
    order: dict[object, int] = {}
    return tuple(order.setdefault(each, len(order)) for each in contents)


def _related_cells(games: RandomGames, cells: list[Cell]) -> list[list[int]]:
    """Those that change together, or that match a changed cell when something happens.

    Something happens if the game ends, or if more changes than usual. That finds winning lines.
    """
    raws = np.stack([cell.raws for cell in cells], axis=1)
    moves = games.moves + 1
    changed = raws[moves] != raws[moves - 1]
    counts = changed.sum(axis=1)
    is_event = (games.choices[moves] == 0) | (counts > np.median(counts))
    events, others = (np.flatnonzero(mask)[:_COMPARED_MOVES] for mask in (is_event, ~is_event))
    likeness = _matches(raws[moves[events]], changed[events]) - _matches(
        raws[moves[others]], changed[others]
    )
    seen = changed[events].sum(axis=0)[:, None].astype(np.float32)
    some = changed[:_COMPARED_MOVES].astype(np.float32)
    times = some.sum(axis=0) + 1
    together = some.T @ some / np.sqrt(times[:, None] * times)
    affinity = (likeness * seen + (likeness * seen).T) / (seen + seen.T + 1) + together
    np.fill_diagonal(affinity, -np.inf)
    nearest: list[list[int]] = np.argsort(-affinity, kind="stable")[
        :, : min(_NEIGHBOURS, len(cells) - 1)
    ].tolist()
    return nearest


def _matches(raws: NDArray[np.uint8], changed: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Of the moves that change one cell, the share after which another holds the same."""
    shares = np.zeros((raws.shape[1],) * 2)
    for cell in np.flatnonzero(changed.any(axis=0)):
        after = raws[changed[:, cell]]
        shares[cell] = (after == after[:, [cell]]).mean(axis=0)
    return shares
