"""The trees of one Monte Carlo search, as Python sets them up and reads them."""

import functools
import itertools
import math
import random
from collections.abc import Sequence
from typing import Final

from plyground.game import traits
from plyground.game.contract import State
from plyground.game.hooks import largest_utility
from plyground.native import new_words
from plyground.native.memory import WORD_BYTES
from plyground.search.mcts import playout, uct
from plyground.search.mcts.uct import NODE_WORDS, PROOF, ROOT, TOTAL, UNPROVEN, VISITS, UctTree
from plyground.search.scores import MAX_PLIES, UNIT, estimate_score, is_certain
from plyground.search.searcher import MAX_LINES, Iteration, RootMove
from plyground.search.worker import Worker

DEFAULT_EXPLORATION: Final = 0.5
SEED_BITS: Final = 63
# Below this many visits, which child leads is luck.
_VISITS_OF_A_LINE: Final = 16


class MonteCarloTrees:
    """A tree for each worker, to choose among some actions. Their roots are added up."""

    def __init__(
        self,
        state: State,
        actions: Sequence[int],
        workers: Sequence[Worker],
        rng: random.Random,
        megabytes: float,
        *,
        exploration: float = DEFAULT_EXPLORATION,
        every_move: bool = False,
        is_informed: bool = True,
    ) -> None:
        """`is_informed` makes room for what informed playouts keep."""
        self._state, self._sign, self._every_move = state, 1 - 2 * int(state.player()), every_move
        shuffled = rng.sample(actions, len(actions))
        # Where the root's children are, which is the same in every tree.
        self._places = {action: ROOT + NODE_WORDS * n for n, action in enumerate(shuffled, 1)}
        each = megabytes / len(workers)
        self.trees = [self._planted(each, exploration, is_informed) for _ in workers]
        for worker, tree in zip(workers, self.trees, strict=True):
            worker.own[playout.RNG_STATE] = tree.words[uct.SEED] = rng.getrandbits(SEED_BITS)

    @property
    def simulations(self) -> int:
        """The most that a tree has had."""
        return max(tree.words[ROOT + VISITS] for tree in self.trees)

    @property
    def shortest_game(self) -> int:
        """The fewest plies among the first informed simulations."""
        return min(tree.words[uct.SHORTEST_GAME] for tree in self.trees)

    @property
    def is_proven(self) -> bool:
        """Whether a tree has proven the root's result."""
        return any(tree.words[ROOT + PROOF] != UNPROVEN for tree in self.trees)

    def handicap(self, moves: Sequence[RootMove]) -> None:
        """With chance: take from each move's later rewards what its score lies below the best."""
        scores = {move.action: move.score for move in moves if move.action in self._places}
        best = max(scores.values())
        for tree, (action, score) in itertools.product(self.trees, scores.items()):
            word = uct.extras_of(self._places[action]) + uct.HANDICAP
            tree.extras[word] = self._sign * (best - score) / UNIT

    def ranked(self) -> list[RootMove]:
        """All the actions, from the best down."""
        largest = largest_utility(self._state)
        judged = sorted((self._judged(action, largest) for action in self._places), reverse=True)
        return [root_move for _, root_move in judged]

    def iteration(self) -> Iteration:
        """The best move, or all of them, with the lines that the trees expect."""
        root_moves = self.ranked()
        best = root_moves[0]
        if not self._every_move:
            # A drawn move says nothing of the position while another might win.
            is_exact = best.exact and self.is_proven
            root_moves = [best._replace(exact=is_exact)]
        root_moves[:MAX_LINES] = [
            move._replace(replies=self._replies(move.action)) for move in root_moves[:MAX_LINES]
        ]
        return Iteration(1 + len(root_moves[0].replies), root_moves)

    def _replies(self, action: int) -> tuple[int, ...]:
        """From the action's node down, the most visited child of each node."""
        words, node, actions = self.trees[0].words, self._places[action], []
        while words[node + uct.FIRST_CHILD] and words[node + VISITS] > _VISITS_OF_A_LINE:
            children = range(
                words[node + uct.FIRST_CHILD], words[node + uct.CHILDREN_END], NODE_WORDS
            )
            proof = words[node + PROOF]
            node = max(children, key=lambda at: (words[at + PROOF] == proof, words[at + VISITS]))
            actions.append(words[node + uct.ACTION])
        return tuple(actions)

    def _planted(self, megabytes: float, exploration: float, is_informed: bool) -> UctTree:
        end = ROOT + NODE_WORDS * (1 + len(self._places))
        share = int(megabytes * 2**20) // WORD_BYTES
        words, floats, *_ = tree = _new_tree(max(share, end), is_informed)
        words[uct.NEXT_FREE], words[uct.CAPACITY] = end, len(words)
        words[uct.EVERY_MOVE], words[uct.SHORTEST_GAME] = self._every_move, MAX_PLIES
        floats[uct.EXPLORATION] = exploration
        in_utility = traits(self._state).maximises_utility
        floats[uct.LOWEST], floats[uct.HIGHEST] = (math.inf, -math.inf) if in_utility else (-1, 1)
        words[ROOT + uct.FIRST_CHILD], words[ROOT + uct.CHILDREN_END] = ROOT + NODE_WORDS, end
        words[ROOT + PROOF] = UNPROVEN
        for action, place in self._places.items():
            words[place + uct.ACTION], words[place + PROOF] = action, UNPROVEN
        return tree

    def _judged(self, action: int, largest: float) -> tuple[tuple[float, ...], RootMove]:
        """The move after its rank: wins, then the most visited, then losses."""
        place = self._places[action]
        visits = sum(tree.words[place + VISITS] for tree in self.trees)
        proof = min(tree.words[place + PROOF] for tree in self.trees)
        if proof == UNPROVEN:
            total = self._sign * sum(tree.floats[place + TOTAL] for tree in self.trees)
            root_move = RootMove(action, estimate_score(total / visits if visits else 0))
        else:
            score = self._sign * proof
            root_move = RootMove(
                action, score, score == 0 or is_certain(score, largest), solved=True
            )
            if score:
                return (math.copysign(1, score), score), root_move
        return (0, 0 if self._every_move else visits, root_move.score), root_move


@functools.cache
def example_tree() -> UctTree:
    """A tree with no room for a node, to compile with."""
    return _new_tree(ROOT, is_informed=False)


def _new_tree(size: int, is_informed: bool) -> UctTree:
    words = new_words(size, random_access=size > ROOT)
    # Plain playouts never touch these two.
    extras = new_words(uct.extras_of(size + NODE_WORDS)) if is_informed else words
    notes = new_words(playout.NOTE_WORDS) if is_informed else words
    return UctTree(words, words.cast("B").cast("d"), extras.cast("B").cast("d"), notes)
