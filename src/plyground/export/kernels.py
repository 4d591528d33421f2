"""Finds the kernels that an app needs by using it once, and compiles them on every core."""

import contextlib
import functools
import logging
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, Final

from plyground.explorer.keys import keys_along
from plyground.export.contents import Contents
from plyground.export.finishing import Files
from plyground.export.packing import trained_files
from plyground.game import CHANCE, Board, InputError
from plyground.native.wasm import collecting
from plyground.play.app import (
    App,
    Control,
    MemoryStore,
    Request,
    Task,
    limits,
    opponents,
)
from plyground.play.app import tetris as tetris_routes
from plyground.play.model.registry import GameType
from plyground.play.model.seats import ENGINE, built_in_players
from plyground.records.replay import play_out, warm_up
from plyground.search.evaluator import best_evaluator
from plyground.search.threads import available_cores

# Longer lines bring no other evaluator.
_LONGEST_USUAL_LINE: Final = 6


def games_to_compile(contents: Contents) -> list[str]:
    """One game for each class of rules and of evaluator. Sizes that share those share kernels."""
    registry = contents.app(MemoryStore()).registry
    game_types = registry.listed()
    for prefix, most in {
        game_type.presentation.sizes for game_type in game_types if game_type.presentation.sizes
    }:
        game_types += [
            registry.game(f"{prefix}{size},{size},{line}")
            for size in range(most, 0, -1)
            for line in range(min(size, _LONGEST_USUAL_LINE), 0, -1)
        ]
    first_of_kind: dict[tuple[type, type], str] = {}
    for game_type in game_types:
        first_of_kind.setdefault(
            (type(game_type.start), type(best_evaluator(game_type.start))), game_type.name
        )
    return list(first_of_kind.values())


def compile_kernels(contents: Contents, games: list[str], advance: Callable[[], None]) -> Files:
    """The kernels' files. `advance` is called after each game."""
    files: Files = {}
    spawning = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as data:
        (Path(data) / "weights").mkdir()
        for name, content in trained_files(contents).items():
            (Path(data) / name).write_bytes(content)
        pool = ProcessPoolExecutor(min(available_cores(), len(games)), spawning, _set_up, (data,))
        try:
            with _ctrl_c_blocked():
                futures = [pool.submit(_kernels_of, contents, game) for game in games]
            for done in as_completed(futures):
                files |= done.result()
                advance()
        except BrokenProcessPool as error:
            raise InputError("a compiler was killed, perhaps for lack of memory") from error
        finally:
            pool.shutdown(cancel_futures=True)
    return files


@contextlib.contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl-C, also in processes that start meanwhile, so that none ends half imported."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _set_up(data_folder: str) -> None:
    # Ctrl-C ends this process quietly, and the one that started it reports.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logging.disable()
    # A device has none of this user's endgame tables, and so needs the kernels that do without.
    os.environ["PLYGROUND_DATA"] = data_folder
    collecting.dedicate_process()


def _end_with_parent() -> None:
    """Exit when the parent does. A pool's processes would wait for ever for one that was killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _kernels_of(contents: Contents, game: str) -> Files:
    app = contents.app(MemoryStore())
    game_type = app.registry.game(game)
    if game_type.page == "board":
        _warm_up_opponents(game_type)
        _use_sidebar(app, game_type)
    else:
        for method, path, params in tetris_routes.samples():
            if type(app.registry.game(params["game"]).start) is type(game_type.start):
                _ask(app, method, path, **params)
    return dict(map(collecting.build, collecting.wanted_kernels()))


def _warm_up_opponents(game_type: GameType) -> None:
    board = Board(game_type.start)
    while board.legal_actions and board.turn == CHANCE:
        board.push(board.legal_actions[0])
    names = (
        [ENGINE, "level:1", *built_in_players(game_type)] if len(game_type.sides) == 2 else [ENGINE]
    )
    for name in names:
        _finish(Task(opponents.warm_up, (name, game_type.name, board)))


def _use_sidebar(app: App, game_type: GameType) -> None:
    ask = functools.partial(_ask, app)
    seats, quickly = ["human"] * len(game_type.sides), limits.THINK_SECONDS[0]
    game = ask("POST", "api/games", game=game_type.name, seats=seats, think_seconds=quickly)
    path = f"api/games/{game['id']}"
    ask("GET", f"{path}/analysis", seconds=quickly)
    ask("GET", f"{path}/tree", depth=1)
    # A reader turns to compiled code only once a file proves long.
    ask("GET", f"api/catalog/{game_type.name}")
    play_out(game_type.start, [game["frame"]["legal"][0]["move"]])
    warm_up(game_type.start)
    keys_along(game_type.start, [])


def _ask(app: App, method: str, path: str, **params: object) -> Any:
    reply = app.handle(Request(method, path, params))
    return _finish(reply) if isinstance(reply, Task) else reply


def _finish(task: Task) -> Any:
    *_, last = task.run(Control())
    return last
