"""Plays one game between any two players, and holds them to the rules and the clock."""

import contextlib
import math
import random
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final, cast

from plyground import jobs, players
from plyground.arena import DEFAULT_TIMEOUT, GameLimits
from plyground.arena.entrant import Entrant
from plyground.arena.openings import Openings, player_seed
from plyground.game import Board, IllegalMoveError, InputError, InvalidMoveError, Move, hooks
from plyground.game.errors import users_line
from plyground.game.notation import as_move
from plyground.players.clock import Clock, timed_move
from plyground.players.levels.adaptive import Adaptive
from plyground.players.levels.effort import EffortPlayer
from plyground.players.ranking import RankingPlayer
from plyground.records.record import RESIGNATION, printable
from plyground.search.searcher import Searcher

# A player that is late is ended this long after its time, unless it has answered by then.
_GRACE_SECONDS: Final = 0.5
_WARM_UP_SECONDS: Final = 120.0
_LONGEST_REASON: Final = 500
_NUMPY_SEEDS: Final = 1 << 32


@dataclass
class PlayedGame:
    """A game's moves, times and result so far. Its lists of two are by side."""

    number: int  # within its match, from 0
    actions: list[int] = field(default_factory=list)  # their codes
    seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])
    moves: list[int] = field(default_factory=lambda: [0, 0])
    utility: float = 0.0  # for side 0
    at_fault: int | None = None  # the side that is being waited for, or that forfeited
    ending: str = ""


class _ForfeitError(Exception):
    pass


