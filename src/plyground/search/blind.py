"""How the engine plays a game that has no evaluation: by proof if it can, and else by sampling.

To alpha-beta, all moves that it cannot see to the end look alike, and Monte Carlo tree search
walks into traps. So a round has three stages. Alpha-beta takes a first look, the tree search ranks
the moves, and alpha-beta tests the favourite.
"""

import collections
import functools
import math
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from plyground.game import traits
from plyground.search.alphabeta.root import Root
from plyground.search.limits import MAX_NODES, Budget
from plyground.search.mcts import Simulator
from plyground.search.mcts.playout import InformedPlayouts
from plyground.search.mcts.trees import SEED_BITS, MonteCarloTrees
from plyground.search.mcts.uct import SAMPLE_SIMULATIONS
from plyground.search.scores import WIN, is_certain, is_decided
from plyground.search.searcher import Iteration, RootMove, SearchJob, ranked


class _Share(NamedTuple):
    """The part of a limit by which a stage ends.

    A simulation counts as one node and is worth many of alpha-beta's, so it gets more of those.
    """

    time: float
    nodes: float


_FIRST_LOOK: Final = _Share(0.04, 0.05)
_LOOK_TO_A_DEPTH: Final = _Share(0.4, 0.4)
_HANDICAPPING: Final = _Share(0.15, 0.25)
_SAMPLING: Final = _Share(0.96, 0.95)
_SAMPLING_NEAR_THE_END: Final = _Share(0.5, 0.85)
_ALL: Final = _Share(1, 1)
# The end is near if a random game was at most so many times as long as the first look was deep.
_REACH: Final = 1.5
# Under a depth the simulations start from the first number, and double with each ply to the second.
_FEWEST_SIMULATIONS, _MOST_SIMULATIONS = 32, 4096
# With no limit there is one round after another, each so many times as long as the last.
_FIRST_ROUND_SECONDS, _ROUND_GROWTH = 1.0, 4


class _Stage(Budget):
    """A share of one round of another budget."""

    def __init__(self, whole: Budget, round_seconds: float) -> None:
        super().__init__(lambda: whole.limit)
        self._whole = whole
        self.round_start, self.round_seconds = 0.0, round_seconds
        self.share: _Share | None = None  # None leaves only the whole budget's limits

    @property
    def seconds_left(self) -> float:
        if self.share is None:
            return self._whole.seconds_left
        end = self.round_start + self.share.time * min(self.round_seconds, self.limit.seconds)
        return min(self._whole.seconds_left, end - self._whole.elapsed)

    @property
    def max_nodes(self) -> int:
        nodes = self._whole.max_nodes
        return nodes if self.share is None or nodes == MAX_NODES else int(self.share.nodes * nodes)


