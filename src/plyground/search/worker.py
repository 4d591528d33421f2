"""One thread's memory, and how its search counts nodes and learns that it must halt."""

from typing import Final, NamedTuple

from plyground.game.contract import MAX_QUIET_PLIES
from plyground.native import Words, give_way, load_shared, outlined
from plyground.search.scores import MAX_PLIES

# Words of `own` that Python sets before a search.
(
    THREAD,  # which thread this is, from 0
    THREADS,
    NODE_LIMIT,
    POLL_INTERVAL,  # nodes between two looks at what other threads have written
    ROOT_PLAYER,  # estimates are asked for this player, and negated for the other
    BEST_POSSIBLE,  # the score of the largest win, were it at the root
    DEPTH_LIMIT,  # the depth of this iteration
    HISTORY_MODE,  # one of those in `repetition`
    TABLE_REACH,  # the longest win in an endgame table that passes no position about to draw
    EXHAUSTIVE,  # whether to try unlikely actions too
    SELECTIVE,  # whether ProbCut and late move reductions are on
    ROOT_TT_MOVE,  # the action to try first at the root, if the table has none
    # Words that the search keeps.
    NODES,
    NEXT_POLL,
    HALT_PLY,  # the search is unwinding to this ply
    ESTIMATES,  # how many leaves the textbook searches have estimated
    ROOT_ACTION,  # the best action so far
    ROOT_SCORE,
    ROOT_IS_EXACT,
    CUTOFFS,
) = range(20)

# The history heuristic: how often each action has caused a cutoff.
CUTOFF_WORDS: Final = 2048
# How many positions of the current line have each value of a key's low bits.
KEY_COUNTS: Final = CUTOFFS + CUTOFF_WORDS
KEY_COUNT_WORDS: Final = 2048
# By ply: the quiet plies so far, the history key, and the position's key. That one is also kept
# for the negative plies before the root.
CLOCKS: Final = KEY_COUNTS + KEY_COUNT_WORDS
HISTORY_KEYS: Final = CLOCKS + MAX_PLIES
LINE_KEYS: Final = HISTORY_KEYS + MAX_PLIES + MAX_QUIET_PLIES
# The principal variation of each of the first plies, and an empty row below them.
VARIATIONS: Final = LINE_KEYS + MAX_PLIES
VARIATION_PLIES: Final = 64
ACTIONS: Final = VARIATIONS + (VARIATION_PLIES + 1) ** 2
# The action lists of all the plies in one line of play, two words for each action.
MAX_LISTED_ACTIONS: Final = 1 << 20
OWN_WORDS: Final = ACTIONS + 2 * MAX_LISTED_ACTIONS

RUNNING: Final = 1 << 30
ABANDONED: Final = -1

# Words of `shared`: a stop flag on a cache line of its own, then each thread's path.
STOP: Final = 0
PATHS: Final = 16
PATH_PLIES: Final = 48
FINISHED_ELSEWHERE: Final = 1


class Worker(NamedTuple):
    """A thread's memory, as three pointers, so that a recursive call carries little."""

    own: Words
    shared: Words
    table: Words


def visit(worker: Worker) -> bool:
    """Count a node. False means that the search must halt, and that no score from here counts."""
    own = worker.own
    if own[NODES] >= own[NEXT_POLL] and not _poll(own, worker.shared):
        return False
    own[NODES] += 1
    return True


def halted(worker: Worker) -> bool:
    """Whether the search is unwinding."""
    return worker.own[HALT_PLY] != RUNNING


def resumes_at(worker: Worker, ply: int) -> bool:
    """End the unwinding, if this is the ply that it was going to."""
    if worker.own[HALT_PLY] != ply:
        return False
    worker.own[HALT_PLY] = RUNNING
    return True


def path_slot(thread: int, ply: int) -> int:
    """Where a thread shows the key of the node that it is searching at a ply."""
    return PATHS + thread * PATH_PLIES + ply


@outlined
def _poll(own: Words, shared: Words) -> bool:
    give_way()
    if load_shared(shared, STOP) or own[NODES] >= own[NODE_LIMIT]:
        own[HALT_PLY] = ABANDONED
    elif own[THREADS] > 1:
        for ply in range(min(PATH_PLIES, own[HALT_PLY])):
            if load_shared(shared, path_slot(own[THREAD], ply)) == FINISHED_ELSEWHERE:
                own[HALT_PLY] = ply
                break
    if own[HALT_PLY] != RUNNING:
        return False
    own[NEXT_POLL] = min(own[NODES] + own[POLL_INTERVAL], own[NODE_LIMIT])
    return True
