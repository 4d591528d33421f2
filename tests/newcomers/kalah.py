"""Kalah: ending in your store earns another move, and ending in an empty pit captures."""

from typing import NamedTuple

from plyground import game

PITS = 6
STORES = [PITS, 2 * PITS + 1]


@game
class Kalah(NamedTuple):
    seeds: tuple = (4, 4, 4, 4, 4, 4, 0) * 2
    north_to_move: bool = False

    @property
    def first_pit(self):
        return self.player() * (PITS + 1)

    def player(self):
        return 1 if self.north_to_move else 0

    def actions(self):
        return [pit for pit in range(PITS) if self.seeds[self.first_pit + pit] > 0]

    def result(self, pit):
        seeds = list(self.seeds)
        store, at = STORES[self.player()], self.first_pit + pit
        hand, seeds[at] = seeds[at], 0
        while hand:
            at = (at + 1) % len(seeds)
            if at != STORES[1 - self.player()]:
                seeds[at] += 1
                hand -= 1
        if at == store:
            return self._replace(seeds=tuple(seeds))
        opposite = 2 * PITS - at
        if self.first_pit <= at < store and seeds[at] == 1 and seeds[opposite]:
            seeds[store] += seeds[opposite] + 1
            seeds[at] = seeds[opposite] = 0
        return Kalah(tuple(seeds), not self.north_to_move)

    def terminal(self):
        return not any(self.seeds[:PITS]) or not any(self.seeds[PITS + 1 : -1])

    def utility(self, player):
        lead = sum(self.seeds[: PITS + 1]) - sum(self.seeds[PITS + 1 :])
        return -lead if player else lead
