"""Games that go wrong, or to an extreme, once they are compiled."""

from typing import NamedTuple

from plyground import game

LONG = 1500


@game
class Corridor(NamedTuple):
    """One line of play, which may be deeper than a browser's stack."""

    steps: int = LONG

    def player(self):
        return self.steps % 2

    def actions(self):
        return [1, 2] if self.steps == LONG else [1]

    def result(self, step):
        return Corridor(self.steps - step)

    def terminal(self):
        return self.steps == 0

    def utility(self, player):
        return 1 if player else -1


@game
class Words(NamedTuple):
    """A string does not compile."""

    word: str = ""

    def player(self):
        return len(self.word) % 2

    def actions(self):
        return [0, 1, 2]

    def result(self, letter):
        return Words(self.word + "abc"[letter])

    def terminal(self):
        return len(self.word) == 30

    def utility(self, player):
        return (1 if self.word.count("a") % 2 == player else -1) * ("cc" in self.word)
