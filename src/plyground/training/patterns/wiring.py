"""The tables that join a state's numbers to cells and patterns, as a file of weights holds them."""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from plyground.game import State
from plyground.native.bits import WORD_BITS
from plyground.training.network import aligned, pointer_to
from plyground.training.patterns import evaluator as layout
from plyground.training.patterns.cells import Cell, find_cells, swapped_words
from plyground.training.patterns.choice import Pattern, Patterns
from plyground.training.patterns.evaluator import (
    CHUNK,
    FIELD_COLUMNS,
    LANES,
    NONE,
    ORDER_PATTERNS,
    SLOTS,
    PatternNetwork,
    PlainPatternNetwork,
    Weights,
    Wiring,
)
from plyground.training.patterns.geometry import find_geometry
from plyground.training.patterns.numbers import FieldReader, PathReader
from plyground.training.patterns.random_games import RandomGames
from plyground.training.run import Arrays

PHASES: Final = 6
# The phases divide the counts of changed cells evenly, up to this quantile.
_LAST_PHASE_ENDS: Final = 0.99
_ACTION_SLOTS_PER_ACTION, _MOST_ACTION_SLOTS = 4, 1 << 14
_LEAST_SCORE_FACTOR: Final = 1e-6
_LARGEST_SCORE: Final = 1 << 40
_ENDINGS_PER_SCORE_TERM: Final = 2


