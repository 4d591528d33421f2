"""How far Reversi's learned estimate lies from the exact value."""

import itertools
import math
import random
import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from plyground.api import solve
from plyground.bench import Figure
from plyground.files.saved_games import read_games
from plyground.game import Board
from plyground.games.reversi.rules import Reversi
from plyground.search.engine import Engine
from plyground.search.evaluator import best_evaluator, private_copy

_EMPTIES: Final = (14, 20)
_DEPTH: Final = 4
_RANDOM_PLIES: Final = 10


def figures(games: Path | None = None, count: int = 200) -> Iterator[Figure]:
    """The error on so many positions of fresh self-play, and of the games in a file."""
    sources = {"self-play": [state for seed in range(2 * count) for state in _self_play(seed)]}
    if games:
        records = itertools.islice(read_games(games), 2 * count)
        states = (state for record in records for state in record.board().states)
        sources[games.name] = [state for state in states if type(state) is Reversi]
    for (name, source), empties in itertools.product(sources.items(), _EMPTIES):
        wanted = (state for state in source if state.moves_left() == empties and state.legal())
        errors = list(_errors(itertools.islice(wanted, count)))
        square = statistics.fmean(error**2 for error in errors)
        yield Figure(f"{name}, {empties} empty", statistics.fmean(map(abs, errors)), "discs, mean")
        yield Figure("", math.sqrt(square), "discs, root mean square")


def _self_play(seed: int) -> Iterator[Reversi]:
    board, engine, rng = Board(Reversi()), Engine(depth=_DEPTH), random.Random(seed)
    while not board.outcome() and board.state.moves_left() >= min(_EMPTIES):
        yield board.state
        is_opening = len(board.moves) < _RANDOM_PLIES
        board.push(rng.choice(board.legal_moves) if is_opening else engine(board))


def _errors(states: Iterable[Reversi]) -> Iterator[float]:
    evaluator = private_copy(best_evaluator(Reversi()))
    for state in states:
        evaluator.reset(state)
        yield evaluator.value(state, state.turn, 0) - solve(Board(state), threads=1).value
