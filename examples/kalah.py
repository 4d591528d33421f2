"""Kalah. Pits 0 to 5 and store 6 are South's, and pits 7 to 12 and store 13 are North's."""

from typing import NamedTuple

from plyground import Graph, Piece, game

STORES = (6, 13)


@game
class Kalah(NamedTuple):
    """Sow a pit's seeds. End in your store to go again, or in an empty pit of yours to capture."""

    pits: tuple = (4, 4, 4, 4, 4, 4, 0) * 2
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        store = STORES[self.turn]
        return [pit for pit in range(store - 6, store) if self.pits[pit] > 0]

    def result(self, pit):
        pits, store = list(self.pits), STORES[self.turn]
        seeds, pits[pit] = pits[pit], 0
        while seeds:
            pit = (pit + 1) % 14
            if pit != STORES[1 - self.turn]:
                pits[pit] += 1
                seeds -= 1
        if store - 6 <= pit < store and pits[pit] == 1 and pits[12 - pit] > 0:
            pits[store] += 1 + pits[12 - pit]
            pits[pit] = pits[12 - pit] = 0
        if sum(pits[:6]) == 0 or sum(pits[7:13]) == 0:  # each side keeps what is left in its pits
            return Kalah((0, 0, 0, 0, 0, 0, sum(pits[:7]), 0, 0, 0, 0, 0, 0, sum(pits[7:])))
        return Kalah(tuple(pits), self.turn if pit == store else 1 - self.turn)

    def terminal(self):
        return sum(self.pits[:6]) == 0

    def utility(self, player):
        return self.pits[STORES[player]] - self.pits[STORES[1 - player]]

    def evaluate(self, player):
        return self.utility(player)

    def player_name(self, player):
        return ("South", "North")[player]

    def action_name(self, pit):
        return str(pit % 7 + 1)

    def diagram(self):
        south = {f"S{pit}": (pit, 1.5, 1, 1.4) for pit in range(1, 7)}
        north = {f"N{pit}": (7 - pit, 0, 1, 1.4) for pit in range(1, 7)}
        return Graph(
            {**south, "South": (7, 0.75, 1, 2.9), **north, "North": (0, 0.75, 1, 2.9)},
            style="pits",
            pieces=[Piece(count=seeds) for seeds in self.pits],
            scores=[self.pits[store] for store in STORES],
            setup=lambda pits, turn: Kalah(tuple(pit.count for pit in pits), turn),
        )