class Referee:
    """Plays one game between entrants, who are given by side."""

    def __init__(self, number: int, entrants: Sequence[Entrant], limits: GameLimits) -> None:
        self._game, self._entrants, self._limits = PlayedGame(number), entrants, limits
        self._is_ours = [entrant.is_ours for entrant in entrants]
        self._clocks = [_own_clock(entrant) or limits.clock for entrant in entrants]

    def play(self, openings: Openings, pair_seed: int, *, warm_up: bool) -> PlayedGame:
        """Play to the end, or to a forfeit."""
        game, board = self._game, openings.board(self._game.number // 2).copy()
        try:
            while board.legal_actions and len(game.actions) < self._limits.max_plies:
                action = openings.unplayed_action(board.state, pair_seed, len(game.actions))
                if action is None:
                    if not any(game.moves):
                        self._begin(board, pair_seed, warm_up)
                    action = self._ask(board)
                board.push(as_move(board.state, action))
                game.actions.append(action)
            self._end(board)
        except _ForfeitError as forfeit:
            game.ending = str(forfeit)
            for entrant in self._entrants if game.ending != RESIGNATION else ():
                players.close(entrant.player)
        return game

    def _begin(self, board: Board, pair_seed: int, warm_up: bool) -> None:
        # Warming up may use a player's random numbers, so it comes before the seeds.
        for side, entrant in enumerate(self._entrants if warm_up else ()):
            with self._answering(side, math.inf if self._is_ours[side] else _WARM_UP_SECONDS):
                entrant.warm_up(board)
        seeds = [player_seed(pair_seed, self._game.number % 2, side) for side in range(2)]
        # A user's function most likely draws on one of these two.
        if not all(self._is_ours):
            random.seed(seeds[0])
            if "numpy.random" in sys.modules:
                sys.modules["numpy.random"].seed(seeds[0] % _NUMPY_SEEDS)
        for side, entrant in enumerate(self._entrants):
            with self._answering(side, self._allowance_off_the_clock(side)):
                players.new_game(entrant.player, seeds[side])

    def _end(self, board: Board) -> None:
        if (outcome := board.outcome()) is None:
            self._game.ending = self._limits.cut_short
            return
        for side, entrant in enumerate(self._entrants if any(self._game.moves) else ()):
            with self._answering(side, self._allowance_off_the_clock(side)):
                players.game_over(entrant.player, board.copy(), side)
        self._game.utility = float(outcome.utility)

    def _ask(self, board: Board) -> int:
        side = board.turn
        player, allowance, clock = (
            self._entrants[side].player,
            self._allowance(side),
            self._clocks[side],
        )
        # Naming a move and reading the name again takes longer than these players think.
        gives_code = type(player) in (RankingPlayer, EffortPlayer, Adaptive)
        with self._answering(side, allowance):
            started = time.perf_counter()
            move = (
                cast(RankingPlayer, player).code(board)
                if gives_code
                else _move_of(player, board, clock)
            )
            seconds = time.perf_counter() - started
        self._game.seconds[side] += seconds
        self._game.moves[side] += 1
        if seconds > allowance:
            raise self._forfeit(side, self._lateness(side, allowance))
        self._clocks[side] = clock and clock.after(min(seconds, clock.seconds))
        try:
            return hooks.encode(board.state, move if gives_code else board.action_of(move))
        except (IllegalMoveError, InvalidMoveError) as error:
            raise self._forfeit(side, f"made an illegal move: {error}") from None

    def _allowance(self, side: int) -> float:
        timeout, clock = self._limits.timeout, self._clocks[side]
        if clock is not None:
            return min(clock.seconds + self._limits.time_margin, timeout or math.inf)
        if timeout is not None or self._is_ours[side]:
            return timeout or math.inf
        player = self._entrants[side].player
        return DEFAULT_TIMEOUT + ((player.limit.time or 0) if isinstance(player, Searcher) else 0)

    def _allowance_off_the_clock(self, side: int) -> float:
        """The seconds for starting or ending a game, which an outside engine may be slow to do."""
        return math.inf if self._is_ours[side] else self._limits.timeout or DEFAULT_TIMEOUT

    def _lateness(self, side: int, allowance: float) -> str:
        if (clock := self._clocks[side]) and allowance == clock.seconds + self._limits.time_margin:
            return "ran out of time on its clock"
        return f"gave no move within the timeout of {allowance:g} s"

    @contextlib.contextmanager
    def _answering(self, side: int, seconds: float) -> Iterator[None]:
        """Guard the player's code: if it raises, crashes or hangs, the player forfeits."""
        game = self._game
        if is_watched := seconds < math.inf:
            game.at_fault = side
            name = self._entrants[side].name
            jobs.watch((game, name, self._lateness(side, seconds)), seconds + _GRACE_SECONDS)
            game.at_fault = None
        try:
            yield
        except players.ResignationError:
            game.at_fault = side
            raise _ForfeitError(RESIGNATION) from None
        except (Exception, SystemExit) as error:
            raise self._forfeit(side, _describe(error)) from None
        finally:
            if is_watched:
                jobs.watch()

    def _forfeit(self, side: int, reason: str) -> _ForfeitError:
        self._game.at_fault = side
        return _ForfeitError(_one_line(f"{self._entrants[side].name} {reason}"))


def forfeited(fault: jobs.Fault) -> PlayedGame:
    """The game in which a player hung, or took its process down with it."""
    note: tuple[PlayedGame, str, str] = fault.note
    game, name, lateness = note
    game.ending = _one_line(f"{name} {f'crashed ({fault.death})' if fault.death else lateness}")
    return game


def _own_clock(entrant: Entrant) -> Clock | None:
    clock = getattr(entrant.player, "clock", None)
    return clock if isinstance(clock, Clock) else None


def _move_of(player: players.Player, board: Board, clock: Clock | None) -> Move:
    board = board.copy()
    if clock is not None:
        if isinstance(player, Searcher):
            return timed_move(player, board, clock)
        players.set_clock(player, clock.seconds, clock.increment)
    return player(board)


def _describe(error: BaseException) -> str:
    place = users_line(error)
    if isinstance(error, InputError) and place is None:
        return f"failed: {error}"
    return f"raised {type(error).__name__}{f' in {place}' if place else ''}: {error}"


def _one_line(text: str) -> str:
    return " ".join(printable(text[:_LONGEST_REASON]).split())
