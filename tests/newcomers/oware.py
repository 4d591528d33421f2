from typing import NamedTuple

from plyground import game

HOUSES = 6
PITS = 2 * HOUSES
MAX_IDLE = 40


def side(player):
    return range(player * HOUSES, (player + 1) * HOUSES)


def seeds_of(pits, player):
    return sum(pits[i] for i in side(player))


def sow(pits, start):
    pits = list(pits)
    hand, pits[start] = pits[start], 0
    at = start
    while hand:
        at = (at + 1) % PITS
        if at != start:
            pits[at] += 1
            hand -= 1
    return pits, at


@game
class Oware(NamedTuple):
    """Abapa rules. If play stalls, each player keeps the seeds on their side."""

    pits: tuple[int, ...] = (4,) * PITS
    scores: tuple[int, int] = (0, 0)
    turn: int = 0
    idle: int = 0

    @property
    def opponent(self):
        return 1 - self.turn

    def player(self):
        return self.turn

    def actions(self):
        moves = [i for i in side(self.turn) if self.pits[i]]
        if seeds_of(self.pits, self.opponent) == 0:
            return [i for i in moves if i % HOUSES + self.pits[i] >= HOUSES]
        return moves

    def result(self, pit):
        pits, last = sow(self.pits, pit)
        taken = []
        while last in side(self.opponent) and pits[last] in (2, 3):
            taken.append(last)
            last -= 1
        gain = sum(pits[i] for i in taken)
        if gain == seeds_of(pits, self.opponent):  # a grand slam captures nothing
            taken, gain = [], 0
        scores = list(self.scores)
        scores[self.turn] += gain
        return self._replace(
            pits=tuple(0 if i in taken else n for i, n in enumerate(pits)),
            scores=tuple(scores),
            turn=self.opponent,
            idle=0 if gain else self.idle + 1,
        )

    def terminal(self):
        return max(self.scores) > 24 or self.idle >= MAX_IDLE or not self.actions()

    def utility(self, player):
        mine, theirs = (self.scores[p] + seeds_of(self.pits, p) for p in (player, 1 - player))
        return (mine > theirs) - (mine < theirs)

    def evaluate(self, player):
        return self.scores[player] - self.scores[1 - player]

    def action_name(self, pit):
        return "ABCDEFabcdef"[pit]

    def __str__(self):
        return f"{self.pits[:5:-1]}  {self.scores[1]}\n{self.pits[:6]}  {self.scores[0]}"
