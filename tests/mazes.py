"""Small random games with cycles, and their values by playing every line out on a `Board`."""

import dataclasses
import math
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from plyground import CHANCE, Board, game
from plyground.game import traits
from tests.toy_games import scramble


class Maze(NamedTuple):
    """A token on a graph that is drawn from a seed, with repeated turns and margins.

    An action stays on its level, or goes down one and resets the clock.
    """

    seed: int = 1
    places: int = 5  # on each level
    level: int = 1
    place: int = 0
    ends: int = 4  # one place in so many ends the game

    def draw(self, purpose):
        return scramble(scramble(self.seed + 1009 * self.level) + 131 * self.place + purpose)

    def player(self):
        return self.draw(1) % 2

    def actions(self):
        return range(1 + self.draw(2) % 2 + (self.player() == self.seed % 2))

    def resets_clock(self, action):
        return self.level > 0 and self.draw(10 + action) % 4 == 0

    def result(self, action):
        level = self.level - (1 if self.resets_clock(action) else 0)
        step = (self.draw(20) + action) % 4 - 1 or 3
        return self._replace(level=level, place=(self.place + step) % self.places)

    def terminal(self):
        return self.place > 2 and self.draw(3) % self.ends == 0

    def utility(self, player):
        # In most games one side wins most of the ends, so that wins are long and not rare.
        margin = (2, 1, 2, 1, -1, 0, -2)[self.draw(4) % (4 + self.seed // 2 % 4)] * (
            1 - self.seed % 2 * 2
        )
        return margin if player == 0 else -margin

    def evaluate(self, player):
        estimate = (self.draw(5) % 9 - 4) / 8
        return estimate if player == 0 else -estimate


@game
class Unruled(Maze):
    pass


@game(repetitions=2)
class Twice(Maze):
    pass


@game(quiet_plies=5)
class Clocked(Maze):
    pass


@game(repetitions=3, quiet_plies=6)
class Chesslike(Maze):
    MAX_UTILITY = 2


@game(players=1, repetitions=2, quiet_plies=4)
class Solitaire(Maze):
    def player(self):
        return 0


class _WithDice(Maze):
    def player(self):
        return CHANCE if self.draw(6) % 5 < 2 else self.draw(1) % 2

    def actions(self):
        return range(3 if self.player() == CHANCE else 2)

    def probability(self, action):
        return 1 + self.draw(30) % 3 if action == 0 else self.draw(30 + action) % 3


@game
class Dice(_WithDice):
    pass


@game(quiet_plies=4)
class ClockedDice(_WithDice):
    pass


@game(repetitions=2, quiet_plies=6)
class RepeatedDice(_WithDice):
    pass


@game(repetitions=2)
@dataclass(frozen=True)
class Keyed:
    """A maze in which it matters how the token came, though `==` does not look at that."""

    maze: Maze
    came_by: int = dataclasses.field(default=0, compare=False)

    def player(self):
        return self.maze.player()

    def actions(self):
        return self.maze.actions()

    def resets_clock(self, action):
        return self.maze.resets_clock((action + self.came_by) % 3)

    def result(self, action):
        return Keyed(self.maze.result((action + self.came_by) % 3), action)

    def terminal(self):
        return self.maze.terminal()

    def utility(self, player):
        return self.maze.utility(player)


@game(repetitions=3, quiet_plies=7)
class Folded(Maze):
    """Its own `==` takes two places for one, and it has no hash to match."""

    def __eq__(self, other):
        return (self.level, self.place // 2) == (other.level, other.place // 2)

    __hash__ = Maze.__hash__


def played_out(board, known=None):
    """Player 0's utility and the plies to a decided end, by every line that the board allows."""
    known = {} if known is None else known
    if outcome := board.outcome():
        return outcome.utility, 0
    # The same positions in another order leave the same game.
    past = sorted(map(repr, board.quiet_states))
    key = repr(board.state), tuple(past) if traits(board.state).repetitions else len(past)
    if key not in known:
        results = {action: after(board, action, known) for action in board.legal_actions}
        if board.turn == CHANCE:
            weights = {action: board.state.probability(action) for action in results}
            mean = sum(weights[a] * results[a][0] for a in results) / sum(weights.values())
            known[key] = mean, 0
        else:
            choose = min if board.turn else max
            known[key] = choose(results.values(), key=rank)
    return known[key]


def after(board, action, known=None):
    """`played_out` after an action, with that ply counted."""
    board.push(action)
    utility, plies = played_out(board, known)
    board.pop()
    return utility, plies + 1 if utility else 0


def sign_of(board):
    return -1 if board.turn == 1 else 1


def wander(board, dice, plies):
    """Make up to so many random moves that do not end the game."""
    for _ in range(plies):
        board.push(dice.choice(board.legal_actions))
        if board.outcome():
            board.pop()
    return board


def check_claims(board, analysis, known, every_move):
    """Test each result that is called exact or proven, and return how many there are."""
    if analysis.exact and not every_move:
        assert analysis.score == pytest.approx(
            sign_of(board) * played_out(board, known)[0], abs=1e-5
        )
    for move in analysis.moves:
        utility = sign_of(board) * after(board, move.move, known)[0]
        if move.exact:
            assert move.score == pytest.approx(utility, abs=1e-5)
        elif move.proven:
            assert utility / move.score >= 1
    return sum(move.exact or bool(move.proven) for move in analysis.moves)


def rank(result):
    utility, plies = result
    return utility, -math.copysign(plies, utility)


class Sketched(NamedTuple):
    """A game written as `A0:B,!C`: in A, player 0 goes to B, or to C with a reset of the clock.

    A number is an end, with its utility for player 0.
    """

    text: str
    place: str = "A"

    def _part(self):
        return next(part for part in self.text.split() if part[0] == self.place)

    def player(self):
        return 0 if self.terminal() else int(self._part()[1])

    def actions(self):
        return self._part()[3:].split(",")

    def resets_clock(self, action):
        return action[0] == "!"

    def result(self, action):
        return self._replace(place=action.lstrip("!"))

    def terminal(self):
        return not self.place.isalpha()

    def utility(self, player):
        return int(self.place) * (1 - 2 * player)


def sketch(text, start="A", moves=(), **rules):
    return Board(game(**rules)(type("Sketch", (Sketched,), {}))(text, start), moves)
