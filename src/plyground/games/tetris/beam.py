"""Beam search to a fixed depth, for a player who makes one or two moves and then awaits chance.

Every line of the player's own moves gets an estimate. Alpha-beta then searches on from the best
lines first, where it prunes the most, and a narrow beam leaves out the rest.
"""

from typing import Final, NamedTuple

from plyground.game.contract import State
from plyground.game.errors import RulesError
from plyground.native import Words
from plyground.search.evaluator import reset
from plyground.search.scores import INFINITY
from plyground.search.textbook import Tree, alphabeta
from plyground.search.worker import (
    ACTIONS,
    DEPTH_LIMIT,
    HALT_PLY,
    NEXT_POLL,
    OWN_WORDS,
    ROOT_PLAYER,
    RUNNING,
    Worker,
    visit,
)

EVERY_LINE: Final = OWN_WORDS
ANY_ACTION: Final = -INFINITY

# A line in the worker's memory: its score, how many moves it has, and those moves.
_SCORE, _MOVES, _FIRST, _SECOND, _LINE_WORDS = range(5)
# Past the first few lines, the order no longer pays for the sorting.
_SORTED_LINES: Final = 4


class Beam(NamedTuple):
    """How far to search."""

    own_moves: int  # 1, or 2 where the player is sure to move twice
    further_plies: int  # searched beyond those
    beam: int = EVERY_LINE  # how many lines are searched further


def best_line(tree: Tree, state: State, effort: Beam, only: int) -> int:
    """The best score, of lines that start with `only` unless that is ANY_ACTION.

    `chosen_action` and `chosen_line` then tell the moves. The search always runs to its end.
    """
    own = tree.worker.own
    own[ROOT_PLAYER], own[DEPTH_LIMIT] = state.player(), effort.own_moves + effort.further_plies
    own[HALT_PLY], own[NEXT_POLL] = RUNNING, INFINITY
    reset(tree.evaluator, state)
    end = _estimate_lines(tree, state, effort.own_moves, only)
    if effort.further_plies == 0:
        _put_best_first(own, ACTIONS, end)
        return own[ACTIONS + _SCORE]
    best = -INFINITY
    beam_end = min(end, ACTIONS + effort.beam * _LINE_WORDS)
    for line in range(ACTIONS, beam_end, _LINE_WORDS):
        if beam_end < end or line < ACTIONS + _SORTED_LINES * _LINE_WORDS:
            _put_best_first(own, line, end)
        reached = tree.child(state, own[line + _FIRST], 0)
        if own[line + _MOVES] > 1:
            reached = tree.child(reached, own[line + _SECOND], 1)
        score = alphabeta(tree, reached, own[line + _MOVES], best, INFINITY)
        if score > best:
            best = score
            _swap(own, ACTIONS, line)
    return best


def chosen_action(worker: Worker) -> int:
    """The move that `best_line` found."""
    return worker.own[ACTIONS + _FIRST]


def chosen_line(worker: Worker) -> list[int]:
    """That move, and the second if there is one."""
    return worker.own[ACTIONS + _FIRST :][: worker.own[ACTIONS + _MOVES]].tolist()


def _estimate_lines(tree: Tree, state: State, own_moves: int, only: int) -> int:
    """List the lines from the word ACTIONS on, and return the word after them."""
    end = ACTIONS
    for first in state.actions():
        if only != ANY_ACTION and first != only:
            continue
        child = tree.child(state, first, 0)
        if own_moves == 1 or child.terminal():
            end = _add_line(tree, end, child, 1, first, 0)
        else:
            for second in child.actions():
                end = _add_line(tree, end, tree.child(child, second, 1), 2, first, second)
    return end


def _add_line(tree: Tree, line: int, reached: State, moves: int, first: int, second: int) -> int:
    own = tree.worker.own
    if line + _LINE_WORDS > OWN_WORDS:
        raise RulesError("the player has too many lines of play to list")
    visit(tree.worker)
    own[line + _SCORE] = tree.leaf_score(reached, moves)
    own[line + _MOVES], own[line + _FIRST], own[line + _SECOND] = moves, first, second
    return line + _LINE_WORDS


def _put_best_first(own: Words, first: int, end: int) -> None:
    best, highest = first, -INFINITY
    for line in range(first, end, _LINE_WORDS):
        if own[line + _SCORE] > highest:
            best, highest = line, own[line + _SCORE]
    _swap(own, first, best)


def _swap(own: Words, line: int, other: int) -> None:
    for word in range(_LINE_WORDS):
        own[line + word], own[other + word] = own[other + word], own[line + word]
