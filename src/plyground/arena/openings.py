"""Where the pairs of a match start: given positions, random plies, or both."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from plyground.game import Board, hooks
from plyground.game.contract import CHANCE, Action, State
from plyground.native import hash_fields
from plyground.players.randomness import roll, seed_for
from plyground.players.ranking import best_ranked

MAX_RANDOM_PLIES: Final = 1000

# Random openings should outnumber the pairs by this much, since many transpose or mirror others.
_SURPLUS: Final = 20
_PLIES: Final = range(2, 25)
_TRIES_FOR_A_NEW_ONE: Final = 50
_MAX_REMEMBERED: Final = 1 << 17
# The parts of a pair's seed. Those of the players are numbered as the games and sides are.
_OPENING, _DICE = -1, -2


def _goes_on(state: State, action: Action) -> int:
    return 0 if hooks.play(state, action).terminal() else 1


def opening_action(state: State, pair_seed: int, ply: int) -> int:
    """The code of a random action that does not end the game, if there is one."""
    return best_ranked(_goes_on, state, seed_for(seed_for(pair_seed, _OPENING), ply))


def chance_action(state: State, pair_seed: int, ply: int) -> int:
    """The code of what chance does. Both games of a pair have the same dice."""
    return roll(state, seed_for(seed_for(pair_seed, _DICE), ply))


def player_seed(pair_seed: int, game: int, side: int) -> int:
    """The seed for a side, in the pair's game 0 or 1."""
    return seed_for(pair_seed, 2 * game + side)


class Openings(NamedTuple):
    """The starts of a match. Pairs take the boards in turn, and then play so many random plies."""

    boards: Sequence[Board]
    random_plies: int = 0
    forced: bool = False  # the random plies were not asked for

    def board(self, pair: int) -> Board:
        """The given start of a pair."""
        return self.boards[pair % len(self.boards)]

    def unplayed_action(self, state: State, pair_seed: int, ply: int) -> int | None:
        """The code of chance's or the opening's action, or None if a player is to choose."""
        if state.player() == CHANCE:
            return chance_action(state, pair_seed, ply)
        return opening_action(state, pair_seed, ply) if ply < self.random_plies else None

    def unrepeated_seeds(self, seed: int) -> Iterator[int]:
        """A seed for each pair, which leads to a new position for as long as there are any."""
        seen: set[int] = set()
        candidates = (seed_for(seed, number) for number in itertools.count())
        for pair in range(_MAX_REMEMBERED):
            for candidate in itertools.islice(candidates, _TRIES_FOR_A_NEW_ONE):
                if (key := hash_fields(self._end(pair, candidate))) not in seen:
                    break
            else:
                break
            seen.add(key)
            yield candidate
        yield from candidates

    def _end(self, pair: int, pair_seed: int) -> State:
        state: State = self.board(pair).state
        for ply in range(self.random_plies):
            if not state.terminal():
                state = hooks.play(state, self.unplayed_action(state, pair_seed, ply) or 0)
        return state


def plies_for_variety(board: Board, pairs: int) -> int:
    """The fewest random plies that give every pair an opening of its own."""
    state, openings = board.state, 1
    for ply in range(_PLIES.stop):
        openings *= hooks.action_count(state)
        state = hooks.play(state, opening_action(state, 0, ply))
        if state.terminal():
            # The game is too short for that, and the players should get some of it.
            return max(1, ply // 2)
        if openings >= _SURPLUS * pairs and ply + 1 in _PLIES:
            return ply + 1
    return _PLIES[-1]
