"""A user's game: `engine`, with whatever training it has had, against two kinds of MCTS."""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Final

from plyground import Board, analyse, new_game, player
from plyground.bench import Figure

# A player gives None where its own rules have drawn the game.
Player = Callable[[Board], Any]

_PEERS_TIME: Final = 10
_FEWEST_PLIES, _MOST_PLIES = 2, 4
# An opening is undecided if these simulations put its value, from -1 to 1, this near to 0.
_REFEREE: Final = "mcts,nodes=3000,seed=0"
_UNDECIDED: Final = 0.25
_LONGEST_GAME: Final = 400


def figures(
    rules: Path, games: int = 100, seconds: float = 0.01, openspiel: bool = False
) -> Iterator[Figure]:
    """Against our `mcts` at equal time, and with `openspiel` against its MCTS at ten times ours.

    Each has one thread. Each opening is played from both sides.
    """
    openings = undecided_openings(rules, games // 2)
    engine = player(f"engine,time={seconds},threads=1")
    rivals: dict[str, Player] = {"mcts": player(f"mcts,time={seconds},threads=1")}
    if openspiel:
        from benchmarks.peers.openspiel_player import OpenSpielMcts

        rivals["OpenSpiel"] = OpenSpielMcts(rules.stem, _PEERS_TIME * seconds)
    for name, rival in rivals.items():
        yield from paired_match(rules, openings, engine, rival, name)


def undecided_openings(rules: Path, count: int, seed: int = 0) -> list[list[Any]]:
    """Random ones, of which the referee finds that either side may win."""
    rng, openings, referee = random.Random(seed), list[list[Any]](), player(_REFEREE)
    while len(openings) < count:
        board, moves = new_game(rules), []
        for _ in range(rng.randint(_FEWEST_PLIES, _MOST_PLIES)):
            moves.append(rng.choice(board.legal_actions))
            board.push(moves[-1])
        if abs(analyse(board, player=referee).score) <= _UNDECIDED:
            openings.append(moves)
    return openings


def paired_match(
    rules: Path, openings: list[list[Any]], ours: Player, theirs: Player, name: str
) -> Iterator[Figure]:
    """Our score, and the processor's time for each move, which a busy machine leaves unequal."""
    players, results = (ours, theirs), []
    times: tuple[list[float], list[float]] = [], []
    for each in players:
        each(new_game(rules))  # which compiles it
    for opening in openings:
        for side in (0, 1):
            board = new_game(rules, moves=opening)
            while board.outcome() is None and len(board.actions) < _LONGEST_GAME:
                mover, started = int(board.turn != side), time.process_time()
                if (move := players[mover](board)) is None:
                    break
                times[mover].append(time.process_time() - started)
                board.push(move)
            winner = outcome.winner if (outcome := board.outcome()) else None
            results.append(0 if winner is None else 1 if winner == side else -1)
    yield Figure(f"score against {name}", 50 + 50 * statistics.fmean(results), "%")
    for label, result in (("won", 1), ("drawn", 0), ("lost", -1)):
        yield Figure(f"  {label}", results.count(result), "games")
    for label, taken in zip(("engine", name), times, strict=True):
        yield Figure(f"  {label}, of the processor", 1000 * statistics.fmean(taken), "ms a move")
