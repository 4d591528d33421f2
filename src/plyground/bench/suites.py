"""The suites of `plyground bench`. Each is a function whose parameters are its options."""

import io
import itertools
import random
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

from plyground.api import analyse
from plyground.api.contests import match, score
from plyground.bench import Figure, medians
from plyground.catalog import new_game
from plyground.catalog.formats import writable_format
from plyground.files.game_files import read_entries
from plyground.files.position_files import positions_in
from plyground.files.saved_games import files_beside, indexed, read_games
from plyground.game import Board
from plyground.games.morris.network import WEIGHTS, Network, shipped_file
from plyground.records import Record
from plyground.review import Reviewer
from plyground.search.engine import Engine
from plyground.search.perft import perft
from plyground.search.results import Analysis, Solution
from plyground.search.solver import Solver
from plyground.search.tablebase.contract import endings_of
from plyground.search.tablebase.store import TablebaseStore

REVERSI_PERFT_DEPTH: Final = 11
MIDGAME_PLIES: Final = (10, 16, 22, 28, 34)
_ENDGAME_PLIES: Final = (42, 42, 43, 43, 44, 44)
_ENGINE_DEPTH: Final = 10
_CLASSIC_DEPTH: Final = 8
_SOLVED_SIZES: Final = ("4,4,4", "5,5,4", "6,6,5", "6,5,4")
_GOMOKU_OPENINGS: Final = ("h8 i9", "h8 h9 i9 g7 i7 j6", "h8 i9 i7 g9 h9 h10 f8 g8")
_GOMOKU_NODES: Final = 1_000_000
_GOMOKU_SECONDS: Final = 0.1
_GOMOKU_RIVALS: Final = (f"mcts,time={_GOMOKU_SECONDS}", "alphabeta,depth=3")
_RANDOM_PLIES: Final = 2
_MORRIS_PERFT_DEPTH: Final = 6
_MORRIS_NODES: Final = 5_000_000
_MORRIS_POSITIONS: Final = (
    "b4,d6/d2,f4/7/7/w",
    "b4,c4,d3,d6,e3,e4,f2/a4,d2,d7,e5,f4,f6,g4/2/2/w",
    "a7,b4,c3,c5,d2,d7,e3,f6,g4/a4,c4,d1,d3,d5,d6,e4,f4,g7/0/0/w",
)
DT10_GAMES: Final = 40
# The game, the player, the number of games, and the most pieces in each.
TETRIS_RUNS: Final[dict[str, tuple[str, str, int, int | None]]] = {
    "dt10 on 10x10": ("tetris:10x10", "dt10", DT10_GAMES, None),
    "classic on 10x20": ("tetris", "classic", 1, 5_000),
    "engine on 10x10, no preview": ("tetris:10x10", "engine,preview=0,lookahead=none", 2, 50_000),
    "engine on 10x20, no preview": ("tetris", "engine,preview=0,lookahead=none", 2, 50_000),
    "engine on 10x6": ("tetris:10x6", "engine", 2, 1_000),
}
_MATCH_GAMES: Final = 100_000
_LEVEL_GAMES: Final = 20
_TEXT_FORMATS: Final = ("transcript", "pgn", "ggf", "json")
_INDEXED_GAMES: Final = 100_000


def reversi() -> Iterator[Figure]:
    """The node signature, and the speeds of Reversi on one thread."""
    searches, solutions = search_samples()
    yield Figure("signature", signature(searches, solutions), "nodes")
    yield Figure("engine", nodes_a_second(searches), "nodes/s")
    yield Figure("solver", nodes_a_second(solutions), "nodes/s")
    yield Figure(f"perft {REVERSI_PERFT_DEPTH}", medians(reversi_perft_speed)[0], "leaves/s")
    yield Figure("classic", medians(classic_speed)[0], "nodes/s")


def reversi_perft_speed() -> float:
    """Leaves a second from the first position."""
    leaves, seconds = perft(new_game("reversi"), REVERSI_PERFT_DEPTH)
    return leaves / seconds


