"""A game of Tetris as a stream of events. It has no I/O, so any interface can use it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from plyground.game import CHANCE, Board, Move
from plyground.players import Player
from plyground.players.randomness import MAX_SEED, seed_for
from plyground.validation import one_of, whole

from .dealers import Dealer, RandomDealer
from .events import Dealt, Ended, Event, Placed, Rushed
from .house import dt10
from .pieces import NAMES, PIECES, Cells
from .planner import LISTED_ACTIONS, Planner, PlayedPieces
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


DEALERS: Final[dict[str, Callable[[int], Dealer]]] = {
    "uniform": RandomDealer,
    "bag": partial(RandomDealer, uses_bag=True),
    "hostile": HostileDealer,
}


class Game:
    """One game against a dealer. It keeps no history, so it can go on for ever.

    To take up a game again, give its position, its seed and how many `pieces` were placed.
    """

    def __init__(
        self, state: Tetris, dealer: str | Dealer = "uniform", seed: int = 0, pieces: int = 0
    ) -> None:
        if isinstance(dealer, str):
            dealer = DEALERS[one_of("dealer", dealer, DEALERS)](whole("seed", seed, 0, MAX_SEED))
        self.state, self._dealer = state, dealer
        self.pieces = pieces  # placed so far, the one that ends the game included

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
            self.state = self.state.result(piece)
            events.append(Dealt(self.state, NAMES[piece]))
        return events

    def place(self, move: Move) -> list[Event]:
        """Place the current piece, and deal another. A refused move places nothing."""
        return [*self.deal(), *self._place(Board(self.state).action_of(move))]

    def drop(self, player: Player, pieces: int = 1) -> list[Event]:
        """Let the player place up to so many pieces."""
        events, goal = self.deal(), self.pieces + pieces
        while self.pieces < goal and not self.state.over:
            played = self._compiled(player, min(goal - self.pieces, LISTED_ACTIONS))
            if played is None:
                events += self.place(player(Board(self.state)))
            else:
                events += [event for action in played.actions for event in self._place(action)]
        return events

    def rush(self, player: Player, pieces: int) -> list[Event]:
        """The same game as by `drop`, with one event for all the pieces."""
        opening, before = self.deal(), self.pieces
        if played := self._compiled(player, pieces):
            self.state, self.pieces = played.state, before + played.pieces
        while self.pieces < before + pieces and not self.state.over:
            self.drop(player)
        return [*opening, Rushed(self.state, self.pieces - before)]

    @property
    def _dealt(self) -> int:
        return self.pieces + self.state.pieces_shown()

    def _compiled(self, player: Player, pieces: int) -> PlayedPieces | None:
        """The next placements from one compiled call, or None if that cannot play both sides."""
        dealer = self._dealer
        if isinstance(player, Planner) and isinstance(dealer, RandomDealer) and not self.state.over:
            return player.play_on(self.state, dealer, self._dealt, pieces)
        return None

    def _place(self, action: int) -> list[Event]:
        before, grid = self.state, self.state.GRID
        self.state, self.pieces = before.result(action), self.pieces + 1
        name, piece = before.action_name(action), NAMES[before.piece]
        cells = landing(before, action)
        if self.state.over:
            return [Ended(self.state, name, piece, cells)]
        cleared: tuple[int, ...] = ()
        if self.state.lines > before.lines:
            row = min(y for _, y in cells)
            full = grid.full_rows(grid.with_piece(before.stack, action, row))
            cleared = tuple(each for each in range(grid.HEIGHT) if full >> each & 1)
        return [Placed(self.state, name, piece, cells, cleared), *self.deal()]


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
