"""Monte Carlo tree search as a player. It needs no evaluation: it judges by random games."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Final

from plyground.game import traits
from plyground.game.errors import InputError
from plyground.game.hooks import largest_utility
from plyground.native import new_words
from plyground.native.memory import WORD_BYTES
from plyground.search import runner
from plyground.search.evaluator import Evaluator, private_copy
from plyground.search.limits import Limit
from plyground.search.mcts import uct
from plyground.search.mcts.uct import NODE_WORDS, PROOF, ROOT, TOTAL, UNPROVEN, VISITS, UctTree
from plyground.search.scores import estimate_score, is_certain
from plyground.search.searcher import MAX_LINES, Evaluate, Iteration, RootMove, Searcher, SearchJob
from plyground.search.threads import MAX_THREADS
from plyground.search.worker import POLL_INTERVAL, THREAD, Worker
from plyground.validation import positive, whole

DEFAULT_MEGABYTES: Final = 128
DEFAULT_EXPLORATION: Final = 0.5
_MAX_MEGABYTES: Final = 1 << 16
_MAX_EXPLORATION: Final = 1000
_SEED_BITS: Final = 63
_FIRST_ROUND: Final = 1024
# Below this many visits, which child leads is luck.
_VISITS_OF_A_LINE: Final = 16
_RANDOM_GAMES: Final = uct.RandomGames()


class MonteCarlo(Searcher):
    """Its nodes are simulations, and its score is their mean: from -1 to 1, or else in utility.

    `exploration` is the constant of UCT for rewards from 0 to 1, and `hash` is the tree's size in
    MB. With `evaluate`, that heuristic judges a new node in place of a random game.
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
        super().__init__(Limit(time, None, nodes), _RANDOM_GAMES if evaluate is None else evaluate)
        self._exploration = positive("exploration", exploration, _MAX_EXPLORATION)
        self._threads = whole("threads", threads, 1, MAX_THREADS)
        self._megabytes = positive("hash", hash, _MAX_MEGABYTES)
        self._rng = random.Random(seed if seed is None else whole("seed", seed, 0, 2**_SEED_BITS))

    def new_game(self, seed: int) -> None:
        """Take this game's luck from the seed."""
        self._rng.seed(seed)

    def _deepen(self, job: SearchJob) -> Iterator[Iteration]:
        if job.budget.limit.depth:
            raise InputError("mcts has no depth; give it a time, or nodes to count simulations")
        job.pool.resize(self._threads)
        job.pool.set_root(job.board)
        trees = MonteCarloTrees(job, job.evaluator, self._megabytes, self._exploration)
        job.budget.restart()
        yield from trees.grow(job.codes, self._rng)


