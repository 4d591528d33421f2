"""A game of Tetris as a stream of events. It has no I/O, so any interface can use it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from plyground import jobs
from plyground.game import CHANCE, Board, Move
from plyground.games.tetris.dealers import Dealer, RandomDealer
from plyground.games.tetris.events import Dealt, Ended, Event, Placed, Rushed
from plyground.games.tetris.hostile import HostileDealer
from plyground.games.tetris.pieces import NAMES, Cells
from plyground.games.tetris.planner import Planner
from plyground.games.tetris.rules import Tetris
from plyground.players import Player
from plyground.search.textbook_players import one_of

DEALERS: Final[dict[str, Callable[[int], Dealer]]] = {
    "uniform": RandomDealer,
    "bag": partial(RandomDealer, uses_bag=True),
    "hostile": HostileDealer,
}


class Game:
    """One game against a dealer. It keeps no history, so it can go on for ever."""

    def __init__(self, state: Tetris, dealer: str = "uniform", seed: int | None = None) -> None:
        self.state, self.seed = state, jobs.choose_seed(seed)
        self.pieces = 0  # placed so far, the one that ends the game included
        self._dealer, self._dealt = DEALERS[one_of("dealer", dealer, DEALERS)](self.seed), 0

    def events(self, player: Player) -> Iterator[Event]:
        """The rest of the game. The player moves only when the next event is asked for."""
        yield from self.deal()
        while not self.state.over:
            yield from self.place(player(Board(self.state)))

    def deal(self) -> list[Event]:
        """Deal the pieces that are due: two at the start, and none once the player is to move."""
        events: list[Event] = []
        while not self.state.over and self.state.player() == CHANCE:
            piece = self._dealer.deal(self.state, self._dealt)
            self.state, self._dealt = self.state.result(piece), self._dealt + 1
            events.append(Dealt(self.state, NAMES[piece]))
        return events

    def place(self, move: Move) -> list[Event]:
        """Place the current piece, and deal another. A refused move changes nothing."""
        opening = self.deal()
        before, grid = self.state, self.state.GRID
        action = Board(before).action_of(move)
        self.state, self.pieces = before.result(action), self.pieces + 1
        name = before.action_name(action)
        if self.state.over:
            return [*opening, Ended(self.state, name)]
        row = grid.landing_row(before.stack, action)
        full = grid.full_rows(grid.with_piece(before.stack, action, row))
        cleared = tuple(each for each in range(full.bit_length()) if full >> each & 1)
        placed = Placed(self.state, name, NAMES[before.piece], landing(before, action), cleared)
        return [*opening, placed, *self.deal()]

    def rush(self, player: Player, pieces: int) -> list[Event]:
        """The same game as by `place`, for up to so many pieces, but compiled where it can be."""
        opening, placed_before = self.deal(), self.pieces
        if isinstance(player, Planner) and isinstance(self._dealer, RandomDealer):
            if not self.state.over:
                self.state, placed = player.play_on(self.state, self._dealer, self._dealt, pieces)
                self.pieces, self._dealt = self.pieces + placed, self._dealt + placed
        else:
            while self.pieces < placed_before + pieces and not self.state.over:
                self.place(player(Board(self.state)))
        return [*opening, Rushed(self.state, self.pieces - placed_before)]


def landing(state: Tetris, action: int) -> Cells:
    """Where a placement would come to rest, which may be above the board."""
    row = state.GRID.landing_row(state.stack, action)
    return frozenset((x, y + row) for x, y in state.GRID.placement(action).cells)


class SoloGame:
    """A game as `score` plays it."""

    def __init__(self, state: Tetris, player: Player, seed: int, dealer: str = "uniform") -> None:
        self._game, self._player = Game(state, dealer, seed), player

    @property
    def state(self) -> Tetris:
        """Where the game stands."""
        return self._game.state

    def advance(self, moves: int) -> int:
        """Place up to so many pieces, and return how many."""
        before = self._game.pieces
        self._game.rush(self._player, moves)
        return self._game.pieces - before
