"""The principal variation search of one position, as Python drives it."""

from collections.abc import Iterator
from typing import Final

from plyground.game import hooks
from plyground.game.contract import State
from plyground.game.utility_range import largest_utility
from plyground.native import defines
from plyground.search import evaluator, runner, table
from plyground.search.crew import Crew, Finish
from plyground.search.evaluator import Evaluator
from plyground.search.pvs import SOLVE, Node, descend, key_of, score_for
from plyground.search.scores import INFINITY, final_score, is_certain, sooner, value_of
from plyground.search.searcher import Job, Verdict
from plyground.search.worker import (
    ACTIONS,
    BEST_POSSIBLE,
    ESTIMATES,
    ROOT_ACTION,
    ROOT_PLAYER,
    ROOT_SCORE,
    THREAD,
    Worker,
)

# A search this small is over before a second thread, or the whole table, would be of use.
_SMALL_NODES: Final = 20_000
_SMALL_MOVES_LEFT: Final = 13


def _search(
    worker: Worker,
    judge: Evaluator,
    state: State,
    depth: int,
    alpha: int,
    beta: int,
    only_one: bool,
    action: int,
) -> int:
    evaluator.reset(judge, state)
    node = Node(state, depth, 0, ACTIONS)
    if only_one:
        node = descend(judge, node, action, SOLVE if depth == SOLVE else depth - 1, ACTIONS)
    return score_for(state.player(), worker, judge, node, alpha, beta)


class Root:
    """A position, with the crew and the compiled code to search it. Making one starts the clock."""

    def __init__(self, job: Job, threads: int, *, remember: bool) -> None:
        """With `remember`, entries of the crew's last search are used if they still apply."""
        self.state, self.crew, self.budget = job.board.state, job.crew, job.budget
        self.largest_utility = largest_utility(self.state)
        self.can_solve = defines(self.state, "moves_left")
        self.crew.hire(threads)
        self._kernel = runner.prepare(self.crew, _search, job.judge, self.state, 0, 0, 0, 0, 0)
        self._judges = [evaluator.private_copy(job.judge) for _ in self.crew.workers]
        self.crew.set(ROOT_PLAYER, self.state.player())
        self.crew.set(BEST_POSSIBLE, final_score(self.largest_utility, 0))
        subject = (getattr(self._kernel, "code", object()), id(job.judge), self.state.player())
        table.start_search(self.crew.table, forget=not remember or subject != self.crew.subject)
        self.crew.subject = subject
        self.budget.restart()

    def search(self, depth: int, alpha: int, beta: int, action: int | None = None) -> Finish | None:
        """Search the position, or one action in it. None if the budget ran out."""

        def task(worker: Worker) -> int:
            judge, only = self._judges[worker.own[THREAD]], (action is not None, action or 0)
            return self._kernel(worker, judge, self.state, depth, alpha, beta, *only)

        is_long = depth == SOLVE and hooks.moves_left(self.state) > _SMALL_MOVES_LEFT
        if not (is_long or self.crew.nodes > _SMALL_NODES):
            return self.crew.run(task, self.budget)
        for _ in table.widen(self.crew.table):
            if self.budget.seconds_left <= 0:
                break
        return self.crew.run(task, self.budget, len(self.crew.workers))

    def judge(self, depth: int, action: int | None = None) -> Verdict | None:
        """The best action at a depth, or the worth of the given one."""
        finish = self.search(depth, -INFINITY, INFINITY, action)
        if finish is None:
            return None
        own = finish.worker.own
        exact = own[ESTIMATES] == 0 or is_certain(finish.score, self.largest_utility)
        return Verdict(own[ROOT_ACTION] if action is None else action, finish.score, exact)

    def best_of_unfinished(self) -> Verdict | None:
        """The best action that a search cut short had seen through."""
        own = max((worker.own for worker in self.crew.workers), key=lambda own: own[ROOT_SCORE])
        return Verdict(own[ROOT_ACTION], own[ROOT_SCORE]) if own[ROOT_SCORE] > -INFINITY else None


def expected_line(
    crew: Crew, root: State, verdict: Verdict, depth: int
) -> Iterator[tuple[State, int]]:
    """Follow the table for as long as it shows an action that keeps the verdict's score."""
    score = int(value_of(verdict.score)) if verdict.solved else verdict.score
    state, action = root, verdict.action
    for ply in range(1, (SOLVE if verdict.solved else max(depth, 1)) + 1):
        yield state, action
        state = hooks.play(state, action)
        if state.terminal():
            return
        entry = table.probe(crew.table, key_of(state, SOLVE if verdict.solved else depth))
        actions = list(state.actions())
        if len(actions) > 1:
            if sooner(entry.lower, -ply) < (score if state.player() == root.player() else -score):
                return
            actions = [each for each in actions if each & table.HINT_MASK == entry.hint]
        if not actions:
            return
        action = actions[0]
