"""How a level ranks the moves of a game that has no evaluation: by Monte Carlo tree search."""

import random
from array import array
from collections.abc import Callable
from typing import Final, NamedTuple

from plyground.game import Board, hooks
from plyground.game.contract import State, traits
from plyground.native import Words
from plyground.search.alphabeta.standalone import StandaloneSearch
from plyground.search.mcts import uct
from plyground.search.mcts.playout import InformedPlayouts
from plyground.search.mcts.trees import MonteCarloTrees, example_tree

# A simulation costs as much as many nodes, so their number is this power of a level's nodes.
_POWER: Final = 0.75
# A small tree is quicker to set up. A simulation adds the children of at most one node, and the
# room for each of the root's actions is enough for four.
_LEAST_MEGABYTES, _MOST_MEGABYTES = 0.05, 16
_MEGABYTES_PER_ACTION: Final = 0.0002


class Preferences(NamedTuple):
    """In place of a level's noise: what random games add to alpha-beta's score of each move."""

    actions: Words  # their codes
    bonuses: Words
    length: int

    def first_rank(self, action: int) -> int:
        return self.error(action)

    def error(self, action: int) -> int:
        for index in range(self.length):
            if self.actions[index] == action:
                return self.bonuses[index]
        return 0


def new_preferences(bonuses: dict[int, int]) -> Preferences:
    """From the bonus of each action's code."""
    actions, values = (memoryview(array("q", each)) for each in (bonuses, bonuses.values()))
    return Preferences(actions, values, len(bonuses))


def prepare_sampling(search: StandaloneSearch, state: State) -> Callable[..., int]:
    """The kernel for `sample`. It is the one that the engine uses."""
    return search.prepare(uct.grow, InformedPlayouts(), state, example_tree(), 0)


def sample(
    search: StandaloneSearch, kernel: Callable[..., int], board: Board, nodes: int, seed: int
) -> Preferences:
    """The preferences of a level with so many nodes.

    Without chance, they only order the moves that alpha-beta leaves open. With chance, each move
    gets as many simulations, and their mean is added to what expectimax sees.
    """
    simulations, state, chance = round(nodes**_POWER), board.state, traits(board.state).chance
    worker, actions = search.start(board, simulations), hooks.codes_of(state, board.legal_actions)
    needed = _LEAST_MEGABYTES + simulations * len(actions) * _MEGABYTES_PER_ACTION
    rng, megabytes = random.Random(seed), min(needed, _MOST_MEGABYTES)
    trees = MonteCarloTrees(state, actions, [worker], rng, megabytes, every_move=chance)
    kernel(worker, InformedPlayouts(), state, trees.trees[0], simulations)
    moves = trees.ranked()
    if not chance:
        return new_preferences({move.action: -rank for rank, move in enumerate(moves)})
    # Few simulations often tie, and then luck decides.
    return new_preferences({move.action: move.score + rng.randrange(len(moves)) for move in moves})
