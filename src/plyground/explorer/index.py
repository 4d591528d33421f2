"""An index of games by position."""

import collections
import itertools
import math
from array import array
from collections.abc import Iterable
from typing import Final, NamedTuple

import numpy as np

from plyground.explorer.keys import key_of, keys_along
from plyground.explorer.openings import name_of
from plyground.game import Board, InputError, Move, State
from plyground.records import Record

LISTED_GAMES: Final = 5
# At twelve bytes each, so many positions take 1.2 GB.
MAX_POSITIONS: Final = 100_000_000


class ListedGame(NamedTuple):
    """One of the games behind a move."""

    number: int  # in its file, from 1
    title: str
    result: float | None
    ply: int  # how many moves it took to reach the position


class Continuation(NamedTuple):
    """A move, and how the games with it ended."""

    move: Move
    games: int
    first: int  # games that the first player won
    draws: int
    second: int
    mean: float | None  # the first player's mean result, in the games that have one
    mirrors: list[Move]  # the other moves that count with it, since they lead to its mirror images
    opening: str | None  # the name of the position that it leads to
    listed: list[ListedGame]


class Explorer:
    """The moves that some games have played from each position.

    Transpositions and mirror images count together. Only main lines are indexed.
    """

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.game: str | None = None  # what all the records are of
        # For each position of each game: its key, and the code of the move that was played there.
        self._keys, self._played = array("q"), array("I")
        self._codes: dict[Move | None, int] = collections.defaultdict(itertools.count().__next__)
        # For each game: where its positions end, its number in its file, and its result or NaN.
        self._ends, self._numbers, self._results = array("q"), array("q"), array("d")
        self._titles: list[str] = []
        self._start: State | None = None
        for record in records:
            self.add(record)

    def __len__(self) -> int:
        return len(self._ends)

    def add(self, record: Record, number: int | None = None) -> None:
        """Index one more game. It is listed under `number`, or else under its place."""
        if self.game is None:
            self.game, self._start = record.game, record.start
        if record.game != self.game:
            raise InputError(f"it is a game of {record.game}, among games of {self.game}")
        if len(self._keys) + len(record.moves) >= MAX_POSITIONS:
            raise InputError(f"an explorer holds at most {MAX_POSITIONS:,} positions")
        self._keys += keys_along(record.start, record.moves)
        self._played.fromlist([*map(self._codes.__getitem__, record.moves), self._codes[None]])
        self._ends.append(len(self._keys))
        self._numbers.append(len(self) if number is None else number)
        self._results.append(math.nan if record.result is None else record.result)
        self._titles.append(record.title)

    def continuations(self, board: Board, listed: int = LISTED_GAMES) -> list[Continuation]:
        """The moves that were played from the position, the commonest first.

        Each lists so many of its games, in the order of their file.
        """
        if self._start is not None and type(board.state) is not type(self._start):
            raise InputError(f"the position is not one of {self.game}")
        keys, played = np.frombuffer(self._keys, np.int64), np.frombuffer(self._played, np.uint32)
        places = np.flatnonzero(keys == key_of(board.state))
        places = places[played[places] != self._codes[None]]
        following = keys[places + 1]
        found = [
            self._continuation(moves, state, places[is_taken], listed)
            for key, (state, moves) in (_children(board) if len(places) else {}).items()
            if (is_taken := following == key).any()
        ]
        return sorted(found, key=lambda each: -each.games)

    def _continuation(
        self, moves: list[Move], state: State, places: np.ndarray, listed: int
    ) -> Continuation:
        ends = np.frombuffer(self._ends, np.int64)
        games = np.searchsorted(ends, places, "right")
        # A game that comes back to a position counts once for each move that it tries there.
        is_first = np.diff(games, prepend=-1) > 0
        games, places = games[is_first], places[is_first]
        results = np.frombuffer(self._results)[games]
        known = results[~np.isnan(results)]
        counts = np.bincount(np.frombuffer(self._played, np.uint32)[places], None, len(self._codes))
        move = max(moves, key=lambda each: counts[self._codes[each]] if each in self._codes else 0)
        first, draws, second = (int(np.count_nonzero(np.sign(known) == s)) for s in (1, 0, -1))
        return Continuation(
            move,
            len(games),
            first,
            draws,
            second,
            float(known.mean()) if len(known) else None,
            [each for each in moves if each != move],
            name_of(state),
            [self._listed(*pair) for pair in zip(games[:listed], places[:listed], strict=True)],
        )

    def _listed(self, game: int, place: int) -> ListedGame:
        result, first = self._results[game], self._ends[game - 1] if game else 0
        stated = None if math.isnan(result) else int(result) if result.is_integer() else result
        return ListedGame(self._numbers[game], self._titles[game], stated, int(place - first))


def _children(board: Board) -> dict[int, tuple[State, list[Move]]]:
    """By key: the position after a move, and all the moves that lead to it or to a mirror image."""
    children: dict[int, tuple[State, list[Move]]] = {}
    # A record may play on past a draw by history, so the rules alone say what may be played.
    fresh = Board(board.state)
    for action in fresh.legal_actions:
        state = fresh.state.result(action)
        children.setdefault(key_of(state), (state, []))[1].append(fresh.name_of(action))
    return children
