"""Monte Carlo tree search as a player. It needs no evaluation: it scores by random games."""

import random
from collections.abc import Iterator
from typing import Final

from plyground.game.errors import InputError
from plyground.search import runner
from plyground.search.evaluator import Evaluator, private_copy
from plyground.search.limits import MAX_NODES, Limit
from plyground.search.mcts import playout, uct
from plyground.search.mcts.trees import (
    DEFAULT_EXPLORATION,
    SEED_BITS,
    MonteCarloTrees,
    example_tree,
)
from plyground.search.searcher import Evaluate, Iteration, Searcher, SearchJob
from plyground.search.threads import MAX_THREADS
from plyground.search.worker import POLL_INTERVAL, THREAD, Worker
from plyground.validation import positive, whole

DEFAULT_MEGABYTES: Final = 128
_MAX_MEGABYTES: Final = 1 << 16
_MAX_EXPLORATION: Final = 1000
_FIRST_ROUND: Final = 1024


class MonteCarlo(Searcher):
    """Its nodes are simulations, and its score is their mean: from -1 to 1, or else in utility.

    `exploration` is the constant of UCT for rewards from 0 to 1, and `hash` is the tree's size in
    MB. With `evaluate`, that heuristic scores a new node in place of a random game.
    """

    def __init__(
        self,
        *,
        time: float | None = None,
        nodes: int | None = None,
        exploration: float = DEFAULT_EXPLORATION,
        threads: int = 1,
        hash: float = DEFAULT_MEGABYTES,
        seed: int | None = None,
        evaluate: Evaluate = None,
    ) -> None:
        super().__init__(
            Limit(time, None, nodes), playout.Playouts() if evaluate is None else evaluate
        )
        self._exploration = positive("exploration", exploration, _MAX_EXPLORATION)
        self._threads = whole("threads", threads, 1, MAX_THREADS)
        self._megabytes = positive("hash", hash, _MAX_MEGABYTES)
        self._rng = random.Random(seed if seed is None else whole("seed", seed, 0, 2**SEED_BITS))

    def new_game(self, seed: int) -> None:
        """Seed this game's random choices."""
        self._rng.seed(seed)

    def _deepen(self, job: SearchJob) -> Iterator[Iteration]:
        if job.budget.limit.depth:
            raise InputError("mcts has no depth; give it a time, or nodes to count simulations")
        job.pool.resize(self._threads)
        job.pool.set_root(job.board)
        simulator = Simulator(job, job.evaluator)
        job.budget.restart()
        trees = MonteCarloTrees(
            job.board.state,
            job.codes,
            job.pool.workers,
            self._rng,
            self._megabytes,
            exploration=self._exploration,
            every_move=job.every_move,
            is_informed=False,
        )
        yield from simulator.grow(trees)


class Simulator:
    """The compiled simulations of a job's game, run on its threads and within its budget."""

    def __init__(self, job: SearchJob, evaluator: Evaluator) -> None:
        self._job, state = job, job.board.state
        self._kernel = runner.prepare(job.pool, uct.grow, evaluator, state, example_tree(), 0)
        self._evaluators = [private_copy(evaluator) for _ in job.pool.workers]

    def grow(self, trees: MonteCarloTrees, most: int = MAX_NODES) -> Iterator[Iteration]:
        """A result each time that the simulations have doubled, up to `most` in a tree."""
        has_more = True
        while has_more:
            more = min(max(trees.simulations, _FIRST_ROUND), most - trees.simulations)
            has_more = self.simulate(trees, more) and trees.simulations < most
            has_more = has_more and not trees.is_proven
            if trees.simulations:
                yield trees.iteration()

    def simulate(self, trees: MonteCarloTrees, simulations: int) -> bool:
        """Run that many on each thread. False if the budget ran out first."""
        board, _, budget, pool, *_ = self._job

        def task(worker: Worker) -> int:
            thread = worker.own[THREAD]
            evaluator, tree = self._evaluators[thread], trees.trees[thread]
            return self._kernel(worker, evaluator, board.state, tree, simulations)

        # A simulation takes far longer than a node of the search that may follow this one.
        usual_interval = pool.workers[0].own[POLL_INTERVAL]
        pool.set(POLL_INTERVAL, 1)
        finish = pool.run(task, budget, len(pool.workers))
        pool.set(POLL_INTERVAL, usual_interval)
        return finish is not None
