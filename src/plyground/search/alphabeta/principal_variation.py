"""Reads the expected line of play out of the table."""

from collections.abc import Iterator

from plyground.game import hooks
from plyground.game.contract import CHANCE, State
from plyground.native import defines
from plyground.search import repetition
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.node import SOLVE, key_of
from plyground.search.scores import (
    INFINITY,
    ending_score,
    is_decided,
    plies_to_end,
    sooner,
    value_of,
)
from plyground.search.searcher import RootMove
from plyground.search.worker import Worker


def expected_line(
    worker: Worker, root: State, root_move: RootMove, depth: int
) -> Iterator[tuple[State, int]]:
    """States with their actions, for as long as the table shows one that keeps the score."""
    score, length = root_move.score, max(depth, 1)
    if root_move.solved:
        score, length, depth = int(value_of(score)), SOLVE, SOLVE
    elif is_decided(score):
        length = plies_to_end(score)
    state, action = root, root_move.action
    for ply in range(1, length + 1):
        yield state, action
        state = repetition.advance(worker.own, state, action, ply - 1)
        if ply == length or state.terminal() or state.player() == CHANCE:
            return
        if repetition.is_drawn_in_play(worker.own, state, ply):
            return
        wanted = score if state.player() == root.player() else -score
        if (found := _next_action(worker, state, depth, ply, wanted)) is None:
            return
        action = found


def _entry(worker: Worker, state: State, depth: int, ply: int) -> tt.Entry:
    entries, key = worker.table, key_of(state, depth) ^ repetition.key_at(worker.own, state, ply)
    entry = tt.probe(entries, tt.address_of(entries, key))
    if entry.tt_move == tt.NO_MOVE:
        entry = tt.probe(entries, tt.near_address_of(entries, key, 0))
    # A line that is shown as solved takes no step from a selective pass.
    lower = entry.lower if depth != SOLVE or entry.lower_depth == SOLVE else -INFINITY
    upper = entry.upper if depth != SOLVE or entry.upper_depth == SOLVE else INFINITY
    return entry._replace(lower=lower, upper=upper)


def _is_deeper(entry: tt.Entry, depth: int) -> bool:
    """Whether the next iteration has replaced the entry. Its action then stands, at any score."""
    return max(entry.lower_depth, entry.upper_depth) > depth


def _next_action(worker: Worker, state: State, depth: int, ply: int, wanted: int) -> int | None:
    actions = hooks.codes_of(state, hooks.vital_actions(state))
    if len(actions) == 1:
        return actions[0]
    entry = _entry(worker, state, depth, ply)
    is_estimate = depth != SOLVE and not is_decided(wanted)
    if is_estimate and _is_deeper(entry, depth - ply):
        wanted = 1 - INFINITY
    elif sooner(entry.lower, -ply) < wanted:
        return None
    hinted = [action for action in actions if action & tt.MOVE_MASK == entry.tt_move]
    if not defines(state, "table_key"):
        return hinted[0] if hinted else None
    if is_estimate:
        # An estimate comes from the likely actions alone, and the table keeps no leaves.
        actions = hooks.codes_of(state, hooks.likely_actions(state)) if ply + 1 < depth else []
    overtaken = None
    # The tt_move may be for a mirror image, so go by what the table says of the children.
    for action in (*hinted, *actions):
        child, player = repetition.advance(worker.own, state, action, ply), state.player()
        entry = _entry(worker, child, depth, ply + 1)
        if child.terminal():
            score = (
                child.utility(player) if depth == SOLVE else ending_score(child, player, ply + 1)
            )
        else:
            score = sooner(entry.lower if child.player() == player else -entry.upper, -ply - 1)
        if score >= wanted:
            return action
        if is_estimate and action in hinted and _is_deeper(entry, depth - ply - 1):
            overtaken = action
    return overtaken
