"""Which cells are neighbours and which are symmetric: as declared, or as random games show."""

import collections
from collections.abc import Iterable, Iterator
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
# If fewer of a diagram's places are cells, it shows something else than a board.
_LEAST_SHARE_FOUND: Final = 0.5
_FEWEST_CELLS_OF_A_GRID: Final = 16
_MOST_CELLS_BESIDE_A_GRID: Final = 3
_SHORTEST_LINE: Final = 4
_DIAGONAL_WEIGHT: Final = 0.6
# Cells a line apart have to be at least this related, beside the most related at any distance.
_LEAST_GRID_SCORE: Final = 0.3


class Geometry(NamedTuple):
    """By cell number."""

    neighbours: list[list[int]]
    board: list[int]  # the cells that are places of a declared board
    symmetries: list[dict[int, int]]  # of the board's cells, from the identity on


def find_geometry(start: State, games: RandomGames, cells: list[Cell]) -> Geometry:
    """The declared board's, and for all other cells what random games show."""
    affinity, diagram = _affinity(games, cells), declared_diagram(start)
    cell_at = _cells_by_place(start, games, cells) if diagram else {}
    board = list(cell_at.values())
    # What lies beside a board, such as a hand of pieces, is not near any one place of it.
    if len(cells) - len(board) > 1:
        affinity[np.ix_(np.setdiff1d(range(len(cells)), board), np.array(board, int))] = -np.inf
    is_near = np.zeros(affinity.shape, bool)
    np.put_along_axis(is_near, np.argsort(-affinity, kind="stable")[:, :_NEIGHBOURS], True, axis=1)
    is_near = (is_near | is_near.T) & np.isfinite(affinity)
    for members, rows, columns in _grids(affinity, cells):
        steps = np.maximum(abs(rows[:, np.newaxis] - rows), abs(columns[:, np.newaxis] - columns))
        is_near[members] = False
        is_near[np.ix_(members, members)] = steps == 1
    neighbours = [np.flatnonzero(row).tolist() for row in is_near]
    if diagram is None:
        return Geometry(neighbours, [], [])
    for place, near in enumerate(_near_places(diagram)):
        if place in cell_at and (known := [cell_at[other] for other in near if other in cell_at]):
            neighbours[cell_at[place]] = known
    symmetries = [
        {cell: cell_at[images[place]] for place, cell in cell_at.items()}
        for images in diagram.symmetries
        if all(images[place] in cell_at for place in cell_at)
    ]
    return Geometry(neighbours, board, symmetries)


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
    cell_at = {place: cell for place, cell in found.items() if cell is not None}
    return cell_at if len(cell_at) >= _LEAST_SHARE_FOUND * len(found) else {}


def _history(contents: Iterable[object]) -> tuple[int, ...]:
    """The contents, each as the order in which it first appeared."""
    order: dict[object, int] = {}
    return tuple(order.setdefault(each, len(order)) for each in contents)


def _affinity(games: RandomGames, cells: list[Cell]) -> NDArray[np.float32]:
    """How much two cells change together, or match when one changes and something happens.

    Something happens if the game ends, or if more changes than usual. That finds winning lines.
    """
    raws, moves = np.stack([cell.raws for cell in cells], axis=1), games.moves + 1
    changed = raws[moves] != raws[moves - 1]
    counts = changed.sum(axis=1)
    is_event = (games.choices[moves] == 0) | (counts > np.median(counts))
    events, others = (np.flatnonzero(mask)[:_COMPARED_MOVES] for mask in (is_event, ~is_event))
    likeness = _likeness(raws[moves[events]], changed[events], raws[0])
    likeness -= _likeness(raws[moves[others]], changed[others], raws[0])
    seen = changed[events].sum(axis=0)[:, np.newaxis]
    some = changed[:_COMPARED_MOVES].astype(np.float32)
    times = some.sum(axis=0) + 1
    together = some.T @ some / np.sqrt(times[:, np.newaxis] * times)
    affinity = (likeness * seen + (likeness * seen).T) / (seen + seen.T + 1) + together
    np.fill_diagonal(affinity, -np.inf)
    return np.array(affinity, np.float32)


def _likeness(
    raws: NDArray[np.uint8], changed: NDArray[np.bool_], first: NDArray[np.uint8]
) -> NDArray[np.float64]:
    """After one cell changes: how much more often another holds the same than something else."""
    shares = np.zeros((raws.shape[1],) * 2)
    for cell in np.flatnonzero(changed.any(axis=0)):
        after = raws[changed[:, cell]]
        shares[cell] = (np.where(after == after[:, [cell]], 1, -1) * (after != first)).mean(axis=0)
    return shares


def _grids(
    affinity: NDArray[np.float32], cells: list[Cell]
) -> Iterator[tuple[list[int], NDArray[np.int64], NDArray[np.int64]]]:
    """Cells that the state seems to hold line by line, with the row and the column of each.

    The length of a line is the distance, within the state, at which they are most related.
    """
    alike = collections.defaultdict(list)
    for number, cell in enumerate(cells):
        alike[cell.words if cell.bit is not None else ()].append(number)
    for bitboards, members in alike.items():
        if not bitboards:
            sizes = collections.Counter(cells[it].size for it in members)
            members = [it for it in members if sizes[cells[it].size] > _MOST_CELLS_BESIDE_A_GRID]
        if len(members) < _FEWEST_CELLS_OF_A_GRID:
            continue
        places = np.array([cells[it].words[0] + (cells[it].bit or 0) for it in members])
        places -= places[0]
        offsets = abs(places[:, np.newaxis] - places).ravel()
        related = np.nan_to_num(affinity[np.ix_(members, members)], neginf=0).ravel()
        means = np.bincount(offsets, related) / (np.bincount(offsets) + len(members))
        # The diagonal neighbours lie one nearer and one further. A bitboard may have spare bits.
        scores = np.convolve(means, (_DIAGONAL_WEIGHT, 1, _DIAGONAL_WEIGHT), "same")
        lines = range(_SHORTEST_LINE, len(means) // (_SHORTEST_LINE - 1) + 1)
        fitting = [line for line in lines if bitboards or len(means) % line == 0] or lines
        line = max(fitting, key=lambda it: scores[it])
        if scores[line] >= _LEAST_GRID_SCORE * means.max():
            yield members, places // line, places % line
