"""The principal variation: the line of play that the search expects.

The search keeps it in a triangular array, with a row for each ply. Where a cutoff by the
transposition table or a null window has left it short, the table supplies the rest.
"""

from collections.abc import Iterator

from plyground.game import hooks
from plyground.game.contract import CHANCE, State
from plyground.native import Words, defines
from plyground.search import repetition
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.node import key_of
from plyground.search.scores import (
    INFINITY,
    MAX_PLIES,
    ending_score,
    is_decided,
    plies_to_end,
    sooner,
    value_of,
)
from plyground.search.searcher import RootMove
from plyground.search.worker import VARIATION_PLIES, VARIATIONS, Worker


def _row(ply: int) -> int:
    """Where a ply's line is kept: its length, and then its actions."""
    return VARIATIONS + ply * (VARIATION_PLIES + 1)


def clear(own: Words, ply: int) -> None:
    """Empty the line of a node that is about to be searched."""
    if ply < VARIATION_PLIES:
        own[_row(ply)] = 0


def update(own: Words, ply: int, action: int) -> None:
    """Make a node's line the action, followed by the line of that child."""
    if ply < VARIATION_PLIES:
        row, below = _row(ply), _row(ply + 1)
        own[row], own[row + 1] = own[below] + 1, action
        for index in range(1, own[below] + 1):
            own[row + 1 + index] = own[below + index]


def line_at(own: Words, ply: int) -> tuple[int, ...]:
    """The line of the node that was last searched at a ply."""
    return tuple(own[_row(ply) + 1 :][: own[_row(ply)]])


def expected_line(
    worker: Worker, root: State, root_move: RootMove, depth: int
) -> Iterator[tuple[State, int]]:
    """States with their actions: the move's own replies, and then those that the table shows."""
    score, length = root_move.score, max(depth, 1)
    if root_move.solved:
        score, length = int(value_of(score)), MAX_PLIES
    elif is_decided(score):
        length = plies_to_end(score)
    reader = _TableReader(worker, depth, root_move.solved)
    state, action = root, root_move.action
    for ply in range(1, length + 1):
        yield state, action
        state = repetition.advance(worker.own, state, action, ply - 1)
        if ply == length or state.terminal() or state.player() == CHANCE:
            return
        if repetition.is_drawn_in_play(worker.own, state, ply):
            return
        wanted = score if state.player() == root.player() else -score
        if ply <= len(root_move.replies):
            action = root_move.replies[ply - 1]
        elif (found := reader.action_for(state, ply, wanted)) is not None:
            action = found
        else:
            return


class _TableReader:
    """Finds moves in the table after a search to a depth, or after the solver."""

    def __init__(self, worker: Worker, depth: int, is_solved: bool) -> None:
        self._worker, self._depth, self._is_solved = worker, depth, is_solved

    def action_for(self, state: State, ply: int, wanted: int) -> int | None:
        """An action that gets the side to move the wanted score, if the table shows one."""
        actions = hooks.codes_of(state, hooks.vital_actions(state))
        if len(actions) == 1:
            return actions[0]
        entry = self._probe(state, ply)
        is_estimate = not (self._is_solved or is_decided(wanted))
        if is_estimate and self._is_deeper(entry, ply):
            wanted = 1 - INFINITY
        elif sooner(entry.lower, -ply) < wanted:
            return None
        tt_moves = [action for action in actions if action & tt.MOVE_MASK == entry.move]
        if not defines(state, "table_key"):
            return tt_moves[0] if tt_moves else None
        if is_estimate:
            # An estimate comes from the likely actions alone, and the table keeps no leaves.
            is_last = ply + 1 >= self._depth
            actions = [] if is_last else hooks.codes_of(state, hooks.likely_actions(state))
        overtaken, player = None, state.player()
        # The table's move may be for a mirror image, so go by what it says of the children.
        for action in (*tt_moves, *actions):
            child = repetition.advance(self._worker.own, state, action, ply)
            entry = self._probe(child, ply + 1)
            if not child.terminal():
                score = sooner(entry.lower if child.player() == player else -entry.upper, -ply - 1)
            elif self._is_solved:
                score = int(child.utility(player))
            else:
                score = ending_score(child, player, ply + 1)
            if score >= wanted:
                return action
            if is_estimate and action in tt_moves and self._is_deeper(entry, ply + 1):
                overtaken = action
        return overtaken

    def _probe(self, state: State, ply: int) -> tt.Entry:
        own, _, table = self._worker
        key = key_of(state, self._is_solved) ^ repetition.key_at(own, state, ply)
        entry = tt.probe(table, tt.address_of(table, key))
        if entry.move == tt.NO_MOVE:
            entry = tt.probe(table, tt.near_address_of(table, key, 0))
        if not self._is_solved:
            return entry
        # A line that is shown as solved takes no step from a selective pass.
        return entry._replace(
            lower=entry.lower if entry.lower_depth == tt.COMPLETE else -INFINITY,
            upper=entry.upper if entry.upper_depth == tt.COMPLETE else INFINITY,
        )

    def _is_deeper(self, entry: tt.Entry, ply: int) -> bool:
        """Whether the next iteration has replaced the entry. Its move then stands, at any score."""
        return max(entry.lower_depth, entry.upper_depth) > self._depth - ply
