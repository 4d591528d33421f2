"""Small games whose answers are known, and plain recursive oracles for them."""

from typing import NamedTuple

from plyground import game
from plyground.game import CHANCE


@game
class Nim(NamedTuple):
    stones: int = 21
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        for take in range(1, min(3, self.stones) + 1):
            yield take

    def result(self, take):
        return Nim(self.stones - take, 1 - self.turn)

    def terminal(self):
        return self.stones == 0

    def utility(self, player):
        return -1 if player == self.turn else 1


def scramble(number):
    number = (number * 48271 + 11) % 2147483647
    return (number ^ number >> 13) * 16807 % 2147483647


@game
class RandomTree(NamedTuple):
    """A tree drawn from a seed: repeated turns, early endings, margins and transpositions.

    Each level has only `spread` different nodes, so that many paths meet.
    """

    seed: int = 1
    node: int = 0
    height: int = 6
    spread: int = 50

    def draw(self, purpose):
        return scramble(scramble(self.seed + 1009 * self.height) + 31 * self.node + purpose)

    def player(self):
        return self.draw(1) % 2

    def actions(self):
        return [7 * index - 10 for index in range(1 + self.draw(2) % 5)]

    def result(self, action):
        return RandomTree(
            self.seed, self.draw(20 + action) % self.spread, self.height - 1, self.spread
        )

    def terminal(self):
        return self.height == 0 or (self.node != 0 and self.draw(3) % 9 == 0)

    def utility(self, player):
        margin = self.draw(4) % 9 - 4
        return margin if player == 0 else -margin

    def evaluate(self, player):
        estimate = (self.draw(5) % 2001 - 1000) / 8
        return estimate if player == 0 else -estimate


@game
class SolvableTree(RandomTree):
    """The same trees, for the solver that searches straight to the end."""

    def result(self, action):
        node = self.draw(20 + action) % self.spread
        return SolvableTree(self.seed, node, self.height - 1, self.spread)

    def moves_left(self):
        return self.height

    def ranking_depth(self):
        return self.height - 9


def rank(state, player, depth, ply=0):
    """A tuple that sorts as the engine must: wins, then estimates, then losses."""
    if state.terminal():
        utility = state.utility(player)
        return (1, utility, -ply) if utility > 0 else (-1, utility, ply) if utility else (0, 0, 0)
    if depth == 0:
        return (0, state.evaluate(player), 0)
    ranks = [rank(state.result(a), player, depth - 1, ply + 1) for a in state.actions()]
    return max(ranks) if state.player() == player else min(ranks)


@game
class Gamble(NamedTuple):
    """Bank the pot, or throw a die: a 1 hands the pot to the other side, who then decides."""

    pot: int = 1
    throws: int = 3
    holder: int = 0
    throwing: bool = False

    def player(self):
        return CHANCE if self.throwing else self.holder

    def actions(self):
        yield 1
        yield 2
        if self.throwing:
            yield 3

    def probability(self, face):
        return face / 6

    def result(self, action):
        if not self.throwing:
            return Gamble(self.pot, 0 if action == 1 else self.throws, self.holder, action == 2)
        holder = 1 - self.holder if action == 1 else self.holder
        return Gamble(self.pot + action, self.throws - 1, holder, False)

    def terminal(self):
        return self.throws == 0

    def utility(self, player):
        return self.pot if player == self.holder else -self.pot


def expectimax(state, player):
    if state.terminal():
        return state.utility(player)
    values = {action: expectimax(state.result(action), player) for action in state.actions()}
    if state.player() == CHANCE:
        return sum(state.probability(action) * value for action, value in values.items())
    return (max if state.player() == player else min)(values.values())


SHUFFLE, GO_ON = 0, 1


@game(repetitions=3, quiet_plies=12)
class Stall(NamedTuple):
    """Player 0 wins by going on `distance` times. Either side may shuffle between two squares."""

    distance: int = 3
    square: int = 0
    turn: int = 0
    squares: int = 2

    def player(self):
        return self.turn

    def actions(self):
        yield SHUFFLE
        yield GO_ON if self.turn == 0 else 2

    def result(self, action):
        square = (self.square + (action == SHUFFLE)) % self.squares
        return Stall(self.distance - (action == GO_ON), square, 1 - self.turn, self.squares)

    def terminal(self):
        return self.distance == 0

    def utility(self, player):
        return 1 if player == 0 else -1

    def evaluate(self, player):
        return 5 if player == 0 else -5

    def resets_clock(self, action):
        return action == GO_ON


GOOD, TRAP = 1, 2


@game
class Tug(NamedTuple):
    """The first move gives player 0 a lead that shows only after 40 plies of small gains."""

    has_trap: bool = False
    lead: int = 0
    ply: int = 0
    first: int = 0

    def player(self):
        return self.ply % 2

    def actions(self):
        return range(4 if self.ply == 0 else 3)

    def result(self, action):
        if self.ply == 0:
            return Tug(self.has_trap, {GOOD: 4, TRAP: 9}.get(action, -9), 1, action)
        gain = -action if self.player() else action
        return Tug(self.has_trap, self.lead + gain, self.ply + 1, self.first)

    def is_trapped(self):
        """Random play mostly misses the one reply that springs it."""
        return self.has_trap and (self.first, self.ply) == (TRAP, 2) and self.lead == 9

    def terminal(self):
        return self.ply == 41 or self.is_trapped()

    def utility(self, player):
        return 1 if (self.lead > 0 and not self.is_trapped()) == (player == 0) else -1
