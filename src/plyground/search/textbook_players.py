"""The textbook searches as players, under the same limits as the engine."""

import random
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator

from plyground.game import InputError, RulesError, hooks, traits
from plyground.game.contract import State
from plyground.game.errors import listed, quoted
from plyground.game.utility_range import largest_utility
from plyground.search import evaluator, repetition, runner, textbook
from plyground.search.evaluator import Evaluator
from plyground.search.limits import Limit
from plyground.search.scores import INFINITY, is_certain
from plyground.search.searcher import Evaluate, Findings, Job, Searcher, Verdict
from plyground.search.textbook import Tree
from plyground.search.worker import DEPTH_LIMIT, ESTIMATES, ROOT_PLAYER, Worker, halted, visit

Algorithm = Callable[[Tree, State, int], int]


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """The option's value in lower case, if it is among the choices."""
    if (choice := str(value).lower()) in choices:
        return choice
    raise InputError(f"{name} must be one of {listed(choices)}, not {quoted(value)}")


def _score_action(
    worker: Worker,
    judge: Evaluator,
    state: State,
    algorithm: Algorithm,
    chance_is_min: int,
    action: int,
    alpha: int,
) -> int:
    tree = Tree(worker, judge, chance_is_min)
    evaluator.reset(judge, state)
    return algorithm(tree, tree.child(state, hooks.decode(state, action), 0), alpha)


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

    def _usual_judge(self, state: State) -> Evaluator:
        return evaluator.textbook_evaluator(state)

    def _deepen(self, job: Job) -> Iterator[Findings]:
        state, budget, crew = job.board.state, job.budget, job.crew
        algorithm, judge = type(self)._algorithm, evaluator.private_copy(job.judge)
        crew.hire(1)
        kernel = runner.prepare(crew, _score_action, judge, state, algorithm, 0, 0, 0)
        crew.set(ROOT_PLAYER, state.player())
        if traits(state).has_history:
            repetition.load(crew.workers[0].own, job.board)
        actions = job.codes
        if self.ties:
            self.ties.shuffle(actions)
        largest = largest_utility(state)
        verdicts: list[Verdict] = []

        def score_actions(worker: Worker) -> int:
            verdicts.clear()
            visit(worker)
            alpha = -INFINITY
            for action in actions:
                estimates_before = worker.own[ESTIMATES]
                score = kernel(worker, judge, state, algorithm, self.chance_is_min, action, alpha)
                if halted(worker):
                    break
                if abs(score) == INFINITY:
                    raise RulesError("a state that is not terminal has no actions")
                exact = worker.own[ESTIMATES] == estimates_before or is_certain(score, largest)
                verdicts.append(Verdict(action, score, exact))
                alpha = alpha if job.every_move else max(alpha, score)
            verdicts.sort(key=lambda verdict: -verdict.score)
            return worker.own[ESTIMATES]

        budget.restart()
        is_single = budget.limit.is_repeatable and budget.limit.nodes is None
        depth = budget.max_depth if is_single else 1
        while depth <= budget.max_depth:
            crew.set(DEPTH_LIMIT, depth)
            if (finish := crew.run(score_actions, budget)) is None:
                return
            best = verdicts[0]
            exact = finish.score == 0 or is_certain(best.score, largest)
            shown = verdicts.copy() if job.every_move else [best._replace(exact=exact)]
            yield Findings(depth, shown)
            if all(verdict.exact for verdict in shown):
                return
            # The best move so far goes first, where it prunes the most.
            actions.insert(0, actions.pop(actions.index(best.action)))
            depth += 1


class Minimax(TextbookSearcher):
    """Plain minimax."""

    @staticmethod
    def _algorithm(tree: Tree, child: State, alpha: int) -> int:
        return textbook.minimax(tree, child, 1)


class AlphaBeta(TextbookSearcher):
    """Minimax with alpha-beta pruning."""

    @staticmethod
    def _algorithm(tree: Tree, child: State, alpha: int) -> int:
        return textbook.alphabeta(tree, child, 1, alpha, INFINITY)


class Negamax(TextbookSearcher):
    """Alpha-beta in its negamax form."""

    @staticmethod
    def _algorithm(tree: Tree, child: State, alpha: int) -> int:
        if tree.is_max(child):
            return textbook.negamax(tree, child, 1, alpha, INFINITY)
        return -textbook.negamax(tree, child, 1, -INFINITY, -alpha)
