"""The library's one-line calls. Searches are here, and matches and studies in the modules."""

import functools
import threading
from collections.abc import Generator

from plyground import catalog
from plyground.game import Board, InputError
from plyground.game.declaration import declaration_of
from plyground.game.errors import quoted
from plyground.players import Player
from plyground.search.engine import Engine
from plyground.search.limits import Limit
from plyground.search.results import Analysis, Solution
from plyground.search.searcher import Evaluate, Searcher
from plyground.search.solver import DEFAULT_HASH_MEGABYTES, Solver

_this_thread = threading.local()


def analyse(
    board: Board,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    evaluate: Evaluate = None,
    player: str | Player | None = None,
    every_move: bool = False,
    stop: threading.Event | None = None,
) -> Analysis:
    """The best move, after 1 s or the given time, depth or node count.

    The engine searches, with `evaluate(state, player)` as its heuristic if that is given, unless
    `player` names another searcher. `every_move` scores each legal move. Setting `stop` from
    another thread ends the search early.
    """
    searcher = _searcher(board, player, threads, evaluate)
    return searcher.analyse(board, _limit(time, depth, nodes), every_move=every_move, stop=stop)


def analysis(
    board: Board,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    evaluate: Evaluate = None,
    player: str | Player | None = None,
    every_move: bool = False,
    stop: threading.Event | None = None,
) -> Generator[Analysis, None, None]:
    """As `analyse`, giving each deeper result as it comes."""
    searcher = _searcher(board, player, threads, evaluate)
    return searcher.analysis(board, _limit(time, depth, nodes), every_move=every_move, stop=stop)


def solve(
    board: Board,
    *,
    margin: bool = True,
    threads: int | None = None,
    hash: float = DEFAULT_HASH_MEGABYTES,
    memory: float | None = None,
    time: float | None = None,
    stop: threading.Event | None = None,
) -> Solution:
    """The value under perfect play, and a best move. Without `margin`, just 1, 0 or -1.

    Draws by repetition and by quiet plies count, from the board's history on. A game with cycles
    or with chance may take `memory` MB. After `time` seconds it raises `SolverStoppedError`.
    """
    # A fresh table costs more than a small position does, so each thread keeps its last solver.
    if getattr(_this_thread, "settings", None) != (threads, hash, memory):
        _this_thread.solver = Solver(threads=threads, hash=hash, memory=memory)
        _this_thread.settings = (threads, hash, memory)
    solver: Solver = _this_thread.solver
    return solver.solve(board, margin=margin, time=time, stop=stop)


def _limit(time: float | None, depth: int | None, nodes: int | None) -> Limit | None:
    return None if time is depth is nodes is None else Limit(time, depth, nodes)


def _searcher(
    board: Board, player: str | Player | None, threads: int | None, evaluate: Evaluate
) -> Searcher:
    if player is None and "engine" in declaration_of(board.state).players:
        player = "engine"
    if player is None:
        return _engine(threads) if evaluate is None else Engine(threads=threads, evaluate=evaluate)
    if threads is not None or evaluate is not None:
        raise InputError("with a player, give threads and evaluate as that player's own options")
    searcher = catalog.for_board(player, board)
    if not isinstance(searcher, Searcher):
        raise InputError(
            f"{quoted(player)} does not search, so it gives no scores; "
            "choose engine, minimax, alphabeta, negamax or a house player that searches"
        )
    return searcher


@functools.lru_cache(maxsize=1)
def _engine(threads: int | None) -> Engine:
    return Engine(threads=threads)
