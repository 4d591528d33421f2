"""How threads divide one tree, after Weill's ABDADA.

Every thread searches from the root and shows the path that it is on. Past the first action of a
node, a thread puts off any child that another is in. Whoever finishes a node calls the others
out of it, and they read its score from the table.
"""

from plyground.native import compare_and_swap, load_shared, store_shared
from plyground.search.worker import (
    FINISHED_ELSEWHERE,
    PATH_PLIES,
    THREAD,
    THREADS,
    Worker,
    halted,
    path_slot,
)


def can_share(worker: Worker, ply: int) -> bool:
    """Whether there are other threads, and the paths have room for this node's children."""
    return worker.own[THREADS] > 1 and ply + 1 < PATH_PLIES


def enter(worker: Worker, ply: int, key: int) -> None:
    """Show that this thread is in the node."""
    store_shared(worker.shared, path_slot(worker.own[THREAD], ply), key)


def leave(worker: Worker, ply: int, key: int) -> None:
    """Leave the node and, if it is finished, tell the threads that are still in it."""
    store_shared(worker.shared, path_slot(worker.own[THREAD], ply), 0)
    if ply > 0 and not halted(worker):
        for thread in range(worker.own[THREADS]):
            if load_shared(worker.shared, path_slot(thread, ply)) == key:
                compare_and_swap(worker.shared, path_slot(thread, ply), key, FINISHED_ELSEWHERE)


def is_taken(worker: Worker, ply: int, key: int) -> bool:
    """Whether another thread is in the node."""
    for thread in range(worker.own[THREADS]):
        if load_shared(worker.shared, path_slot(thread, ply)) == key:
            return True
    return False
