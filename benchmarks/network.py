"""How far Reversi's learned estimate lies from the exact value."""

import itertools
import math
import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from plyground.api import solve
from plyground.bench import Figure
from plyground.files.saved_games import read_games
from plyground.game import Board
from plyground.games.reversi.rules import Reversi
from plyground.games.reversi.self_play import Effort, play_games, positions_of
from plyground.games.reversi.weights import shipped_network
from plyground.search.evaluator import private_copy

_EMPTIES: Final = (14, 20)
_EFFORT: Final = Effort(depth=4, solved_empties=12, hindsight=0, is_selective=True)
# Training draws its seeds from 0 up.
_FRESH_SEED: Final = -1


def figures(games: Path | None = None, count: int = 200) -> Iterator[Figure]:
    """The error on so many positions of fresh self-play, and of the games in a file."""
    played = positions_of(play_games(shipped_network(Reversi()), _EFFORT, _FRESH_SEED, 2 * count))
    sources = {"self-play": [Reversi(mine, theirs) for mine, theirs, _ in played.tolist()]}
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


def _errors(states: Iterable[Reversi]) -> Iterator[float]:
    evaluator = private_copy(shipped_network(Reversi()))
    for state in states:
        evaluator.reset(state)
        yield evaluator.value(state, state.turn, 0) - solve(Board(state), threads=1).value