def classic_speed() -> float:
    """Nodes a second of `classic` on the midgame positions."""
    player = f"classic,depth={_CLASSIC_DEPTH},seed=0"
    return nodes_a_second(
        [analyse(each, player=player) for each in random_positions(MIDGAME_PLIES)]
    )


def search_samples() -> tuple[list[Analysis], list[Solution]]:
    """The engine's and the solver's work on fixed positions."""
    solver = Solver(threads=1)
    return (
        [analyse(board, depth=_ENGINE_DEPTH) for board in random_positions(MIDGAME_PLIES)],
        [solver.solve(board) for board in random_positions(_ENDGAME_PLIES)],
    )


def signature(searches: list[Analysis], solutions: list[Solution]) -> int:
    """The node count, which any change in the search alters and no clean-up does."""
    return sum(each.nodes for each in searches) + sum(each.nodes for each in solutions)


def random_positions(lengths: tuple[int, ...]) -> list[Board]:
    """Positions of Reversi after so many plies of seeded random play."""
    boards = []
    for seed, plies in enumerate(lengths):
        board, rng = new_game("reversi"), random.Random(seed)
        for _ in range(plies):
            # Only `random()` gives the same numbers in every version of Python.
            board.push(board.legal_actions[int(rng.random() * len(board.legal_actions))])
        boards.append(board)
    return boards


def nodes_a_second(results: list[Analysis] | list[Solution]) -> float:
    """The speed of some searches together."""
    return sum(each.nodes for each in results) / sum(each.seconds for each in results)


def solver(positions: Path, threads: int = 2) -> Iterator[Figure]:
    """Solve a file of Reversi positions on one thread, and then on several."""
    boards = positions_in(positions, new_game("reversi").state)
    alone = solve_all(boards, 1)
    yield from solver_figures("one thread", alone)
    if threads > 1:
        together = solve_all(boards, threads)
        yield from solver_figures(f"{threads} threads", together)
        yield Figure(
            f"one thread's time / {threads}", _seconds(alone) / _seconds(together), "times"
        )


def solver_figures(name: str, solutions: list[Solution]) -> Iterator[Figure]:
    """The time and the nodes of some solutions together."""
    yield Figure(name, _seconds(solutions), "s")
    yield Figure("  searched", sum(each.nodes for each in solutions), "nodes")


def solve_all(boards: list[Board], threads: int) -> list[Solution]:
    """The solutions, found with one table."""
    return list(map(Solver(threads=threads).solve, boards))


def _seconds(solutions: list[Solution]) -> float:
    return sum(each.seconds for each in solutions)


def tictactoe(games: int = 100) -> Iterator[Figure]:
    """Solve small boards, then time and play gomoku, on one thread. A game takes 2 to 3 s."""
    for size in _SOLVED_SIZES:
        solution = Solver(threads=1).solve(new_game(f"tictactoe:{size}"))
        yield Figure(f"solve {size}", 1000 * solution.seconds, "ms")
        yield Figure("  searched", solution.nodes, "nodes")
    searches = [
        Engine(nodes=_GOMOKU_NODES).analyse(new_game("gomoku", moves=text))
        for text in _GOMOKU_OPENINGS
    ]
    yield Figure("gomoku engine", nodes_a_second(searches), "nodes/s")
    engine = Engine(time=_GOMOKU_SECONDS, threads=1)
    for rival in _GOMOKU_RIVALS:
        result = match(
            "gomoku", engine, rival, games, seed=0, random_plies=_RANDOM_PLIES, workers=0
        )
        yield Figure(f"gomoku against {rival}", 100 * result.score, "%")


def morris(table: str = "4v4") -> Iterator[Figure]:
    """Morris on one thread: perft, the engine, and building the tables up to `table`."""
    leaves, seconds = perft(new_game("morris"), _MORRIS_PERFT_DEPTH)
    yield Figure(f"Morris perft {_MORRIS_PERFT_DEPTH}", leaves / seconds, "leaves/s")
    engine = Engine(nodes=_MORRIS_NODES, evaluate=morris_without_tables())
    searches = [engine.analyse(new_game("morris", position=text)) for text in _MORRIS_POSITIONS]
    yield Figure("Morris engine", nodes_a_second(searches), "nodes/s")
    yield Figure(f"Morris tables to {table}", _seconds_to_build(table), "s")


