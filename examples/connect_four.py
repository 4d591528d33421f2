# connect_four.py
from typing import NamedTuple

from plyground import Squares, game

COLUMNS, ROWS = 7, 6
HEIGHT = ROWS + 1  # the spare bit above each column stops a line from wrapping round


def bit(column, row):
    return 1 << (column * HEIGHT + row)


FULL = sum(bit(column, row) for column in range(COLUMNS) for row in range(ROWS))


def has_four(discs):
    for step in (1, HEIGHT, HEIGHT - 1, HEIGHT + 1):  # up, across, and the two diagonals
        pairs = discs & (discs >> step)
        if pairs & (pairs >> 2 * step):
            return True
    return False


@game
class ConnectFour(NamedTuple):
    mine: int = 0  # the discs of the side to move
    theirs: int = 0
    turn: int = 0

    @property
    def taken(self):
        return self.mine | self.theirs

    def player(self):
        return self.turn

    def actions(self):
        for column in range(COLUMNS):
            if not self.taken & bit(column, ROWS - 1):
                yield column

    def result(self, column):
        disc = (self.taken + bit(column, 0)) & ~self.taken
        return self._replace(mine=self.theirs, theirs=self.mine | disc, turn=1 - self.turn)

    def terminal(self):
        return has_four(self.theirs) or self.taken == FULL

    def utility(self, player):
        if not has_four(self.theirs):
            return 0
        return -1 if player == self.turn else 1

    def action_name(self, column):
        return str(column + 1)

    def diagram(self):
        def side(row, column):
            if not self.taken & bit(column, row):
                return None
            return self.turn if self.mine & bit(column, row) else 1 - self.turn

        def landing(column):
            return sum(side(row, column) is not None for row in range(ROWS)), column

        return Squares(
            COLUMNS,
            ROWS,
            style="rack",
            upward=True,
            pieces=side,
            touches=landing,
            symmetries=["mirror"],
        )
