"""Minimax, alpha-beta and negamax, as the textbook has them.

They use no table and no ordering, so they are easy to follow and to trust. The engine is tested
against them. A side may move twice running, so each asks who is to move and never assumes it.
Where chance moves, they average the outcomes, or else let MIN choose the worst.
"""

import random
from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

from plyground.game import Board, hooks
from plyground.game.contract import CHANCE, Action, State, traits
from plyground.game.errors import RulesError
from plyground.game.hooks import largest_utility
from plyground.native import defines, optional
from plyground.search import repetition, runner
from plyground.search.evaluator import Evaluator, private_copy, push, reset, textbook_evaluator
from plyground.search.limits import Limit
from plyground.search.scores import INFINITY, ending_score, estimate_score, is_certain
from plyground.search.searcher import Evaluate, Iteration, RootMove, Searcher, SearchJob
from plyground.search.threads import SearchThreads
from plyground.search.worker import DEPTH_LIMIT, ESTIMATES, ROOT_PLAYER, Worker, halted, visit
from plyground.validation import one_of


@optional
def final_value(evaluator: Evaluator, state: State, player: int, ply: int) -> float:
    """An evaluator's own value for a finished game, if its estimates are not utilities."""
    return 0


class Tree(NamedTuple):
    """The game tree as the three searches see it: where it ends, and what a leaf is worth."""

    worker: Worker
    evaluator: Evaluator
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
        if state.terminal() and not defines(self.evaluator, "final_value"):
            return ending_score(state, own[ROOT_PLAYER], ply)
        if not state.terminal() and repetition.is_drawn_in_play(own, state, ply):
            return 0
        own[ESTIMATES] += 1
        if state.terminal():
            return estimate_score(final_value(self.evaluator, state, own[ROOT_PLAYER], ply))
        return estimate_score(self.evaluator.value(state, own[ROOT_PLAYER], ply))

    def child(self, state: State, action: Action, ply: int) -> State:
        """The state after an action."""
        push(self.evaluator, state, action, ply)
        return repetition.advance(self.worker.own, state, action, ply)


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


Algorithm = Callable[[Tree, State, int], int]


def _score_action(
    worker: Worker,
    evaluator: Evaluator,
    state: State,
    algorithm: Algorithm,
    chance_is_min: int,
    action: int,
    alpha: int,
) -> int:
    tree = Tree(worker, evaluator, chance_is_min)
    reset(evaluator, state)
    return algorithm(tree, tree.child(state, hooks.decode(state, action), 0), alpha)


def inline_worker(board: Board, maximiser: int, depth: int, nodes: int) -> Worker:
    """A worker for a caller that runs one of the searches itself, as plain Python."""
    worker = SearchThreads().start_inline(board, nodes)
    worker.own[ROOT_PLAYER], worker.own[DEPTH_LIMIT] = maximiser, depth
    return worker


class TextbookSearcher(Searcher):
    """Searches once to a given depth. Under a time or a node count it deepens ply by ply.

    Of equal moves it takes the first, unless `ties` is a generator to pick one at random.
    Dice and dealers are averaged over, or with `chance="worst"` they play as MIN.
    """

    def __init__(
        self,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        evaluate: Evaluate = None,
        chance: str = "expected",
    ) -> None:
        super().__init__(Limit(time, depth, nodes), evaluate)
        self.chance_is_min = one_of("chance", chance, ("expected", "worst")) == "worst"
        self.ties: random.Random | None = None

    @staticmethod
    @abstractmethod
    def _algorithm(tree: Tree, child: State, alpha: int) -> int:
        """The score for MAX of a child of the root, exact if it is above alpha."""

    def _usual_evaluator(self, state: State) -> Evaluator:
        return textbook_evaluator(state)

    def _deepen(self, job: SearchJob) -> Iterator[Iteration]:
        state, budget, pool = job.board.state, job.budget, job.pool
        algorithm, evaluator = type(self)._algorithm, private_copy(job.evaluator)
        pool.resize(1)
        kernel = runner.prepare(pool, _score_action, evaluator, state, algorithm, 0, 0, 0)
        pool.set_root(job.board)
        actions = job.codes
        if self.ties:
            self.ties.shuffle(actions)
        largest = largest_utility(state)
        root_moves: list[RootMove] = []

        def score_actions(worker: Worker) -> int:
            root_moves.clear()
            visit(worker)
            alpha = -INFINITY
            for action in actions:
                estimates_before = worker.own[ESTIMATES]
                score = kernel(
                    worker, evaluator, state, algorithm, self.chance_is_min, action, alpha
                )
                if halted(worker):
                    break
                if abs(score) == INFINITY:
                    raise RulesError("a state that is not terminal has no actions")
                exact = worker.own[ESTIMATES] == estimates_before or is_certain(score, largest)
                root_moves.append(RootMove(action, score, exact))
                alpha = alpha if job.every_move else max(alpha, score)
            root_moves.sort(key=lambda move: -move.score)
            return worker.own[ESTIMATES]

        budget.restart()
        is_single = budget.limit.is_repeatable and budget.limit.nodes is None
        depth = budget.max_depth if is_single else 1
        while depth <= budget.max_depth:
            pool.set(DEPTH_LIMIT, depth)
            if (finish := pool.run(score_actions, budget)) is None:
                return
            best = root_moves[0]
            exact = finish.score == 0 or is_certain(best.score, largest)
            shown = root_moves.copy() if job.every_move else [best._replace(exact=exact)]
            yield Iteration(depth, shown)
            if all(root_move.exact for root_move in shown):
                return
            # The best move so far goes first, where it prunes the most.
            actions.insert(0, actions.pop(actions.index(best.action)))
            depth += 1


class Minimax(TextbookSearcher):
    """Plain minimax."""

    @staticmethod
    def _algorithm(tree: Tree, child: State, alpha: int) -> int:
        return minimax(tree, child, 1)


class AlphaBeta(TextbookSearcher):
    """Minimax with alpha-beta pruning."""

    @staticmethod
    def _algorithm(tree: Tree, child: State, alpha: int) -> int:
        return alphabeta(tree, child, 1, alpha, INFINITY)


class Negamax(TextbookSearcher):
    """Alpha-beta in its negamax form."""

    @staticmethod
    def _algorithm(tree: Tree, child: State, alpha: int) -> int:
        if tree.is_max(child):
            return negamax(tree, child, 1, alpha, INFINITY)
        return -negamax(tree, child, 1, -INFINITY, -alpha)