def morris_without_tables() -> Network:
    """The shipped evaluator of Morris, with no endgame tables."""
    return WEIGHTS.shipped(shipped_file(new_game("morris").state))


def _seconds_to_build(name: str) -> float:
    endings = endings_of(new_game("morris").state)
    # The first round only sees to the compiling.
    for wanted in (endings.tables[0], endings.table(name)):
        with tempfile.TemporaryDirectory() as folder:
            store, started = TablebaseStore(endings, 1, Path(folder)), time.perf_counter()
            for table in store.missing(wanted):
                store.build(table)
            seconds = time.perf_counter() - started
    return seconds


def tetris_speed(game: str, player: str, games: int, pieces: int | None) -> float:
    """Pieces a second in seeded games."""
    result = score(game, player, games, seed=0, max_moves=pieces, workers=0)
    return result.moves / result.seconds


def tetris() -> Iterator[Figure]:
    """Pieces a second on one core."""
    for name, run in TETRIS_RUNS.items():
        yield Figure(name, medians(partial(tetris_speed, *run))[0], "pieces/s")


def arena() -> Iterator[Figure]:
    """`corner-greedy` against `random` on one worker and on two, and each level's time a move."""
    one, two = medians(partial(_match_seconds, 1), partial(_match_seconds, 2))
    yield Figure(f"match of {_MATCH_GAMES:,} games, 1 worker", one, "s")
    yield Figure(f"match of {_MATCH_GAMES:,} games, 2 workers", two, "s")
    yield Figure("match, 2 workers against 1", one / two, "times")
    for game in ("reversi", "morris", "gomoku"):
        for level in (4, 6):
            name = f"level:{level}"
            result = match(game, name, name, _LEVEL_GAMES, seed=1, workers=1)
            yield Figure(f"{game}, {name}", 1000 * result.seconds_per_move[0], "ms a move")


def _match_seconds(workers: int) -> float:
    return match(
        "reversi", "corner-greedy", "random", _MATCH_GAMES, seed=1, workers=workers
    ).seconds


def records(archive: Path) -> Iterator[Figure]:
    """Read a file's games as they are and in each text format, index them, and review one."""
    games = list(read_games(archive))
    yield Figure(f"read {archive.name}", *_reading_speed(archive.read_bytes(), archive, games))
    for name in _TEXT_FORMATS:
        write = writable_format(name).write
        assert write is not None
        yield Figure(
            f"read {name}", *_reading_speed("".join(write(games)).encode(), archive, games)
        )
    yield from _explorer_figures(archive.name, games)
    reviewer = Reviewer()
    reviewer.prepare(games[0])
    started = time.perf_counter()
    reviewer.annotate(games[0])
    yield Figure("review", time.perf_counter() - started, "s")


def _explorer_figures(name: str, games: list[Record]) -> Iterator[Figure]:
    """The file's games, over and over, are read from the native format and indexed."""
    write = writable_format("json").write
    assert write is not None
    lines = itertools.islice(itertools.cycle(write(games)), _INDEXED_GAMES)
    stream = io.BytesIO("".join(lines).encode())
    started = time.process_time()
    explorer = indexed(read_entries(stream, name), name, None, print)
    yield Figure(f"read and index {_INDEXED_GAMES:,} games", time.process_time() - started, "s")

    def answer(ply: int) -> float:
        board, started = games[0].board(ply), time.process_time()
        explorer.continuations(board)
        return time.process_time() - started

    answer(1)
    slowest = max(map(answer, range(len(games[0].moves))))
    yield Figure("the explorer's slowest answer", 1000 * slowest, "ms")


def _reading_speed(content: bytes, archive: Path, games: list[Record]) -> tuple[float, str]:
    """Every move is checked against the rules."""

    def measure() -> float:
        started = time.process_time()
        entries = read_entries(io.BytesIO(content), archive.name, beside=files_beside(archive))
        count = sum(not isinstance(entry, Exception) for entry in entries)
        assert count == len(games)
        return count / (time.process_time() - started)

    return medians(measure)[0], "games/s"
