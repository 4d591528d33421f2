"""Small games that between them declare what the examples do not."""

from typing import NamedTuple

from plyground import CHANCE, Graph, Hexagons, Piece, Points, Squares, Wall, game

GAPS = ((0, 1), (1, 2), (3, 4), (4, 5), (6, 7), (7, 8), *((at, at + 3) for at in range(6)))
CORNERS = {"top": (1, 0), "left": (0, 1.73), "right": (2, 1.73), "<b>": (1, 1.15)}


def replaced(items, index, item):
    return (*items[:index], item, *items[index + 1 :])


class Filling(NamedTuple):
    """Whoever fills the last place wins."""

    cells: tuple = ()
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [at for at, cell in enumerate(self.cells) if cell < 0]

    def result(self, at):
        return type(self)(replaced(self.cells, at, self.turn), 1 - self.turn)

    def terminal(self):
        return min(self.cells) >= 0

    def utility(self, player):
        return -1 if player == self.turn else 1


SIDES = {-1: None, 0: 0, 1: 1}


@game
class Honeycomb(Filling):
    def __new__(cls, cells=(-1,) * 19, turn=0):
        return super().__new__(cls, cells, turn)

    def diagram(self):
        turns = ["sixth turn", "mirror"]
        return Hexagons(3, pieces=self.cells, legend=SIDES, symmetries=turns, setup=Honeycomb)


@game
class Triangle(Filling):
    def __new__(cls, cells=(-1,) * 4, turn=0):
        return super().__new__(cls, cells, turn)

    def diagram(self):
        links = ["top left right top", "top <b> left", "<b> right"]
        return Graph(CORNERS, links, pieces=self.cells, legend=SIDES, symmetries=["third turn"])


@game
class Lines(Filling):
    def __new__(cls, cells=(-1,) * 12, turn=0):
        return super().__new__(cls, cells, turn)

    def diagram(self):
        drawn = {gap: side for gap, side in zip(GAPS, self.cells, strict=True) if side >= 0}
        return Points(
            3,
            3,
            style="dots",
            walls=drawn,
            touches=lambda at: Wall(*GAPS[at]),
            symmetries=["quarter turn"],
        )


@game
class Fences(NamedTuple):
    """Throw a die. Then put up a fence, pass, or step to the middle and be a queen or a rook."""

    fences: tuple = (-1,) * len(GAPS)
    turn: int = 0
    die: int = 1
    crowned: int = 0

    def player(self):
        return self.turn if self.die else CHANCE

    def actions(self):
        if not self.die:
            return [1, 2, 3, 4, 5, 6]
        return [*(at for at, side in enumerate(self.fences) if side < 0), 20, 21, 22]

    def result(self, action):
        if not self.die:
            return self._replace(die=action)
        fences = replaced(self.fences, action, self.turn) if action < 20 else self.fences
        return Fences(fences, 1 - self.turn, 0, max(0, action - 20))

    def terminal(self):
        return self.crowned > 0

    def utility(self, player):
        return -1 if player == self.turn else 1

    def action_name(self, action):
        return {20: "wait", 21: "queen", 22: "rook"}.get(action, str(action))

    def diagram(self):
        homes = ["a1", "c3"]
        pieces = {homes[side]: Piece(side, "pawn") for side in (0, 1)} | {"c1": Piece()}
        if self.crowned:
            del pieces[homes[1 - self.turn]]
            pieces["b2"] = Piece(1 - self.turn, ("queen", "rook")[self.crowned - 1])

        def touches(action):
            if action < 20:
                return Wall(*GAPS[action])
            return [homes[self.turn], "b2"] if action > 20 else None

        fences = {gap: side for gap, side in zip(GAPS, self.fences, strict=True) if side >= 0}
        return Squares(
            3, 3, style="chequered", pieces=pieces, walls=fences, touches=touches, dice=[self.die]
        )
