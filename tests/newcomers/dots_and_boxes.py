"""Dots and Boxes: whoever draws the fourth side of a box scores it, and moves again."""

from typing import NamedTuple

from plyground import game

ROWS, COLUMNS = 2, 3
ACROSS = (ROWS + 1) * COLUMNS
EDGES = ACROSS + ROWS * (COLUMNS + 1)


def sides(row, column):
    left = ACROSS + row * (COLUMNS + 1) + column
    return [row * COLUMNS + column, (row + 1) * COLUMNS + column, left, left + 1]


BOXES = [sides(row, column) for row in range(ROWS) for column in range(COLUMNS)]
BOXES_BY_EDGE = {edge: [box for box in BOXES if edge in box] for edge in range(EDGES)}


@game
class DotsAndBoxes(NamedTuple):
    drawn: tuple = (False,) * EDGES
    scores: tuple = (0, 0)
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        yield from (edge for edge in range(EDGES) if not self.drawn[edge])

    def result(self, edge):
        if self.drawn[edge]:
            raise ValueError(f"edge {edge} is drawn already")
        drawn = self.drawn[:edge] + (True,) + self.drawn[edge + 1 :]
        closed = sum(all(drawn[side] for side in box) for box in BOXES_BY_EDGE[edge])
        if closed == 0:
            return DotsAndBoxes(drawn, self.scores, turn=1 - self.turn)
        scores = tuple(s + closed if who == self.turn else s for who, s in enumerate(self.scores))
        return self._replace(drawn=drawn, scores=scores)

    def terminal(self):
        return all(self.drawn)

    def utility(self, player):
        return self.scores[player] - self.scores[1 - player]
