"""Parallel search by Weill's ABDADA.

Every thread searches from the root and shows the path that it is on. Past the first action of a
node, a thread defers any child that another is in. Whoever finishes a node calls the others
out of it, and they read its score from the table.
"""

from typing import Final

from plyground.game import hooks
from plyground.native import compare_and_swap, load_shared, store_shared
from plyground.search.alphabeta.node import Node, draft, is_solving, key_of
from plyground.search.worker import (
    FINISHED_ELSEWHERE,
    PATH_PLIES,
    THREAD,
    THREADS,
    Worker,
    halted,
    path_slot,
)

# Below these sizes, a subtree is searched before two threads could divide it.
_SHARED_DEPTH: Final = 4
_SHARED_MOVES_LEFT: Final = 10


def is_shared(worker: Worker, node: Node) -> bool:
    """Whether there are other threads, and the node is worth showing to them."""
    if worker.own[THREADS] == 1 or node.ply + 1 >= PATH_PLIES:
        return False
    if is_solving(node):
        return hooks.moves_left(node.state) >= _SHARED_MOVES_LEFT
    return node.depth >= _SHARED_DEPTH


def _mark(node: Node) -> int:
    return key_of(node.state, is_solving(node)) ^ draft(node)


def enter(worker: Worker, node: Node) -> None:
    """Show that this thread is in the node."""
    store_shared(worker.shared, path_slot(worker.own[THREAD], node.ply), _mark(node))


def leave(worker: Worker, node: Node) -> None:
    """Leave the node and, if it is finished, tell the threads that are still in it."""
    key, ply = _mark(node), node.ply
    store_shared(worker.shared, path_slot(worker.own[THREAD], ply), 0)
    if ply > 0 and not halted(worker):
        for thread in range(worker.own[THREADS]):
            if load_shared(worker.shared, path_slot(thread, ply)) == key:
                compare_and_swap(worker.shared, path_slot(thread, ply), key, FINISHED_ELSEWHERE)


def is_taken(worker: Worker, node: Node) -> bool:
    """Whether another thread is in the node."""
    key, ply = _mark(node), node.ply
    for thread in range(worker.own[THREADS]):
        if load_shared(worker.shared, path_slot(thread, ply)) == key:
            return True
    return False
