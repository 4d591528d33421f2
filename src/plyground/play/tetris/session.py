"""A person at a game of Tetris: watching a player, placing the pieces, or each in turn."""

import time
from collections import deque
from typing import Final, NamedTuple

from plyground import players
from plyground.game import CHANCE, Board, Move
from plyground.games.tetris.events import Dealt, Ended, Event, Placed, Rushed
from plyground.games.tetris.notation import EMPTY, rows_of
from plyground.games.tetris.pieces import ROTATIONS, Cells, Placement, span
from plyground.games.tetris.rules import Tetris
from plyground.games.tetris.stream import Game, landing
from plyground.players import Player
from plyground.players.randomness import MAX_SEED, seed_for

FLAT_OUT: Final = 10**9
SPEEDS: Final = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, FLAT_OUT)
# A good player's game never ends, so only its opening can be kept.
RECORDED_PIECES: Final = 10_000

_USUAL_SPEED: Final = SPEEDS.index(10)
_TICK_SECONDS: Final = 0.03
# After a hold-up, no more than this much of the lost time is made good.
_CATCH_UP_SECONDS: Final = 0.25
_METER_SECONDS: Final = 2.0
# A rush leaves the stack without colours, and about this many pieces paint it again.
_REPAINTING_PIECES: Final = 40


class Painting:
    """The stack's rows from the floor up, with each cell's piece: a letter, `#` or a dot."""

    def __init__(self, state: Tetris) -> None:
        self.rows = _unpainted(state)

    def follow(self, event: Event) -> None:
        """Update the rows for an event."""
        if isinstance(event, Rushed):
            self.rows = _unpainted(event.state)
        elif isinstance(event, Placed):
            for column, row in event.cells:
                self.rows[row][column] = event.piece
            for row in reversed(event.cleared):
                self.rows.append([EMPTY] * len(self.rows.pop(row)))


def _unpainted(state: Tetris) -> list[list[str]]:
    return [list(row) for row in reversed(rows_of(state.GRID, state.stack))]


