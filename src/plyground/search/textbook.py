"""Minimax, alpha-beta and negamax, as the textbook has them.

They use no table and no ordering, so they are easy to follow and to trust. The engine is tested
against them. A side may move twice running, so each asks who is to move and never assumes it.
Where chance moves, they average the outcomes, or else let MIN choose the worst.
"""

from typing import NamedTuple

from plyground.game import hooks
from plyground.game.contract import CHANCE, Action, State, traits
from plyground.game.errors import RulesError
from plyground.native import defines, optional
from plyground.search import evaluator, playout, repetition
from plyground.search.evaluator import Evaluator
from plyground.search.scores import INFINITY, ending_score, estimate_score
from plyground.search.worker import DEPTH_LIMIT, ESTIMATES, ROOT_PLAYER, Worker, visit


@optional
def final_value(judge: Evaluator, state: State, player: int, ply: int) -> float:
    """An evaluator's own value for a finished game, if its estimates are not utilities."""
    return 0


class Tree(NamedTuple):
    """What the three searches share: where to stop, and what a leaf is worth."""

    worker: Worker
    judge: Evaluator
    chance_is_min: int = False

    def is_max(self, state: State) -> bool:
        """Whether MAX is to move: the player at the root."""
        return state.player() == self.worker.own[ROOT_PLAYER]

    def is_chance(self, state: State) -> bool:
        """Whether the outcomes here are averaged."""
        return traits(state).chance and state.player() == CHANCE and not self.chance_is_min

    def is_leaf(self, state: State, ply: int) -> bool:
        """Count the node, and say whether the search ends here."""
        own = self.worker.own
        if not visit(self.worker) or state.terminal() or ply == own[DEPTH_LIMIT]:
            return True
        return repetition.is_drawn_in_play(own, state, ply)

    def leaf_score(self, state: State, ply: int) -> int:
        """The utility for MAX, or the estimate if the game goes on."""
        own = self.worker.own
        if state.terminal() and not defines(self.judge, "final_value"):
            return ending_score(state, own[ROOT_PLAYER], ply)
        if not state.terminal() and repetition.is_drawn_in_play(own, state, ply):
            return 0
        own[ESTIMATES] += 1
        if state.terminal():
            return estimate_score(final_value(self.judge, state, own[ROOT_PLAYER], ply))
        return estimate_score(self.judge.value(state, own[ROOT_PLAYER], ply))

    def child(self, state: State, action: Action, ply: int) -> State:
        """The state after an action."""
        evaluator.push(self.judge, state, action, ply)
        return playout.advance(self.worker.own, state, action, ply)


class Mean(NamedTuple):
    """The expectation over the outcomes so far."""

    total: float
    weight: float

    def plus(self, state: State, action: Action, score: int) -> "Mean":
        """With one more outcome."""
        weight = hooks.probability(state, action)
        if not weight >= 0:
            raise RulesError("a probability is negative, or not a number")
        return Mean(self.total + weight * float(score), self.weight + weight)

    def score(self) -> int:
        """The expected score."""
        if self.weight == 0:
            raise RulesError("chance is to move, but no outcome has a probability above 0")
        return round(self.total / self.weight)


def minimax(tree: Tree, state: State, ply: int) -> int:
    """The score for MAX, from every node of the tree."""
    if tree.is_leaf(state, ply):
        return tree.leaf_score(state, ply)
    if tree.is_chance(state):
        mean = Mean(0.0, 0.0)
        for action in state.actions():
            score = minimax(tree, tree.child(state, action, ply), ply + 1)
            mean = mean.plus(state, action, score)
        return mean.score()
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
    if tree.is_chance(state):
        mean = Mean(0.0, 0.0)
        for action in state.actions():
            # Every outcome counts towards the mean, so each needs its exact score.
            score = alphabeta(tree, tree.child(state, action, ply), ply + 1, -INFINITY, INFINITY)
            mean = mean.plus(state, action, score)
        return mean.score()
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
    if tree.is_chance(state):
        # Chance takes no side: it is scored for MIN, as is any state where MAX is not to move.
        mean = Mean(0.0, 0.0)
        for action in state.actions():
            child = tree.child(state, action, ply)
            score = negamax(tree, child, ply + 1, -INFINITY, INFINITY)
            mean = mean.plus(state, action, -score if tree.is_max(child) else score)
        return mean.score()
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
