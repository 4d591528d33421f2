"""Runs a search on its own threads, while the caller watches the clock and the keyboard."""

import functools
import os
from collections.abc import Callable
from typing import Final, NamedTuple

from plyground.game import CHANCE, Board, traits
from plyground.game.hooks import largest_utility
from plyground.native import Words, new_words
from plyground.native.threads import deep_recursion, race
from plyground.search import repetition
from plyground.search import worker as layout
from plyground.search.limits import MAX_NODES, Budget
from plyground.search.scores import INFINITY, MAX_PLIES, final_score
from plyground.search.worker import Worker
from plyground.validation import whole

MAX_THREADS: Final = 256

_COMPILED_POLL_NODES: Final = 256
# A ply's frames hold several copies of the state. The stack takes memory only as it is used.
_STACK_BYTES_PER_PLY: Final = 4096
_STACK_COPIES_OF_STATE: Final = 32
_BLANK: Final = new_words(layout.CLOCKS + 1)


class Finish(NamedTuple):
    """The result of a task that ran to its end, and the thread that got there."""

    score: int
    worker: Worker


def available_cores() -> int:
    """The cores that this process may use."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return min(len(cores) if cores else os.cpu_count() or 1, MAX_THREADS)


def thread_count(threads: object) -> int:
    """A user's option `threads`. None means one for each core."""
    return available_cores() if threads is None else whole("threads", threads, 1, MAX_THREADS)


class SearchThreads:
    """A pool of workers and their table, for one search at a time. It starts with one worker."""

    def __init__(self, table: Words | None = None) -> None:
        self.table = new_words(1) if table is None else table
        self.subject: object = None  # what the table's entries are about
        self.evaluator: object = None
        self.workers: list[Worker] = []
        self._shared = new_words(layout.path_slot(MAX_THREADS, 0))
        self._stack_bytes = 0
        self.resize(1)

    @property
    def nodes(self) -> int:
        """Visited since `resize`. It may be read while the search runs."""
        return sum(worker.own[layout.NODES] for worker in self.workers)

    def resize(self, threads: int) -> None:
        """Have that many workers, with nothing left of an earlier search."""
        del self.workers[threads:]
        while len(self.workers) < threads:
            self.workers.append(Worker(new_words(layout.OWN_WORDS), self._shared, self.table))
        for index, worker in enumerate(self.workers):
            worker.own[: len(_BLANK)] = _BLANK
            worker.own[layout.THREAD] = index

    def fit(self, state_bytes: int, *, is_compiled: bool) -> None:
        """Make room for the longest line of play, in the way that the search will run."""
        self._stack_bytes = MAX_PLIES * (
            _STACK_BYTES_PER_PLY + _STACK_COPIES_OF_STATE * state_bytes
        )
        self.set(layout.POLL_INTERVAL, _COMPILED_POLL_NODES if is_compiled else 1)
        if not is_compiled:
            # Threads would only take turns at the interpreter's lock.
            del self.workers[1:]

    def set(self, word: int, value: int) -> None:
        """Write one of the words of `own` that the module `worker` names, in every worker."""
        for worker in self.workers:
            worker.own[word] = value

    def set_root(self, board: Board, *, for_proof: bool = False) -> int:
        """Tell the workers the position and its history. Returns the player whose view counts."""
        player = 0 if board.turn == CHANCE else board.turn
        self.set(layout.ROOT_PLAYER, player)
        self.set(layout.BEST_POSSIBLE, final_score(largest_utility(board.state), 0))
        if traits(board.state).has_history:
            for worker in self.workers:
                repetition.load(worker.own, board, for_proof=for_proof)
        return player

    def start_inline(self, board: Board, nodes: int | None = None) -> Worker:
        """One fresh worker, for a search from the board that runs on the caller's own thread."""
        self.resize(1)
        self.set_root(board)
        self.set(layout.POLL_INTERVAL, nodes or _COMPILED_POLL_NODES)
        self._reset(self.workers, MAX_NODES if nodes is None else nodes)
        return self.workers[0]

    def run(self, task: Callable[[Worker], int], budget: Budget, threads: int = 1) -> Finish | None:
        """Run the task on each thread until one finishes it. None if the budget ran out first."""
        workers = self.workers[:threads]
        self._reset(workers, budget.max_nodes)
        if budget.seconds_left <= 0:
            return None
        finishes: list[Finish] = []

        def work(worker: Worker) -> None:
            score = task(worker)
            if not layout.halted(worker):
                finishes.append(Finish(score, worker))

        tasks = [functools.partial(work, worker) for worker in workers]
        with deep_recursion:
            race(tasks, self._stack_bytes, lambda: budget.seconds_left, self._halt)
        return finishes[0] if finishes else None

    def _reset(self, workers: list[Worker], max_nodes: int) -> None:
        share = max(0, max_nodes - self.nodes) // len(workers)
        self._shared[layout.STOP] = 0
        self.set(layout.ROOT_SCORE, -INFINITY)
        for own, _, _ in workers:
            own[layout.THREADS] = len(workers)
            own[layout.NODE_LIMIT] = own[layout.NODES] + share
            own[layout.NEXT_POLL] = own[layout.ESTIMATES] = 0
            own[layout.HALT_PLY] = layout.RUNNING

    def _halt(self) -> None:
        self._shared[layout.STOP] = 1