class BlindSearch:
    """One search without an evaluation. `alphabeta` starts the engine's usual iterations.

    Under a depth the scores stay minimax's, and sampling only decides between moves that tie.
    With `scores_by_playouts`, a score is always a proof or the mean of enough random games.
    """

    def __init__(
        self,
        job: SearchJob,
        root: Root,
        alphabeta: Callable[[], Iterator[Iteration]],
        megabytes: float,
        scores_by_playouts: bool,
    ) -> None:
        self._job, self._root, self._alphabeta = job, root, alphabeta
        self._megabytes, self._scores_by_playouts = megabytes, scores_by_playouts
        self._stage = root.budget = _Stage(job.budget, math.inf)
        self._depth = 0  # of the deepest finished search by alpha-beta
        self._known: dict[int, RootMove] = {}
        self._is_solved = False

    def run(self, seconds: float) -> Iterator[Iteration]:
        """Ever better results, within the job's limit and so many seconds."""
        budget, stage, limit = self._job.budget, self._stage, self._job.budget.limit
        is_endless = min(seconds, limit.seconds) == math.inf and not (limit.depth or limit.nodes)
        stage.round_seconds = _FIRST_ROUND_SECONDS if is_endless else seconds
        yield from self._round(is_first=True)
        while is_endless and not self._is_solved:
            if budget.seconds_left <= 0 or budget.limit.is_repeatable:
                return
            stage.round_start = budget.elapsed
            stage.round_seconds *= _ROUND_GROWTH
            yield from self._round(is_first=False)

    def _round(self, *, is_first: bool) -> Iterator[Iteration]:
        job, stage, depth = self._job, self._stage, self._job.budget.limit.depth
        stage.share = _LOOK_TO_A_DEPTH if depth else _FIRST_LOOK
        at_depth = None
        for iteration in self._prove():
            if self._is_solved:
                yield iteration
            elif iteration.depth == depth and not self._scores_by_playouts:
                at_depth = iteration
            elif is_first and not self._scores_by_playouts:
                yield iteration
        if self._is_solved:
            return
        if at_depth is not None:
            collections.deque(self._sample(), maxlen=0)
            stage.share = _ALL
            yield self._with_ties_broken(at_depth)
            return

        self._handicap()
        for iteration in self._sample():
            has_too_few = self._trees.simulations < SAMPLE_SIMULATIONS and not self._trees.is_proven
            if has_too_few and self._scores_by_playouts:
                return
            yield self._merged(iteration.root_moves)
        stage.share = _ALL
        if traits(job.board.state).maximises_utility or not self._trees.simulations:
            return
        if not job.every_move:
            yield from self._test(self._trees.ranked())
            return
        sampled = self._trees.iteration().root_moves
        for iteration in self._prove():
            if self._is_solved or iteration.depth == self._depth:
                yield iteration if self._is_solved else self._merged(sampled)

    def _prove(self) -> Iterator[Iteration]:
        """Alpha-beta's iterations. Once they know the result, they keep all of the budget."""
        last_depth = 0
        for iteration in self._alphabeta():
            best, is_repeated = iteration.best, iteration.depth == last_depth
            if is_repeated and best.score <= -WIN and not best.solved:
                # The iteration was cut short, so the moves that it did not reach may not lose.
                continue
            last_depth, self._depth = iteration.depth, max(self._depth, iteration.depth)
            self._known |= _known_among(iteration.root_moves)
            if all(map(_is_known, iteration.root_moves)):
                self._is_solved, self._stage.share = True, None
            yield iteration

    @functools.cached_property
    def _simulator(self) -> Simulator:
        """Compiled only when it is needed, which in a small game is never."""
        with self._job.budget.paused():
            return Simulator(self._job._replace(budget=self._stage), InformedPlayouts())

    @functools.cached_property
    def _trees(self) -> MonteCarloTrees:
        job, board = self._job, self._job.board
        # One seed for a whole game would make the same error at each move.
        seed = (
            len(board.states) if job.budget.limit.is_repeatable else random.getrandbits(SEED_BITS)
        )
        actions = [action for action in job.codes if action not in self._known] or job.codes
        rng, workers = random.Random(seed), job.pool.workers
        return MonteCarloTrees(
            board.state, actions, workers, rng, self._megabytes, every_move=job.every_move
        )

    def _handicap(self) -> None:
        """In a game of dice that is won or lost, count the results that expectimax can see.

        Random players are slow to finish, so to playouts alone a lead near the goal looks safe.
        """
        rules = traits(self._job.board.state)
        if rules.chance and rules.players == 2 and self._root.largest_utility <= 1:
            self._stage.share = _HANDICAPPING
            for iteration in self._root.deepen(self._job.codes):
                self._trees.handicap(iteration.root_moves)

    def _sample(self) -> Iterator[Iteration]:
        """The tree search. Where the end is near, it leaves more of the budget to alpha-beta."""
        simulator, trees, stage = self._simulator, self._trees, self._stage
        stage.share = _ALL
        if not traits(self._job.board.state).maximises_utility:
            simulator.simulate(trees, SAMPLE_SIMULATIONS)
            is_near = trees.shortest_game <= _REACH * self._depth
            stage.share = _SAMPLING_NEAR_THE_END if is_near else _SAMPLING
        depth = self._job.budget.limit.depth
        most = min(_FEWEST_SIMULATIONS << depth, _MOST_SIMULATIONS) if depth else MAX_NODES
        return simulator.grow(trees, most)

    def _with_ties_broken(self, iteration: Iteration) -> Iteration:
        """The iteration with the same scores, and with equal moves in the trees' order."""
        order = [move.action for move in self._trees.ranked()] + list(self._known)
        if self._job.every_move:
            moves = sorted(iteration.root_moves, key=lambda move: order.index(move.action))
            return ranked(iteration.depth, moves)
        for action in order[: order.index(iteration.best.action)]:
            if (move := self._root.search_depth(iteration.depth, action)) is None:
                break
            if move.score >= iteration.best.score:
                return Iteration(iteration.depth, [move._replace(exact=False)])
        return iteration

    def _merged(self, sampled: list[RootMove]) -> Iteration:
        """The sampled moves, with what is known in place of what is not."""
        moves = {move.action: move for move in sampled} | self._known
        iteration = ranked(max(self._depth, 1), moves.values())
        if self._job.every_move:
            return iteration
        # What one move is worth says nothing exact of the position, unless nothing can be better.
        best = iteration.best
        is_largest_win = best.score > 0 and is_certain(best.score, self._root.largest_utility)
        is_complete = len(moves) == len(self._job.codes) and all(m.exact for m in moves.values())
        is_exact = best.exact and (is_largest_win or is_complete)
        return Iteration(iteration.depth, [best._replace(exact=is_exact)])

    def _test(self, ranking: list[RootMove]) -> Iterator[Iteration]:
        """Search ever deeper for a win, and for the result of the first move that is still open."""
        known = self._known = _known_among(ranking) | self._known
        waiting = collections.deque(move for move in ranking if move.action not in known)
        depth = 1
        while waiting and depth <= self._job.budget.max_depth:
            if any(move.score >= WIN for move in known.values()):
                return
            if (move := self._root.search_depth(depth, waiting[0].action)) is None:
                return
            if _is_known(move):
                known[waiting.popleft().action], depth = move, 0
                yield self._merged(list(waiting)[:1])
            elif depth > self._depth:
                if (move := self._root.search_window(depth, WIN - 1, WIN)) is None:
                    return
                self._depth = depth
                if move.score >= WIN:
                    known[move.action] = move
                yield self._merged([waiting[0]])
            depth += 1


def _is_known(move: RootMove) -> bool:
    return move.exact or is_decided(move.score)


def _known_among(moves: Iterable[RootMove]) -> dict[int, RootMove]:
    return {move.action: move for move in moves if _is_known(move)}
