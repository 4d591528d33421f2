"""The benchmark of reading files of games, of the explorer, and of a review."""

import io
import itertools
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from plyground.bench.figure import Figure, medians
from plyground.catalog.exploring import indexed
from plyground.catalog.game_files import read_entries, writable_format
from plyground.catalog.saved_games import files_beside, read_games
from plyground.records import Record
from plyground.review import Reviewer

_TEXT_FORMATS: Final = ("transcript", "pgn", "ggf", "json")
_INDEXED_GAMES: Final = 100_000


def figures(archive: Path) -> Iterator[Figure]:
    """For the games of a file, such as one of WTHOR's: as it is, and in each text format."""
    games = list(read_games(archive))
    yield Figure(f"read {archive.name}", *_speed(archive.read_bytes(), archive, games))
    for name in _TEXT_FORMATS:
        write = writable_format(name).write
        assert write is not None
        yield Figure(f"read {name}", *_speed("".join(write(games)).encode(), archive, games))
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


def _speed(content: bytes, archive: Path, games: list[Record]) -> tuple[float, str]:
    """Every move is checked against the rules."""

    def measure() -> float:
        started = time.process_time()
        entries = read_entries(io.BytesIO(content), archive.name, beside=files_beside(archive))
        count = sum(not isinstance(entry, Exception) for entry in entries)
        assert count == len(games)
        return count / (time.process_time() - started)

    return medians(measure)[0], "games/s"