class MonteCarloTrees:
    """A tree for each worker of a job's pool. They grow apart, and their roots are added up."""

    def __init__(
        self,
        job: SearchJob,
        evaluator: Evaluator = _RANDOM_GAMES,
        megabytes: float = DEFAULT_MEGABYTES,
        exploration: float = DEFAULT_EXPLORATION,
    ) -> None:
        self._job, self._megabytes, self._exploration = job, megabytes, exploration
        self._sign = 1 - 2 * job.board.turn
        example = _new_tree(ROOT)
        self._kernel = runner.prepare(job.pool, uct.grow, evaluator, job.board.state, example, 0)
        self._evaluators = [private_copy(evaluator) for _ in job.pool.workers]
        self._trees: list[UctTree] = []
        self._places: dict[int, int] = {}  # of the root's children, the same in every tree

    def grow(self, actions: Sequence[int], rng: random.Random) -> Iterator[Iteration]:
        """Choose among the actions, with a result each time that the simulations have doubled."""
        board, _, budget, pool, *_ = self._job
        shuffled = rng.sample(actions, len(actions))
        self._places = {action: ROOT + NODE_WORDS * n for n, action in enumerate(shuffled, 1)}
        self._trees = [self._planted() for _ in pool.workers]
        for worker in pool.workers:
            worker.own[uct.RNG_STATE] = rng.getrandbits(_SEED_BITS)
        simulations = _FIRST_ROUND

        def task(worker: Worker) -> int:
            tree, evaluator = self._trees[worker.own[THREAD]], self._evaluators[worker.own[THREAD]]
            return self._kernel(worker, evaluator, board.state, tree, simulations)

        # A simulation takes far longer than a node of the search that may follow this one.
        usual_interval = pool.workers[0].own[POLL_INTERVAL]
        while True:
            pool.set(POLL_INTERVAL, 1)
            finish = pool.run(task, budget, len(pool.workers))
            pool.set(POLL_INTERVAL, usual_interval)
            if any(tree.words[ROOT + VISITS] for tree in self._trees):
                yield self._iteration()
            if finish is None or any(self._is_proven(tree) for tree in self._trees):
                return
            simulations = max(tree.words[ROOT + VISITS] for tree in self._trees) or simulations

    def _replies(self, action: int) -> tuple[int, ...]:
        """From the action's node down, the most visited child of each node."""
        words, node, actions = self._trees[0].words, self._places[action], []
        while words[node + uct.FIRST_CHILD] and words[node + VISITS] > _VISITS_OF_A_LINE:
            children = range(
                words[node + uct.FIRST_CHILD], words[node + uct.CHILDREN_END], NODE_WORDS
            )
            proof = words[node + PROOF]
            node = max(children, key=lambda at: (words[at + PROOF] == proof, words[at + VISITS]))
            actions.append(words[node + uct.ACTION])
        return tuple(actions)

    def _planted(self) -> UctTree:
        end = ROOT + NODE_WORDS * (1 + len(self._places))
        share = int(self._megabytes * 2**20) // WORD_BYTES // len(self._job.pool.workers)
        words, floats = tree = _new_tree(max(share, end))
        words[uct.NEXT_FREE], words[uct.CAPACITY] = end, len(words)
        words[uct.EVERY_MOVE] = self._job.every_move
        floats[uct.EXPLORATION] = self._exploration
        in_utility = traits(self._job.board.state).maximises_utility
        floats[uct.LOWEST], floats[uct.HIGHEST] = (math.inf, -math.inf) if in_utility else (-1, 1)
        words[ROOT + uct.FIRST_CHILD], words[ROOT + uct.CHILDREN_END] = ROOT + NODE_WORDS, end
        words[ROOT + PROOF] = UNPROVEN
        for action, place in self._places.items():
            words[place + uct.ACTION], words[place + PROOF] = action, UNPROVEN
        return tree

    @staticmethod
    def _is_proven(tree: UctTree) -> bool:
        return tree.words[ROOT + PROOF] != UNPROVEN

    def ranked(self) -> list[RootMove]:
        """All the actions, from the best down."""
        largest = largest_utility(self._job.board.state)
        judged = sorted((self._judged(action, largest) for action in self._places), reverse=True)
        return [root_move for _, root_move in judged]

    def _iteration(self) -> Iteration:
        root_moves = self.ranked()
        best = root_moves[0]
        if not self._job.every_move:
            # A drawn move says nothing of the position while another might win.
            is_exact = best.exact and any(map(self._is_proven, self._trees))
            root_moves = [best._replace(exact=is_exact)]
        root_moves[:MAX_LINES] = [
            move._replace(replies=self._replies(move.action)) for move in root_moves[:MAX_LINES]
        ]
        return Iteration(1 + len(root_moves[0].replies), root_moves)

    def _judged(self, action: int, largest: float) -> tuple[tuple[float, ...], RootMove]:
        """The move after its rank: wins, then the most visited, then losses."""
        place = self._places[action]
        visits = sum(tree.words[place + VISITS] for tree in self._trees)
        proof = min(tree.words[place + PROOF] for tree in self._trees)
        if proof == UNPROVEN:
            total = self._sign * sum(tree.floats[place + TOTAL] for tree in self._trees)
            root_move = RootMove(action, estimate_score(total / visits if visits else 0))
        else:
            score = self._sign * proof
            root_move = RootMove(
                action, score, score == 0 or is_certain(score, largest), solved=True
            )
            if score:
                return (math.copysign(1, score), score), root_move
        return (0, 0 if self._job.every_move else visits, root_move.score), root_move


def _new_tree(size: int) -> UctTree:
    words = new_words(size, random_access=size > ROOT)
    return UctTree(words, words.cast("B").cast("d"))
