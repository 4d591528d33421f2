"""Lists the positions that can be reached from the root, breadth first, as a graph."""

from typing import Final, NamedTuple

from plyground.game import history, hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.game.errors import RulesError
from plyground.native import Words, hash_fields, new_words, outlined
from plyground.native.equality import equality_key
from plyground.native.memory import load_value, store_value
from plyground.search import repetition
from plyground.search.evaluator import Evaluator, known_result
from plyground.search.graph import (
    ROOT,
    Graph,
    child_of,
    edge_to,
    edges_of,
    is_end,
    new_floats,
    resets_clock,
)
from plyground.search.repetition import BY_PATH
from plyground.search.scores import final_score
from plyground.search.worker import ACTIONS, MAX_LISTED_ACTIONS, Worker, visit

# The words of `totals`. Python sets the first four.
(
    WORD_LIMIT,
    HISTORY_MODE,
    ROOT_CLOCK,  # `line` starts with the keys of that many positions, and then the root's
    ROOT_HISTORY_KEY,
    NODE_COUNT,
    EDGE_COUNT,
    STATE_WORDS,
    INDEX_MASK,
    _TOTALS,
) = range(9)

# A node's words in `notes`.
(
    _KEY,
    _PLACE,  # of its state in `states`
    _CLOCK,  # the fewest quiet plies with which it is reached
    _HISTORY_KEY,
    _PARENT,  # the first that was found
    _FORCED_PLIES,  # to the end, where the node stands for a table's result and has no state
    _IS_PENDING,
    _NOTE_WORDS,
) = range(8)

# All that a node and an edge take, also while the graph is solved.
_INDEX_WORDS_PER_NODE: Final = 4
_NODE_WORDS: Final = 4 + _NOTE_WORDS + _INDEX_WORDS_PER_NODE
_EDGE_WORDS: Final = 2
# The limit is tested between two actions, so each block has this much room beyond it.
_SPARE_WORDS: Final = 1 << 16
_FIRST_INDEX_MASK: Final = (1 << 10) - 1
_NO_NODE: Final = 0  # in the index, which never has the root


class Exploration(NamedTuple):
    """A graph, and what is needed only while it grows."""

    graph: Graph
    totals: Words
    notes: Words
    index_of_keys: Words  # a hash table of nodes, with open addressing
    states: Words
    line: Words  # the keys of the positions that may repeat


class _Step(NamedTuple):
    """How a position is reached."""

    parent: int
    clock: int
    history_key: int


def new_exploration(words: int, root_clock: int) -> Exploration:
    """Room for a graph of so many words. Each block takes memory only as it fills."""
    nodes, edges = words // _NODE_WORDS + _SPARE_WORDS, words // _EDGE_WORDS + _SPARE_WORDS
    graph = Graph(
        *(new_words(nodes), new_words(nodes), new_words(nodes), new_floats(nodes)),
        *(new_words(edges), new_floats(edges)),
    )
    totals = new_words(_TOTALS)
    totals[WORD_LIMIT], totals[ROOT_CLOCK] = words, root_clock
    return Exploration(
        graph,
        totals,
        new_words(nodes * _NOTE_WORDS),
        new_words(nodes * _INDEX_WORDS_PER_NODE),
        new_words(words + _SPARE_WORDS),
        new_words(root_clock + nodes),
    )


def explore(worker: Worker, evaluator: Evaluator, root: State, memory: Exploration) -> int:
    """Build the graph from nothing. Returns 1 if it is whole, and 0 if it does not fit.

    The actions of the root's edges are left in the worker's memory, from `ACTIONS` on.
    """
    totals, notes = memory.totals, memory.notes
    totals[NODE_COUNT] = totals[EDGE_COUNT] = totals[STATE_WORDS] = 0
    _build_index(memory, _FIRST_INDEX_MASK)
    # The root stays out of the index, since coming back to it may draw the game.
    start = _Step(ROOT, totals[ROOT_CLOCK], totals[ROOT_HISTORY_KEY])
    _fill(memory, _new_node(memory, 0), root, start)
    # A node whose clock falls is pending again, since its children may no longer be drawn.
    is_complete = False
    while not is_complete:
        node, is_complete = ROOT, True
        while node < totals[NODE_COUNT]:
            if notes[node * _NOTE_WORDS + _IS_PENDING]:
                notes[node * _NOTE_WORDS + _IS_PENDING], is_complete = 0, False
                if not (visit(worker) and _advance(worker, evaluator, root, memory, node)):
                    return 0
            node += 1
    return 1