def wire(start: State, games: RandomGames, perplexity: int) -> tuple[Arrays, int]:
    """The arrays of `Wiring` and those that go with them, and the number of rows."""
    source = swapped_words(games)
    numbers = np.where((games.players == 1)[:, np.newaxis], games.numbers[:, source], games.numbers)
    cells = find_cells(numbers, games.players)
    patterns = Patterns(cells, find_geometry(start, games, cells), perplexity)
    raws = np.stack([cell.raws for cell in cells], axis=1)
    last = np.quantile((raws != raws[0]).sum(axis=1), _LAST_PHASE_ENDS)
    action_patterns = _action_patterns(games, raws, patterns.all)
    score_numbers, score_factors = _score(games, numbers)
    slot_length = -(-(len(patterns.all) + len(cells)) // CHUNK) * CHUNK
    integers: dict[str, Any] = {
        "sizes": [len(patterns.all), slot_length, len(action_patterns) - 1, len(score_numbers)],
        **_members(cells, patterns.all),
        "phases": np.searchsorted(np.linspace(0, last, PHASES + 1)[1:-1], range(len(cells) + 1)),
        "action_patterns": action_patterns,
        # A pointer needs something to point at.
        "score_numbers": [*score_numbers, 0],
        "first_rows": [
            it.first_row + sum(add[0] for add in it.addends.values()) for it in patterns.all
        ],
    }
    paths = games.reader.places if isinstance(games.reader, PathReader) else ()
    return {
        **{name: np.array(values, np.int32).ravel() for name, values in integers.items()},
        **_fields(cells, source),
        "score_factors": np.array([*score_factors, 0], np.float64),
        "paths": np.array(list(paths), np.int64),
    }, patterns.rows


def network_of(stored: Arrays) -> PatternNetwork:
    """The evaluator with these arrays, which have to be sound."""
    fields, first_rows, paths = stored["fields"], stored["first_rows"], stored["paths"].tolist()
    count, rows = len(fields), aligned(stored["rows"])
    # The root's slot starts as the position in which every cell's raw value is 0.
    numbers = np.zeros(1 + (SLOTS + 1) * count, np.longlong)
    numbers[0] = NONE
    numbers[1 + count : 1 + 2 * count] = fields[:, layout.LOW] << fields[:, layout.SHIFT]
    codes = np.zeros((SLOTS, stored["sizes"][layout.SLOT_LENGTH]), np.int32)
    codes[0, : len(first_rows)] = first_rows
    sums = np.zeros((SLOTS, LANES), np.int16)
    sums[0] = rows[first_rows].sum(axis=0)
    views = {name: pointer_to(array) for name, array in (stored | {"rows": rows}).items()}
    return (PlainPatternNetwork if paths else PatternNetwork)(
        PathReader(count, {path: at for at, path in enumerate(paths)})
        if paths
        else FieldReader(count),
        Wiring(*(views[name] for name in Wiring._fields)),
        Weights(*(views[name] for name in Weights._fields)),
        pointer_to(numbers),
        pointer_to(codes),
        pointer_to(sums),
    )


def _fields(cells: list[Cell], source: NDArray[np.int64]) -> Arrays:
    fields = np.zeros((len(source), FIELD_COLUMNS), np.int64)
    fields[:, layout.FIRST_BIT] = fields[:, layout.CELL] = NONE
    fields[:, layout.SOURCE], fields[:, layout.SOURCE + 1] = range(len(source)), source
    bits = np.full((len(source), WORD_BITS), NONE, np.int32)
    for number, cell in enumerate(cells):
        for plane, word in enumerate(cell.words):
            if cell.bit is None:
                high = cell.low + cell.size - 1
                fields[word, layout.CELL : layout.SOURCE] = number, cell.low, high, cell.shift
            else:
                fields[word, layout.FIRST_BIT] = word * WORD_BITS
                bits[word, cell.bit] = number << layout.PLANE_BITS | 1 << plane
    return {"fields": fields, "bits": bits.ravel()}


def _members(cells: list[Cell], patterns: list[Pattern]) -> dict[str, list[int]]:
    first_members, members, addends = [0], list[int](), list[int]()
    for cell in range(len(cells)):
        for number, pattern in enumerate(patterns):
            if cell in pattern.addends:
                members += number, len(addends)
                addends += pattern.addends[cell].tolist()
        first_members.append(len(members) // 2)
    return {"first_members": first_members, "members": members, "addends": addends}


def _action_patterns(
    games: RandomGames, raws: NDArray[np.uint8], patterns: list[Pattern]
) -> NDArray[np.int64]:
    """By the low bits of an action's code: the patterns whose cells it changes most."""
    moves, cells = games.moves, raws.shape[1]
    codes = games.actions[moves]
    slots = min(
        1 << (_ACTION_SLOTS_PER_ACTION * len(np.unique(codes))).bit_length(), _MOST_ACTION_SLOTS
    )
    changes = np.zeros((slots, cells))
    move, cell = np.nonzero(raws[moves] != raws[moves + 1])
    np.add.at(changes, (codes[move] & slots - 1, cell), 1)
    # A cell that every action changes says little about any one of them.
    shares = np.sqrt(changes / (changes.sum(axis=0) + 1))
    holds = np.array([[number in it.addends for it in patterns[1:]] for number in range(cells)])
    ranked = 1 + np.argsort(-(shares @ holds).astype(np.float32), kind="stable")
    return ranked[:, np.arange(ORDER_PATTERNS) % ranked.shape[1]]


def _score(games: RandomGames, numbers: NDArray[np.int64]) -> tuple[list[int], list[float]]:
    """The numbers and factors whose sum is the utility of every finished game, if there are any."""
    is_over = games.choices == 0
    endings, utilities = numbers[is_over], games.values[is_over]
    if len(np.unique(abs(utilities[utilities != 0]))) < 2:
        return [], []
    words = np.flatnonzero(abs(endings.astype(float)).max(axis=0) < _LARGEST_SCORE)
    if len(endings) < _ENDINGS_PER_SCORE_TERM * len(words):
        return [], []
    terms, targets = (
        endings[:, words] - endings[:, words].mean(axis=0),
        utilities - utilities.mean(),
    )
    factors = np.linalg.lstsq(terms, targets)[0].astype(np.float32)
    is_used = abs(factors) > _LEAST_SCORE_FACTOR
    is_exact = np.allclose(terms @ factors, targets, atol=np.ptp(targets) * _LEAST_SCORE_FACTOR)
    return (words[is_used].tolist(), factors[is_used].tolist()) if is_exact else ([], [])
