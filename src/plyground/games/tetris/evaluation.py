"""The published evaluations: weighted sums of features.

What a placement itself earns is summed along the line of play, and the rest is taken at its end.
"""

from typing import Final, NamedTuple

from plyground.native import Words, popcount

from . import features
from .pieces import PIECES
from .rules import Tetris

# Two placements, a deal and a third placement.
MAX_PLIES: Final = 4
# Below every estimate.
LOST: Final = -(10**9)


def lost_value(ply: int) -> float:
    """What the end of the game is worth to a player who wants to go on: later is better."""
    return float(LOST + ply)


class ClassicWeights(NamedTuple):
    """The weights of `classic`, as ozhi/tetris-ai has them."""

    lines: float = 0.760666
    heights: float = -0.510066
    holes: float = -0.35663
    bumpiness: float = -0.184483


class Classic(NamedTuple):
    """Lines cleared since the root, summed heights, holes and bumpiness."""

    weights: ClassicWeights
    root_lines: Words

    def reset(self, state: Tetris) -> None:
        self.root_lines[0] = state.lines

    def value(self, state: Tetris, player: int, ply: int) -> float:
        grid, stack, weights = state.GRID, state.stack, self.weights
        return (
            weights.lines * (state.lines - self.root_lines[0])
            + weights.heights * features.summed_heights(grid, stack)
            + weights.holes * features.holes(grid, stack)
            + weights.bumpiness * features.bumpiness(grid, stack)
        )

    def final_value(self, state: Tetris, player: int, ply: int) -> float:
        return lost_value(ply)


class ResearchWeights(NamedTuple):
    """Dellacherie's six weights, the two that Thiery and Scherrer added, and diversity."""

    landing_height: float
    eroded_cells: float
    row_transitions: float
    column_transitions: float
    holes: float
    wells: float
    hole_depth: float = 0.0
    rows_with_holes: float = 0.0
    diversity: float = 0.0


class Research(NamedTuple):
    """The features of `dellacherie`, `bcts` and `dt10`."""

    weights: ResearchWeights
    earned: "memoryview[float]"  # by the placements up to each ply

    def push(self, state: Tetris, action: int, ply: int) -> None:
        earned = self.earned[ply]
        if action >= PIECES:
            grid = state.GRID
            row = grid.landing_row(state.stack, action)
            earned += self.weights.landing_height * (row + (grid.piece_height(action) - 1) / 2)
            earned += self.weights.eroded_cells * eroded_cells(state, action, row)
        self.earned[ply + 1] = earned

    def value(self, state: Tetris, player: int, ply: int) -> float:
        grid, stack, weights = state.GRID, state.stack, self.weights
        return (
            self.earned[ply]
            + weights.row_transitions * features.row_transitions(grid, stack)
            + weights.column_transitions * features.column_transitions(grid, stack)
            + weights.holes * features.holes(grid, stack)
            + weights.wells * features.wells(grid, stack)
            + weights.hole_depth * features.hole_depth(grid, stack)
            + weights.rows_with_holes * features.rows_with_holes(grid, stack)
            + weights.diversity * features.diversity(grid, stack)
        )

    def final_value(self, state: Tetris, player: int, ply: int) -> float:
        return lost_value(ply)


def eroded_cells(state: Tetris, action: int, row: int) -> int:
    """The lines that a piece landing in this row clears, times its own cells in them."""
    grid = state.GRID
    if grid.overflows(action, row):
        return 0
    full = grid.full_rows(grid.with_piece(state.stack, action, row))
    if not full:
        return 0
    own = 0
    for index in range(len(state.stack)):
        own += popcount(grid.FULL[index] & ~state.stack[index] & grid.FLOOR * full)
    return popcount(full) * own
