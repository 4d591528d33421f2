"""The principal variation search of one position, as Python drives it."""

from collections.abc import Iterator
from typing import Final

from plyground.game import hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.game.utility_range import largest_utility
from plyground.native import defines
from plyground.search import repetition, runner
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.node import ROUGHEST_SOLVE, Node, descend, is_solving, mover
from plyground.search.alphabeta.pvs import score_for
from plyground.search.evaluator import (
    Evaluator,
    is_selective,
    known_result,
    private_copy,
    reset,
    search_error,
)
from plyground.search.scores import (
    INFINITY,
    MAX_PLIES,
    estimate_score,
    final_score,
    is_certain,
    is_decided,
)
from plyground.search.searcher import RootMove, SearchJob
from plyground.search.threads import Finish
from plyground.search.worker import (
    ACTIONS,
    BEST_POSSIBLE,
    DEPTH_LIMIT,
    ESTIMATES,
    EXHAUSTIVE,
    ROOT_ACTION,
    ROOT_PLAYER,
    ROOT_SCORE,
    ROOT_TT_MOVE,
    SELECTIVE,
    TABLE_REACH,
    THREAD,
    Worker,
)

# A search this small is over before a second thread, or the whole table, would be of use.
_SMALL_NODES: Final = 20_000
_SMALL_MOVES_LEFT: Final = 13
# What a thread is taken to search, for the size of its table.
_NODES_PER_SECOND: Final = 8e6
# In standard deviations of the score.
_ASPIRATIONS: Final = (0.7, 3)
_SHALLOWEST_ASPIRATION: Final = 7
# A search that is limited to this depth costs little, so it gives minimax's own score.
_DEEPEST_FULL_WIDTH: Final = 6


def search_from(
    worker: Worker,
    evaluator: Evaluator,
    state: State,
    depth: int,
    alpha: int,
    beta: int,
    only_one: bool,
    action: int,
) -> int:
    """Compiled code's door to the search: the score of the state, or of only one action in it."""
    reset(evaluator, state)
    node = Node(state, depth, 0, ACTIONS)
    if only_one:
        node = descend(
            worker, evaluator, node, action, depth if is_solving(node) else depth - 1, ACTIONS
        )
    return score_for(mover(worker, state), worker, evaluator, node, alpha, beta)


def _table_reach(evaluator: Evaluator, drawing: list[State]) -> int:
    """A table's win comes ever nearer to the end, so it passes no state that is as far off."""
    results = (known_result(evaluator, state) for state in drawing)
    return min((plies for _, utility, plies in results if utility), default=MAX_PLIES)