def _advance(
    worker: Worker, evaluator: Evaluator, root: State, memory: Exploration, node: int
) -> bool:
    """Give a pending node its edges, and pass its clock on. False if there is no room."""
    graph, notes = memory.graph, memory.notes
    clock = notes[node * _NOTE_WORDS + _CLOCK]
    if history.is_stalled(root, clock):
        return True
    if notes[node * _NOTE_WORDS + _FORCED_PLIES]:
        _force(memory, node, notes[node * _NOTE_WORDS + _FORCED_PLIES])
        return True
    if is_end(graph, node) and not _expand(worker, evaluator, root, memory, node):
        return False
    if traits(root).quiet_plies:
        for edge in edges_of(graph, node):
            child = child_of(graph, edge) * _NOTE_WORDS
            later = 0 if resets_clock(graph, edge) else clock + 1
            if later < notes[child + _CLOCK]:
                notes[child + _CLOCK], notes[child + _IS_PENDING] = later, 1
    return True


def _expand(
    worker: Worker, evaluator: Evaluator, root: State, memory: Exploration, node: int
) -> bool:
    graph, totals = memory.graph, memory.totals
    state = _state_at(memory, node, root)
    first, end = _recall_line(memory, node, root)
    is_chance, weights = graph.movers[node] == CHANCE, 0.0
    is_won = known_result(evaluator, state)[1] > 0
    graph.first_edges[node] = totals[EDGE_COUNT]
    for action in state.actions():
        if _words_used(totals) > totals[WORD_LIMIT]:
            return False
        weight = float(hooks.probability(state, action)) if is_chance else 1.0
        if not weight >= 0:
            raise RulesError("a probability is negative, or not a number")
        child = hooks.play(state, action)
        # An action that keeps a table's win gets a draw at least, so no other can be better.
        if weight == 0 or (is_won and _is_no_win(evaluator, child, graph.movers[node])):
            continue
        resets = bool(traits(state).has_history and hooks.resets_clock(state, action))
        step = _Step(node, 0, 0) if resets else _quiet_step(memory, node, state, end)
        target = _node_for(memory, evaluator, child, step, end if resets else first, end)
        edge = _add_edge(memory, target, resets)
        if is_chance:
            graph.weights[edge] = weight
        if node == ROOT:
            if edge == MAX_LISTED_ACTIONS:
                raise RulesError("a state has over 1,048,576 actions")
            worker.own[ACTIONS + edge] = hooks.encode(state, action)
        weights += weight
    graph.edge_ends[node] = totals[EDGE_COUNT]
    if is_end(graph, node):
        if is_chance:
            raise RulesError("chance is to move, but no outcome has a probability above 0")
        raise RulesError("a state that is not terminal has no actions")
    if is_chance:
        for edge in edges_of(graph, node):
            graph.weights[edge] /= weights
    return True


def _is_no_win(evaluator: Evaluator, state: State, player: int) -> bool:
    """Whether a table has the state as drawn, or as lost for the player."""
    found, utility, _ = known_result(evaluator, state)
    return found and (utility if state.player() == player else -utility) <= 0


def _quiet_step(memory: Exploration, node: int, state: State, line_end: int) -> _Step:
    notes, mode = memory.notes, memory.totals[HISTORY_MODE]
    if not traits(state).has_history:
        return _Step(node, 0, 0)
    key = notes[node * _NOTE_WORDS + _HISTORY_KEY]
    key = repetition.next_history_key(state, mode, key, memory.line[line_end - 1])
    return _Step(node, notes[node * _NOTE_WORDS + _CLOCK] + 1, key)


def _node_for(
    memory: Exploration, evaluator: Evaluator, state: State, step: _Step, first: int, end: int
) -> int:
    """The node of a state, which is added if it is new. `line[first:end]` came before it."""
    if state.terminal():
        return _end_for(memory, float(state.utility(0)), 0)
    # Without a history key, no position that came before can draw the game by coming again.
    if traits(state).repetitions and step.history_key:
        key = equality_key(state, memory.line, first, end)
        if history.is_repeated(state, history.count(memory.line, key, first, end) + 1):
            return _end_for(memory, 0.0, 0)
    found, utility, plies = known_result(evaluator, state)
    if found and (utility == 0 or _is_beyond_history(memory, state, step, plies)):
        plies = plies if utility else 0
        return _end_for(memory, float(utility if state.player() == 0 else -utility), plies)
    key = hash_fields(state) ^ step.history_key
    node = _find(memory, key)
    if node == _NO_NODE:
        node = _new_node(memory, key)
        _fill(memory, node, state, step)
    return node


def _is_beyond_history(memory: Exploration, state: State, step: _Step, plies: int) -> bool:
    """Whether no draw can cut a table's win short, by whichever edge the node is reached."""
    if memory.totals[HISTORY_MODE] == BY_PATH or step.history_key:
        return False
    limit = traits(state).quiet_plies
    return limit == 0 or (step.clock == 0 and plies <= limit)


