"""Whole games between cheap players, in compiled code. They are the games that `referee` plays."""

import itertools
from collections.abc import Sequence
from typing import Final, NamedTuple

from plyground.arena import GameLimits
from plyground.arena.batch import DIGEST_MASK, DRAW, LOSS, WIN, Batch, pack_actions
from plyground.arena.openings import Openings, chance_action, opening_action, player_seed
from plyground.game import RulesError, history, hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.native import Words, hash_fields, nanoseconds, new_words
from plyground.players.randomness import seed_for
from plyground.players.ranking import Rank, best_ranked
from plyground.search import runner
from plyground.search.evaluator import Evaluator, OwnEstimate
from plyground.search.threads import SearchThreads
from plyground.search.worker import Worker

# The words of `totals`. The first two are each followed by the same for B.
_NANOSECONDS, _MOVES, _LENGTH, _WIDEST = 0, 2, 4, 5
_TOTALS: Final = 6
_BYTE: Final = 0xFF
# The columns of `games`.
_POINTS, _DIGEST, _PLIES, _CUT_SHORT = range(4)
_COLUMNS: Final = 4


class _Settings(NamedTuple):
    a: Rank
    b: Rank
    seed: int
    random_plies: int
    max_plies: int


class _Output(NamedTuple):
    """The memory to which compiled code writes its games."""

    totals: Words
    games: Words
    utilities: Words
    actions: Words
    keys: Words  # of the positions since the last move that reset the clock


def _play_games(
    worker: Worker,
    evaluator: Evaluator,
    start: State,
    settings: _Settings,
    output: _Output,
    first: int,
    rows: tuple[int, int],
) -> int:
    for row in range(rows[0], rows[1]):
        _play_game(start, settings, output, first + row, row)
    return 0


def _play_game(state: State, settings: _Settings, output: _Output, number: int, row: int) -> None:
    totals, side_of_a = output.totals, number % 2
    pair_seed = seed_for(settings.seed, number // 2)
    seed_of_a = player_seed(pair_seed, side_of_a, side_of_a)
    seed_of_b = player_seed(pair_seed, side_of_a, 1 - side_of_a)
    moves_of_a = moves_of_b = ply = quiet = 0
    digest = hash_fields(state)
    if traits(state).repetitions:
        history.note(state, output.keys, 0, 0)
    is_drawn, then = False, nanoseconds()
    while not (state.terminal() or is_drawn or ply == settings.max_plies):
        who = -1
        if traits(state).chance and state.player() == CHANCE:
            action = chance_action(state, pair_seed, ply)
        elif ply < settings.random_plies:
            action = opening_action(state, pair_seed, ply)
        elif state.player() == side_of_a:
            action, who = best_ranked(settings.a, state, seed_for(seed_of_a, moves_of_a)), 0
            moves_of_a += 1
        else:
            action, who = best_ranked(settings.b, state, seed_for(seed_of_b, moves_of_b)), 1
            moves_of_b += 1
        if who >= 0 and (state.player() not in (0, 1) or hooks.action_count(state) == 0):
            raise RulesError("a state that is not terminal needs actions, and a player 0 or 1")
        output.actions[totals[_LENGTH] + ply] = action
        totals[_WIDEST] |= action
        digest, ply = seed_for(digest, action), ply + 1
        quiet = 0 if hooks.resets_clock(state, action) else quiet + 1
        state = hooks.play(state, action)
        is_drawn = traits(state).has_history and history.is_drawn(state, output.keys, 0, quiet)
        now = nanoseconds()
        if who >= 0:
            totals[_NANOSECONDS + who] += now - then
        then = now
    utility = state.utility(side_of_a) if state.terminal() else 0
    output.utilities[row] = float(utility)  # type: ignore[call-overload]
    cell = row * _COLUMNS
    output.games[cell + _POINTS] = WIN if utility > 0 else LOSS if utility < 0 else DRAW
    output.games[cell + _DIGEST] = digest & DIGEST_MASK
    output.games[cell + _PLIES] = ply
    output.games[cell + _CUT_SHORT] = not (state.terminal() or is_drawn)
    totals[_LENGTH] += ply
    totals[_MOVES] += moves_of_a
    totals[_MOVES + 1] += moves_of_b


_DIGITS: Final = bytes.maketrans(bytes([LOSS, DRAW, WIN]), f"{LOSS}{DRAW}{WIN}".encode())


class CompiledGames:
    """Plays up to `most` games at a time."""

    def __init__(
        self, ranks: Sequence[Rank], openings: Openings, limits: GameLimits, seed: int, most: int
    ) -> None:
        self._openings, self._limits = openings, limits
        self._settings = _Settings(
            ranks[0], ranks[1], seed, openings.random_plies, limits.max_plies
        )
        self._output = _Output(
            new_words(_TOTALS),
            new_words(most * _COLUMNS),
            new_words(most).cast("B").cast("d"),  # type: ignore[arg-type]
            new_words(most * limits.max_plies),
            new_words(limits.max_plies + 1),
        )
        pool = SearchThreads()
        self._fixed = (pool.workers[0], OwnEstimate())
        examples = (openings.boards[0].state, self._settings, self._output, 0, (0, 0))
        kernel = runner.prepare(pool, _play_games, OwnEstimate(), *examples)
        self._kernel, self.is_compiled = kernel, kernel is not _play_games

    def play(self, first: int, count: int) -> Batch:
        """The games from the number `first` on, which is even."""
        output, totals = self._output, self._output.totals
        totals[:] = new_words(_TOTALS)
        stride = count if len(self._openings.boards) == 1 else 2
        for row in range(0, count, stride):
            start = self._openings.board((first + row) // 2).state
            rows = (row, min(row + stride, count))
            self._kernel(*self._fixed, start, self._settings, output, first, rows)
        points, digests, lengths, cut_short = (
            output.games[column : count * _COLUMNS : _COLUMNS].tolist()
            for column in range(_COLUMNS)
        )
        actions = output.actions[: totals[_LENGTH]]
        # Taking each word's low byte is much quicker than going through the numbers.
        is_narrow = 0 <= totals[_WIDEST] <= _BYTE
        return Batch(
            bytes(points).translate(_DIGITS).decode(),
            digests,
            list(output.utilities[:count]),
            lengths,
            pack_actions(actions.tobytes()[:: actions.itemsize] if is_narrow else actions.tolist()),
            [totals[_NANOSECONDS + who] / 1e9 for who in range(2)],
            totals[_MOVES : _MOVES + 2].tolist(),
            [
                (row, None, self._limits.cut_short)
                for row in itertools.compress(range(count), cut_short)
            ],
        )