class Steering(NamedTuple):
    """The piece that a person shifts and turns above the stack. It stays within the walls."""

    placement: Placement
    width: int

    @classmethod
    def centred(cls, piece: int, width: int) -> "Steering":
        """The piece as it appears."""
        return cls(Placement(piece, 0, (width - span(ROTATIONS[piece][0])) // 2), width)

    def shifted(self, columns: int) -> "Steering":
        """So many columns to the right, or as far as the wall."""
        piece, turns, column = self.placement
        rightmost = self.width - span(ROTATIONS[piece][turns])
        moved = Placement(piece, turns, max(0, min(column + columns, rightmost)))
        return Steering(moved, self.width)

    def turned(self, quarters: int) -> "Steering":
        """Turned clockwise about its middle."""
        piece, turns, column = self.placement
        shapes = ROTATIONS[piece]
        after = (turns + quarters) % len(shapes)
        # Towards zero, so that turning back undoes it.
        inset = int((span(shapes[turns]) - span(shapes[after])) / 2)
        return Steering(Placement(piece, after, column), self.width).shifted(inset)


class TetrisSession:
    """A game at the terminal. Unless the person `plays`, the player chooses where pieces go."""

    _clock = staticmethod(time.perf_counter)

    def __init__(
        self,
        board: Board,
        player: Player,
        dealer: str,
        seed: int,
        *,
        plays: bool,
        is_automatic: bool = False,
    ) -> None:
        self._board, self._player = board, player
        self.dealer, self.seed, self.plays = dealer, seed, plays
        self.is_automatic, self._speed_index = is_automatic, _USUAL_SPEED
        self._owed = self._ticked = 0.0
        self._steering: Steering | None = None
        self._begin()

    def _begin(self) -> None:
        placed = sum(state.player() != CHANCE for state in self._board.states[:-1])
        self.game = Game(self._board.state, self.dealer, self.seed, placed)
        self.painting = Painting(self.game.state)
        self.ending: Ended | None = None
        self.asks_to_restart = False
        self._recorded: list[Move] = []
        self._progress: deque[tuple[float, int]] = deque()
        players.new_game(self._player, seed_for(self.seed, -1))
        self._follow(self.game.deal())

    def warm_up(self) -> None:
        """Have all the code compiled that the game will need."""
        spare = Game(self.game.state, self.dealer)
        spare.drop(self._player)
        next(spare.events(self._player), None)

    def restart(self) -> None:
        """Begin at the first position again, with the next seed.

        A person's game that is under way ends only when this is asked twice with no drop between.
        """
        is_under_way = self.plays and self.game.pieces > 0 and not self.game.state.over
        if is_under_way and not self.asks_to_restart:
            self.asks_to_restart = True
            return
        for _ in self._board.moves:
            self._board.pop()
        self.seed = (self.seed + 1) % MAX_SEED
        self._begin()

    def write_moves(self) -> None:
        """Add what was played to the board, up to RECORDED_PIECES. This ends the session."""
        self._board.push_all(self._recorded)

    @property
    def speed(self) -> float:
        """The pieces a second that automatic mode aims for."""
        return SPEEDS[self._speed_index]

    @property
    def pieces_per_second(self) -> float:
        """What automatic mode has lately reached."""
        if not (self.is_automatic and self._progress):
            return 0.0
        (then, before), (now, after) = self._progress[0], self._progress[-1]
        return (after - before) / (now - then) if now > then else 0.0

    @property
    def ghost(self) -> Cells:
        """Where the piece in hand would land."""
        if self._steering is None:
            return frozenset()
        state = self.game.state
        return landing(state, Board(state).action_of(str(self._steering.placement)))

    def change_speed(self, steps: int) -> None:
        """Go so many steps up or down SPEEDS."""
        self._speed_index = max(0, min(self._speed_index + steps, len(SPEEDS) - 1))
        self._progress.clear()

    def switch_automatic(self) -> None:
        """Start or stop the player."""
        self.is_automatic = not self.is_automatic and not self.game.state.over
        self._owed, self._ticked = 1.0, self._clock()
        self._progress.clear()
        self._take_piece()

    def steer(self, columns: int, quarters: int) -> None:
        """Shift and turn the piece in hand."""
        if self._steering:
            self._steering = self._steering.turned(quarters).shifted(columns)

    def hint(self) -> str | None:
        """Hold the piece where the player would put it, and name that move."""
        if self._steering is None:
            return None
        state = self.game.state
        action = Board(state).action_of(self._player(Board(state)))
        self._steering = Steering(state.GRID.placement(action), state.GRID.WIDTH)
        return state.action_name(action)

    def drop(self) -> list[Event]:
        """Drop the piece in hand. In automatic mode the player drops one at once."""
        if self._steering:
            return self.place(str(self._steering.placement))
        return self._follow(self.game.drop(self._player))

    def place(self, move: Move) -> list[Event]:
        """Play a move, given by its name."""
        return self._follow(self.game.place(move))

    def tick(self) -> None:
        """In automatic mode, place the pieces that are due, or as many as a moment allows."""
        last, self._ticked = self._ticked, self._clock()
        owed = self._owed + (self._ticked - last) * self.speed
        self._owed, stride = min(owed, 1 + _CATCH_UP_SECONDS * self.speed), 1
        deadline = self._ticked + _TICK_SECONDS
        while self._owed >= 1 and self.is_automatic and self._clock() < deadline:
            count = int(min(stride, self._owed))
            self._owed, stride = self._owed - count, 2 * stride
            if count > _REPAINTING_PIECES and self.game.pieces >= RECORDED_PIECES:
                self._follow(self.game.rush(self._player, count - _REPAINTING_PIECES))
                count = _REPAINTING_PIECES
            self._follow(self.game.drop(self._player, count))
        if stride > 1:
            self._note_progress()

    def _note_progress(self) -> None:
        self._progress.append((now := self._clock(), self.game.pieces))
        while len(self._progress) > 2 and self._progress[0][0] < now - _METER_SECONDS:
            self._progress.popleft()

    def _follow(self, events: list[Event]) -> list[Event]:
        for event in events:
            self.painting.follow(event)
            if isinstance(event, Ended):
                self.ending = event
        self._record(events)
        self.asks_to_restart = False
        self.is_automatic &= not self.game.state.over
        self._take_piece()
        return events

    def _record(self, events: list[Event]) -> None:
        placed = self.game.pieces - sum(not isinstance(event, Dealt) for event in events)
        for event in events:
            placed += not isinstance(event, Dealt)
            if placed <= RECORDED_PIECES and isinstance(event, Dealt | Placed | Ended):
                self._recorded.append(event.piece if isinstance(event, Dealt) else event.move)

    def _take_piece(self) -> None:
        state = self.game.state
        is_held = not (self.is_automatic or state.over)
        self._steering = Steering.centred(state.piece, state.GRID.WIDTH) if is_held else None
        if not self.plays:
            self.hint()
