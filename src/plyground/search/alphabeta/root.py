"""The root of the search: iterative deepening and aspiration windows, as Python drives them."""

from collections.abc import Iterator, Sequence
from typing import Final

from plyground.game import hooks
from plyground.game.contract import State, traits
from plyground.game.hooks import largest_utility
from plyground.native import defines
from plyground.search import repetition, runner
from plyground.search.alphabeta import principal_variation
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.node import (
    TO_DEPTH,
    UNLIMITED_DEPTH,
    Node,
    descend,
    is_solving,
    mover,
)
from plyground.search.alphabeta.pvs import search_child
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
    is_certain,
    is_decided,
    plies_to_end,
)
from plyground.search.searcher import Iteration, RootMove, SearchJob, ranked
from plyground.search.worker import (
    ACTIONS,
    DEPTH_LIMIT,
    EXHAUSTIVE,
    ROOT_ACTION,
    ROOT_IS_EXACT,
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
# The half-widths of the aspiration windows, in standard deviations of the score.
_ASPIRATIONS: Final = (0.7, 3)
_SHALLOWEST_ASPIRATION: Final = 7
# A search that is limited to this depth costs little, so it gives minimax's own score.
_DEEPEST_FULL_WIDTH: Final = 6
# Scores that stay the same for so long come from the game's end, and full width can prove them.
_STEADY_ITERATIONS: Final = 6


def search_root(
    worker: Worker,
    evaluator: Evaluator,
    state: State,
    depth: int,
    mode: int,
    alpha: int,
    beta: int,
    only_one: bool,
    action: int,
) -> int:
    """The compiled entry to the search: the score of the state, or of only one action in it."""
    own, node = worker.own, Node(state, depth, 0, ACTIONS, mode)
    own[DEPTH_LIMIT] = depth
    reset(evaluator, state)
    if only_one:
        child_depth = depth if is_solving(node) else depth - 1
        node = descend(worker, evaluator, node, action, child_depth, ACTIONS)
    principal_variation.clear(own, node.ply)
    player = mover(worker, state)
    result = search_child(player, worker, evaluator, node, node.depth, alpha, beta, True)
    own[ROOT_IS_EXACT] = result.is_exact
    return result.score


class Root:
    """A position, with the threads and the compiled code to search it. It starts the clock."""

    def __init__(
        self,
        job: SearchJob,
        threads: int,
        *,
        remember: bool = False,
        for_proof: bool = False,
        selective: bool = True,
    ) -> None:
        """`remember` keeps what still applies of the table from the last search.

        `for_proof` tries unlikely actions too, and makes every draw by history exact.
        """
        self.state, self.pool, self.budget = job.board.state, job.pool, job.budget
        rules, evaluator, pool = traits(self.state), job.evaluator, job.pool
        self.largest_utility = largest_utility(self.state)
        self.can_solve = defines(self.state, "moves_left") and not (
            rules.maximises_utility or rules.has_history
        )
        # After a ProbCut no draw is exact, so a proof needs the solver's exact pass to follow.
        selective = selective and (self.can_solve or not for_proof)
        self.has_probcut = selective and is_selective(evaluator, self.state)
        self._may_be_selective = selective
        self._last_scores: dict[int | None, int] = {}
        pool.resize(threads)
        self._kernel = runner.prepare(pool, search_root, evaluator, self.state, 0, 0, 0, 0, 0, 0)
        self._evaluators = [private_copy(evaluator) for _ in pool.workers]
        player = pool.set_root(job.board, for_proof=for_proof)
        pool.set(ROOT_TT_MOVE, tt.NO_MOVE)
        pool.set(EXHAUSTIVE, for_proof)
        if rules.repetitions and defines(evaluator, "known_result"):
            pool.set(TABLE_REACH, _table_reach(evaluator, job))
        # An estimate is asked for the root's player, so the other side's entries may not fit.
        subject = (getattr(self._kernel, "code", object()), id(evaluator), player)
        tt.start_search(pool.table, forget=not remember or subject != pool.subject)
        # Holding the evaluator keeps another from taking its id.
        pool.subject, pool.evaluator = subject, evaluator
        self.budget.restart()

    def deepen(self, actions: list[int] | None = None) -> Iterator[Iteration]:
        """Iterative deepening: for the best action, or to score each of `actions`."""
        depth, iteration, steady = 0, None, 0
        subjects: Sequence[int | None] = actions or [None]
        while depth < self.budget.max_depth and not (iteration and is_settled(iteration)):
            depth += 1
            root_moves, last_scores = [], self._last_scores.copy()
            for action in subjects:
                if (root_move := self.search_depth(depth, action)) is None:
                    # A better move may have turned up in the part that was searched.
                    partial = None if actions else self._best_of_unfinished()
                    if iteration and partial and partial.action != iteration.best.action:
                        yield Iteration(iteration.depth, [partial])
                    return
                root_moves.append(root_move)
            steady = steady + 1 if self._last_scores == last_scores else 0
            if steady == _STEADY_ITERATIONS and self.has_probcut and not self.can_solve:
                self._may_be_selective = False
            yield (iteration := ranked(depth, root_moves))

    def search_depth(self, depth: int, action: int | None = None) -> RootMove | None:
        """The best action at a depth, or the given one, with its score. None if time ran out."""
        for alpha, beta in self._aspiration_windows(depth, self._last_scores.get(action)):
            if (root_move := self.search_window(depth, alpha, beta, action)) is None:
                return None
            if alpha < root_move.score < beta:
                break
        assert root_move is not None
        self._last_scores[action] = root_move.score
        if action is None:
            # Widening the table loses its moves, and a search that is cut short needs a good start.
            self.prefer(root_move.action)
        return root_move

    def search_window(
        self, depth: int, alpha: int, beta: int, action: int | None = None, mode: int = TO_DEPTH
    ) -> RootMove | None:
        """One search of the position, or of one action in it. None if the budget ran out."""
        pool, only = self.pool, (action is not None, action or 0)

        def task(worker: Worker) -> int:
            evaluator = self._evaluators[worker.own[THREAD]]
            return self._kernel(worker, evaluator, self.state, depth, mode, alpha, beta, *only)

        pool.set(SELECTIVE, self._is_selective)
        is_long = mode != TO_DEPTH and hooks.moves_left(self.state) > _SMALL_MOVES_LEFT
        threads = 1
        if is_long or pool.nodes > _SMALL_NODES:
            threads = len(pool.workers)
            self._widen_table()
        if (finish := pool.run(task, self.budget, threads)) is None:
            return None
        score, own = finish.score, finish.worker.own
        exact = bool(own[ROOT_IS_EXACT]) or is_certain(score, self.largest_utility)
        if action is None:
            return _best_move(finish.worker, score, exact)
        return RootMove(action, score, exact, replies=principal_variation.line_at(own, 1))

    def solve_window(self, mode: int, beta: int, action: int | None = None) -> RootMove | None:
        """A null-window search by one of the solver's passes. Its score is a plain utility."""
        return self.search_window(UNLIMITED_DEPTH, beta - 1, beta, action, mode)

    def prefer(self, action: int) -> None:
        """Have the next search try this action first, so that it stands among equals."""
        self.pool.set(ROOT_TT_MOVE, action & tt.MOVE_MASK)

    @property
    def _is_selective(self) -> bool:
        return self._may_be_selective and self.budget.max_depth > _DEEPEST_FULL_WIDTH

    def _aspiration_windows(self, depth: int, guess: int | None) -> Iterator[tuple[int, int]]:
        """Windows around the last score, each wider, and at last the whole range."""
        is_worth_it = self.has_probcut and self._is_selective and depth >= _SHALLOWEST_ASPIRATION
        if is_worth_it and guess is not None and not is_decided(guess):
            error = search_error(self._evaluators[0], self.state, depth, depth - 2)
            for width in _ASPIRATIONS:
                reach = estimate_score(float(width * error))
                yield guess - reach - 1, guess + reach + 1
        yield -INFINITY, INFINITY

    def _widen_table(self) -> None:
        nodes = self.budget.limit.seconds * _NODES_PER_SECOND * len(self.pool.workers)
        for _ in tt.widen(self.pool.table, min(nodes, self.budget.max_nodes)):
            if self.budget.seconds_left <= 0:
                break

    def _best_of_unfinished(self) -> RootMove | None:
        """The best action that a search cut short had seen through."""
        worker = max(self.pool.workers, key=lambda worker: worker.own[ROOT_SCORE])
        score = worker.own[ROOT_SCORE]
        return _best_move(worker, score, exact=False) if score > -INFINITY else None


def is_settled(iteration: Iteration) -> bool:
    """Whether no deeper search could change a score, or find a quicker win."""
    return all(
        move.exact and (not is_decided(move.score) or plies_to_end(move.score) <= iteration.depth)
        for move in iteration.root_moves
    )


def _best_move(worker: Worker, score: int, exact: bool) -> RootMove:
    action, line = worker.own[ROOT_ACTION], principal_variation.line_at(worker.own, 0)
    # A move that failed high has no line of its own.
    return RootMove(action, score, exact, replies=line[1:] if line[:1] == (action,) else ())


def _table_reach(evaluator: Evaluator, job: SearchJob) -> int:
    """The longest win in a tablebase that is sure to pass no position about to draw the game.

    Such a win comes ever nearer to the end, so it passes no state that is as far off.
    """
    results = (known_result(evaluator, state) for state in repetition.drawing_states(job.board))
    return min((plies for _, utility, plies in results if utility), default=MAX_PLIES)
