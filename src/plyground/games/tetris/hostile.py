"""The dealer who plays against you."""

from plyground.game import Board
from plyground.players.randomness import seed_for

from .house import dt10
from .pieces import PIECES
from .rules import Tetris


class HostileDealer:
    """Deals the piece that leaves `dt10` the worst best line. The seed breaks ties."""

    def __init__(self, seed: int) -> None:
        self._seed, self._victim = seed, dt10(preview=1)

    def deal(self, state: Tetris, number: int) -> int:
        scores = [
            self._victim.analyse(Board(state.result(piece).as_seen(1))).score
            for piece in range(PIECES)
        ]
        worst = [piece for piece, score in enumerate(scores) if score == min(scores)]
        return worst[seed_for(self._seed, number) % len(worst)]