def _end_for(memory: Exploration, utility: float, plies: int) -> int:
    """The node from which forced play ends the game with that utility, after so many plies."""
    key = hash_fields(((utility + 0.0,), plies))
    node = _find(memory, key)
    if node == _NO_NODE:
        final_score(utility, 0)  # refuses what is not a number, or too large
        node = _new_node(memory, key)
        memory.graph.utilities[node] = utility
        memory.notes[node * _NOTE_WORDS + _FORCED_PLIES] = plies
        memory.notes[node * _NOTE_WORDS + _IS_PENDING] = 1 if plies else 0
    return node


def _force(memory: Exploration, node: int, plies: int) -> None:
    """Give a node that stands for a table's result its one edge, a ply nearer to the end."""
    graph = memory.graph
    edge = _add_edge(memory, _end_for(memory, graph.utilities[node], plies - 1), True)
    graph.first_edges[node], graph.edge_ends[node] = edge, edge + 1


def _recall_line(memory: Exploration, node: int, root: State) -> tuple[int, int]:
    """The run of `line` with the positions that the node's children may repeat."""
    line, notes, root_place = memory.line, memory.notes, memory.totals[ROOT_CLOCK]
    if traits(root).repetitions == 0 or memory.totals[HISTORY_MODE] != BY_PATH:
        return 0, root_place + 1
    top, plies = node, 0
    while top != ROOT and notes[top * _NOTE_WORDS + _CLOCK] > 0:
        top, plies = notes[top * _NOTE_WORDS + _PARENT], plies + 1
    start = root_place if top == ROOT else root_place + 1
    first = 0 if top == ROOT else start
    # The nodes come from the last to the first, and their keys have to be made the other way.
    for index in range(start + plies, start - 1, -1):
        line[index] = node
        node = notes[node * _NOTE_WORDS + _PARENT]
    for index in range(start, start + plies + 1):
        history.note(_state_at(memory, line[index], root), line, first, index)
    return first, start + plies + 1


def _state_at(memory: Exploration, node: int, root: State) -> State:
    return load_value(memory.states, memory.notes[node * _NOTE_WORDS + _PLACE], root)


def _fill(memory: Exploration, node: int, state: State, step: _Step) -> None:
    player, notes, at = state.player(), memory.notes, node * _NOTE_WORDS
    if not (0 <= player < traits(state).players or (player == CHANCE and traits(state).chance)):
        raise RulesError("`player` must return 0, 1, or with @game(chance=True) also CHANCE")
    memory.graph.movers[node] = player
    notes[at + _PLACE], notes[at + _PARENT] = memory.totals[STATE_WORDS], step.parent
    notes[at + _CLOCK], notes[at + _HISTORY_KEY] = step.clock, step.history_key
    notes[at + _IS_PENDING] = 1
    memory.totals[STATE_WORDS] += store_value(memory.states, notes[at + _PLACE], state)


def _add_edge(memory: Exploration, child: int, resets: bool) -> int:
    edge = memory.totals[EDGE_COUNT]
    memory.graph.edges[edge], memory.totals[EDGE_COUNT] = edge_to(child, resets), edge + 1
    return edge


@outlined
def _new_node(memory: Exploration, key: int) -> int:
    """A node with no edges. Its words are cleared, since plain Python may be starting over."""
    graph, totals, node = memory.graph, memory.totals, memory.totals[NODE_COUNT]
    graph.movers[node] = graph.first_edges[node] = graph.edge_ends[node] = 0
    graph.utilities[node] = 0.0
    for word in range(_NOTE_WORDS):
        memory.notes[node * _NOTE_WORDS + word] = 0
    memory.notes[node * _NOTE_WORDS + _KEY], totals[NODE_COUNT] = key, node + 1
    if 2 * node > totals[INDEX_MASK]:
        _build_index(memory, 2 * totals[INDEX_MASK] + 1)
    else:
        memory.index_of_keys[_slot_for(memory, key)] = node
    return node


def _build_index(memory: Exploration, mask: int) -> None:
    memory.totals[INDEX_MASK] = mask
    for slot in range(mask + 1):
        memory.index_of_keys[slot] = _NO_NODE
    for node in range(ROOT + 1, memory.totals[NODE_COUNT]):
        memory.index_of_keys[_slot_for(memory, memory.notes[node * _NOTE_WORDS + _KEY])] = node


def _find(memory: Exploration, key: int) -> int:
    return memory.index_of_keys[_slot_for(memory, key)]


def _slot_for(memory: Exploration, key: int) -> int:
    """The slot of the index that has the key's node, or else the empty one where it belongs."""
    mask = memory.totals[INDEX_MASK]
    slot = key & mask
    while True:
        node = memory.index_of_keys[slot]
        if node == _NO_NODE or memory.notes[node * _NOTE_WORDS + _KEY] == key:
            return slot
        slot = slot + 1 & mask


def _words_used(totals: Words) -> int:
    return totals[NODE_COUNT] * _NODE_WORDS + totals[EDGE_COUNT] * _EDGE_WORDS + totals[STATE_WORDS]
