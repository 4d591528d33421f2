"""Many games of one player against chance, and the mean of their scores."""

import math
import mmap
import random
import time
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from typing import Final, NamedTuple, Protocol

from plyground import jobs, players
from plyground.arena.entrant import Entrant
from plyground.game import CHANCE, Board, State
from plyground.game.notation import as_move, position_text
from plyground.jobs import JobOptions
from plyground.jobs.journal import DIGEST_DIGITS
from plyground.native.fingerprint import fingerprint
from plyground.native.memory import WORD_BYTES
from plyground.players import Player
from plyground.players.randomness import SeedSequence, roll

UNCAPPED: Final = 2**62

# A game goes on in strides about this long, between which progress shows and Ctrl-C is heard.
_STRIDE_SECONDS: Final = 0.05
_COUNTERS: Final = 1024


class SoloGame(Protocol):
    """One seeded game of one player. A game may declare a quicker one than `PlainGame`."""

    @property
    def state(self) -> State:
        """Where the game stands."""

    def advance(self, moves: int) -> int:
        """Let the player make up to so many moves, and return how many. Fewer means the end."""


class PlainGame:
    """Any game of one player, a move at a time."""

    def __init__(self, state: State, player: Player, seed: int) -> None:
        self._board, self._player, self._seeds = Board(state), player, SeedSequence(seed)

    @property
    def state(self) -> State:
        state: State = self._board.state
        return state

    def advance(self, moves: int) -> int:
        board, made = self._board, 0
        while board.legal_actions and (board.turn == CHANCE or made < moves):
            if board.turn == CHANCE:
                board.push(as_move(board.state, roll(board.state, self._seeds.draw())))
            else:
                board.push(self._player(board))
                made += 1
        return made


class Played(NamedTuple):
    """One game's result."""

    utility: float
    moves: int
    seconds: float
    is_capped: bool


@dataclass
class Score:
    """The statistics of the games so far. `capped` ones had not ended, and count as they stood."""

    seed: int
    max_moves: int | None
    games: int = 0
    capped: int = 0
    mean: float = 0.0
    least: float = math.inf
    most: float = -math.inf
    moves: int = 0
    seconds: float = 0.0  # in play, summed over the cores
    _squared_deviations: float = 0.0

    def add(self, game: Played) -> None:
        """Count a game, by Welford's method."""
        self.games, self.capped = self.games + 1, self.capped + game.is_capped
        self.moves, self.seconds = self.moves + game.moves, self.seconds + game.seconds
        self.least, self.most = min(self.least, game.utility), max(self.most, game.utility)
        deviation = game.utility - self.mean
        self.mean += deviation / self.games
        self._squared_deviations += deviation * (game.utility - self.mean)

    @property
    def standard_error(self) -> float | None:
        """The standard error of the mean, which takes at least two games."""
        pairs = self.games * (self.games - 1)
        return math.sqrt(self._squared_deviations / pairs) if pairs else None


class _MoveCounter:
    """Counts moves while their games go on, in memory that forked workers share."""

    def __init__(self) -> None:
        self.counters = memoryview(mmap.mmap(-1, _COUNTERS * WORD_BYTES)).cast("q")

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _MoveCounter, ()


class Series:
    """The job that plays many games. With one seed, any two players get the same games."""

    def __init__(
        self,
        start: State,
        entrant: Entrant,
        new_game: partial[SoloGame],
        games: int,
        score: Score,
        job: JobOptions,
    ) -> None:
        """`new_game` takes a state, a player and a seed."""
        self._games, self._job = games, job
        self._start, self._entrant, self._new_game = start, entrant, new_game
        self._seed, self._cap = score.seed, score.max_moves or UNCAPPED
        self._move_counter, self._stride = _MoveCounter(), 1
        self.score = score

    @property
    def moves_so_far(self) -> int:
        """The moves of finished games, or on this machine of all games. Any thread may ask."""
        return max(self.score.moves, sum(self._move_counter.counters))

    def play(self) -> Generator[Played, None, None]:
        """Each game in order, once it is in `score`."""
        # Workers inherit what this compiles, and no game is charged for it.
        self._new_game(self._start, self._entrant.player, self._seed).advance(1)
        code = (self._start, self._entrant.code)
        with self._job.running(self._play_one, range(self._games), self._settings, code) as results:
            for result in results:
                self.score.add(played := Played(*result))
                yield played

    def _settings(self) -> dict[str, object]:
        return {
            "game": type(self._start).__name__,
            "rules": fingerprint(type(self._start))[:DIGEST_DIGITS],
            "position": position_text(self._start),
            "player": self._entrant.identity(),
            "weights": self._entrant.weights_in(self._start),
            "seed": self._seed,
            "max moves": self.score.max_moves,
            **self._new_game.keywords,
        }

    def _play_one(self, number: int) -> Played:
        seed, player = jobs.seed_for(self._seed, number), self._entrant.player
        # The player's own seed must tell it nothing of what chance will do.
        own_seed = jobs.seed_for(self._seed, ~number)
        players.new_game(player, own_seed)
        random.seed(own_seed)
        game, moves, seconds = self._new_game(self._start, player, seed), 0, 0.0
        while moves < self._cap:
            wanted, started = min(self._stride, self._cap - moves), time.perf_counter()
            made = game.advance(wanted)
            spent = time.perf_counter() - started
            moves, seconds = moves + made, seconds + spent
            self._move_counter.counters[number % _COUNTERS] += made
            if made < wanted:
                return Played(game.state.utility(0), moves, seconds, False)
            if made == self._stride and spent < _STRIDE_SECONDS:
                self._stride *= 2
        return Played(game.state.utility(0), moves, seconds, not game.state.terminal())
