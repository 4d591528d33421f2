"""Random games as rows of numbers, from which a game's cells and patterns are found."""

import contextlib
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game import hooks
from plyground.game.contract import State
from plyground.native import NotCompilableError, Words, plain_python, size_in_bytes
from plyground.native.memory import WORD_BYTES
from plyground.native.vectors import Rows
from plyground.players.randomness import seed_for
from plyground.search.alphabeta.standalone import StandaloneSearch
from plyground.search.evaluator import OwnEstimate
from plyground.search.worker import Worker
from plyground.training.network import pointer_to
from plyground.training.patterns.numbers import (
    MAX_NUMBERS,
    FieldReader,
    PathReader,
    Reader,
    features,
)
from plyground.training.self_play import random_action

LONGEST_GAME: Final = 1000
_MOST_NUMBERS: Final = 8_000_000
_MOST_PLIES, _MOST_PLAIN_PLIES = 400_000, 20_000
# The columns of a position's row, before the state's numbers.
_COLUMNS: Final = 4
_PLY, _PLAYER, _ACTION, _CHOICES = range(_COLUMNS)


class RandomGames(NamedTuple):
    """Each array has an entry for each position, game after game."""

    reader: Reader
    plies: NDArray[np.int64]
    players: NDArray[np.int64]
    actions: NDArray[np.int64]  # the codes of those that were played
    choices: NDArray[np.int64]  # how many there were, which is 0 in a finished game
    numbers: NDArray[np.int64]
    values: NDArray[np.float64]  # for player 0: the utility, or else the game's own estimate

    @property
    def moves(self) -> NDArray[np.int64]:
        """The positions that the next one follows from."""
        return np.flatnonzero(self.plies[1:] > 0)

    @property
    def usual_length(self) -> float:
        """The median of the games' plies."""
        lengths = self.plies[self.choices == 0]
        return max(1.0, float(np.median(lengths))) if len(lengths) else LONGEST_GAME


def random_games(start: State) -> RandomGames:
    """The same rules always give the same games."""
    with contextlib.suppress(NotCompilableError):
        numbers = size_in_bytes(start) // WORD_BYTES + len(list(features(start)))
        rows = min(_MOST_PLIES, _MOST_NUMBERS // (_COLUMNS + numbers))
        return _played(start, FieldReader(numbers), rows)
    reader = PathReader(MAX_NUMBERS, {}, learns=True)
    games, count = _played(start, reader, _MOST_PLAIN_PLIES), len(reader.places)
    return games._replace(reader=PathReader(count, reader.places), numbers=games.numbers[:, :count])


def _played(start: State, reader: Reader, rows: int) -> RandomGames:
    table, values = np.zeros((rows, _COLUMNS + reader.numbers), np.longlong), np.zeros(rows)
    search, arguments = StandaloneSearch(0), (start, reader, pointer_to(table), values.data, rows)
    if isinstance(reader, PathReader):
        with plain_python():
            search.run(_play, OwnEstimate(), *arguments)
    elif search.prepare(_play, OwnEstimate(), *arguments) is _play:
        raise NotCompilableError("the rules run as plain Python")
    else:
        search.run(_play, OwnEstimate(), *arguments)
    plies, players, actions, choices = table.T[:_COLUMNS]
    return RandomGames(reader, plies, players, actions, choices, table[:, _COLUMNS:], values)


def _play(
    worker: Worker,
    evaluator: OwnEstimate,
    start: State,
    reader: Reader,
    table: Words,
    values: Rows,
    rows: int,
) -> int:
    state, ply = start, 0
    for row in range(rows):
        first, is_over = row * (_COLUMNS + reader.numbers), state.terminal()
        reader.write(state, table, first + _COLUMNS)
        table[first + _PLY] = ply
        values[row] = float(state.utility(0)) if is_over else float(evaluator.value(state, 0, 0))
        table[first + _PLAYER] = state.player()
        if not is_over:
            table[first + _ACTION], table[first + _CHOICES] = random_action(state, seed_for(0, row))
        if is_over or ply == LONGEST_GAME:
            state, ply = start, 0
        else:
            state, ply = hooks.play(state, table[first + _ACTION]), ply + 1
    return 0