class Root:
    """A position, with the pool and the compiled code to search it. Making one starts the clock."""

    def __init__(
        self,
        job: SearchJob,
        threads: int,
        *,
        remember: bool = False,
        for_proof: bool = False,
        selective: bool = True,
    ) -> None:
        """`remember` keeps what still applies of the pool's last search.

        `for_proof` takes no shortcut, and makes every draw by history exact.
        """
        self.state, self.pool, self.budget = job.board.state, job.pool, job.budget
        rules, player = traits(self.state), 0 if job.board.turn == CHANCE else job.board.turn
        self.largest_utility = largest_utility(self.state)
        self.can_solve = defines(self.state, "moves_left") and not (
            rules.maximises_utility or rules.has_history
        )
        self.is_selective = selective and is_selective(job.evaluator, self.state)
        self._allows_shortcuts = selective
        self._last_scores: dict[int | None, int] = {}
        self.pool.resize(threads)
        self._kernel = runner.prepare(
            self.pool, search_from, job.evaluator, self.state, 0, 0, 0, 0, 0
        )
        self._evaluators = [private_copy(job.evaluator) for _ in self.pool.workers]
        self.pool.set(ROOT_PLAYER, player)
        self.pool.set(ROOT_TT_MOVE, tt.NO_MOVE)
        self.pool.set(EXHAUSTIVE, for_proof)
        self.pool.set(BEST_POSSIBLE, final_score(self.largest_utility, 0))
        if rules.has_history:
            for worker in self.pool.workers:
                drawing = repetition.load(worker.own, job.board, for_proof=for_proof)
            self.pool.set(TABLE_REACH, _table_reach(job.evaluator, drawing))
        # An estimate is asked for the root's player, so the other side's entries may not fit.
        subject = (getattr(self._kernel, "code", object()), id(job.evaluator), player)
        tt.start_search(self.pool.table, forget=not remember or subject != self.pool.subject)
        # Holding the evaluator keeps another from taking its id.
        self.pool.subject, self.pool.evaluator = subject, job.evaluator
        self.budget.restart()

    @property
    def _takes_shortcuts(self) -> bool:
        return self._allows_shortcuts and self.budget.max_depth > _DEEPEST_FULL_WIDTH

    def prefer(self, action: int) -> None:
        """Have the next search try this action first, so that it stands among equals."""
        self.pool.set(ROOT_TT_MOVE, action & tt.MOVE_MASK)

    def search(self, depth: int, alpha: int, beta: int, action: int | None = None) -> Finish | None:
        """Search the position, or one action in it. None if the budget ran out."""

        def task(worker: Worker) -> int:
            evaluator, only = (
                self._evaluators[worker.own[THREAD]],
                (action is not None, action or 0),
            )
            return self._kernel(worker, evaluator, self.state, depth, alpha, beta, *only)

        self.pool.set(SELECTIVE, self._takes_shortcuts)
        self.pool.set(DEPTH_LIMIT, depth)
        is_long = depth >= ROUGHEST_SOLVE and hooks.moves_left(self.state) > _SMALL_MOVES_LEFT
        if not (is_long or self.pool.nodes > _SMALL_NODES):
            return self.pool.run(task, self.budget)
        nodes = self.budget.limit.seconds * _NODES_PER_SECOND * len(self.pool.workers)
        for _ in tt.widen(self.pool.table, min(nodes, self.budget.max_nodes)):
            if self.budget.seconds_left <= 0:
                break
        return self.pool.run(task, self.budget, len(self.pool.workers))

    def search_iteration(self, depth: int, action: int | None = None) -> RootMove | None:
        """The best action at a depth, or the worth of the given one."""
        for alpha, beta in self._windows(depth, self._last_scores.get(action)):
            if (finish := self.search(depth, alpha, beta, action)) is None:
                return None
            if alpha < finish.score < beta:
                break
        assert finish is not None
        self._last_scores[action] = finish.score
        own = finish.worker.own
        if action is None:
            # Widening the table loses its hints, and a search that is cut short needs a good start.
            self.prefer(own[ROOT_ACTION])
        exact = own[ESTIMATES] == 0 or is_certain(finish.score, self.largest_utility)
        return RootMove(own[ROOT_ACTION] if action is None else action, finish.score, exact)

    def _windows(self, depth: int, guess: int | None) -> Iterator[tuple[int, int]]:
        """Aspiration: windows around the last score, each wider, and at last the whole range."""
        if (
            self.is_selective
            and self._takes_shortcuts
            and depth >= _SHALLOWEST_ASPIRATION
            and guess is not None
            and not is_decided(guess)
        ):
            error = search_error(self._evaluators[0], self.state, depth, depth - 2)
            for width in _ASPIRATIONS:
                reach = estimate_score(float(width * error))
                yield guess - reach - 1, guess + reach + 1
        yield -INFINITY, INFINITY

    def best_of_unfinished(self) -> RootMove | None:
        """The best action that a search cut short had seen through."""
        own = max((worker.own for worker in self.pool.workers), key=lambda own: own[ROOT_SCORE])
        return RootMove(own[ROOT_ACTION], own[ROOT_SCORE]) if own[ROOT_SCORE] > -INFINITY else None
