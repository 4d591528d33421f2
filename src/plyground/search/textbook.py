"""Minimax, alpha-beta and negamax, as the textbook has them.

They use no table and no ordering, so they are easy to follow and to trust. The engine is tested
against them. A side may move twice running, so each asks who is to move and never assumes it.
"""

from typing import NamedTuple

from plyground.game import hooks
from plyground.game.contract import State
from plyground.search import evaluator
from plyground.search.evaluator import Evaluator
from plyground.search.scores import INFINITY, estimate_score, final_score
from plyground.search.worker import DEPTH_LIMIT, ESTIMATES, ROOT_PLAYER, Worker, visit


class Tree(NamedTuple):
    """What the three searches share: where to stop, and what a leaf is worth."""

    worker: Worker
    judge: Evaluator

    def is_max(self, state: State) -> bool:
        """Whether MAX is to move: the player at the root."""
        return state.player() == self.worker.own[ROOT_PLAYER]

    def is_leaf(self, state: State, ply: int) -> bool:
        """Count the node, and say whether the search ends here."""
        return not visit(self.worker) or state.terminal() or ply == self.worker.own[DEPTH_LIMIT]

    def leaf_score(self, state: State, ply: int) -> int:
        """The utility for MAX, or the estimate if the game goes on."""
        own = self.worker.own
        if state.terminal():
            return final_score(state.utility(own[ROOT_PLAYER]), ply)
        own[ESTIMATES] += 1
        return estimate_score(self.judge.value(state, own[ROOT_PLAYER], ply))

    def child(self, state: State, action: int, ply: int) -> State:
        """The state after an action."""
        evaluator.push(self.judge, state, action, ply)
        return hooks.play(state, action)


def minimax(tree: Tree, state: State, ply: int) -> int:
    """The score for MAX, from every node of the tree."""
    if tree.is_leaf(state, ply):
        return tree.leaf_score(state, ply)
    maximising = tree.is_max(state)
    best = -INFINITY if maximising else INFINITY
    for action in state.actions():
        score = minimax(tree, tree.child(state, action, ply), ply + 1)
        best = max(best, score) if maximising else min(best, score)
    return best


def alphabeta(tree: Tree, state: State, ply: int, alpha: int, beta: int) -> int:
    """The same score, if it lies between alpha, which MAX is sure of, and beta, which MIN is."""
    if tree.is_leaf(state, ply):
        return tree.leaf_score(state, ply)
    maximising = tree.is_max(state)
    best = -INFINITY if maximising else INFINITY
    for action in state.actions():
        score = alphabeta(tree, tree.child(state, action, ply), ply + 1, alpha, beta)
        if maximising:
            best, alpha = max(best, score), max(alpha, score)
        else:
            best, beta = min(best, score), min(beta, score)
        if alpha >= beta:
            break
    return best


def negamax(tree: Tree, state: State, ply: int, alpha: int, beta: int) -> int:
    """Alpha-beta with every score for the side to move, so that both sides maximise."""
    if tree.is_leaf(state, ply):
        score = tree.leaf_score(state, ply)
        return score if tree.is_max(state) else -score
    best = -INFINITY
    for action in state.actions():
        child = tree.child(state, action, ply)
        if tree.is_max(child) == tree.is_max(state):
            score = negamax(tree, child, ply + 1, alpha, beta)
        else:
            score = -negamax(tree, child, ply + 1, -beta, -alpha)
        best, alpha = max(best, score), max(alpha, score)
        if alpha >= beta:
            break
    return best
