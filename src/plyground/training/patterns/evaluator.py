"""`PatternNetwork`: the evaluator of a trained game, which is updated move by move.

Each ply of the search has a slot with its position's numbers, its patterns' rows and their sum. A
slot is made from its parent's by the cells that differ, so the rules need not say what a move does.
"""

from typing import Final, NamedTuple

import numpy as np

from plyground.game import hooks
from plyground.game.contract import Action, State
from plyground.native import (
    Words,
    compiled,
    compiling_is_on,
    defines,
    lowest_bit,
    outlined,
    shift_right,
    wrap,
)
from plyground.native.bits import WORD_BITS
from plyground.native.generic import HASH_MULTIPLIER
from plyground.native.vectors import Rows, Vector, converted, load_row, store_row
from plyground.training.network import BIAS, DEPTHS, LAYER_ROWS, clipped_square, output, sigmoid
from plyground.training.patterns.numbers import Reader

LANES: Final = 32
SIDES: Final = 3  # the two players, and chance
# The stored integers count in these steps.
ROW_STEP, ORDER_STEP = 1 / 96, 1 / 16
# An action's priority is a sum over the patterns that it changes most, in a hashed table.
ORDER_PATTERNS: Final = 8
ORDER_BITS: Final = 18
_ACTION_BITS: Final = 24
# A game's own estimate may be huge where it thinks that it has won.
_LARGEST_PRIOR: Final = 100.0
# Deeper plies share the last slot.
SLOTS: Final = 64
# A slot's codes are copied so many at a time.
CHUNK: Final = 16

# The columns of `Wiring.fields`. A number's source is at `SOURCE` on player 0's turn, then 1's.
FIELD_COLUMNS: Final = 8
FIRST_BIT, CELL, LOW, HIGH, SHIFT, SOURCE = range(6)
# An entry of `Wiring.bits` is a cell, and below it the bit of its raw value.
PLANE_BITS: Final = 4
NONE: Final = -1
# The entries of `Wiring.sizes`, and of `Weights.scales`.
PATTERNS, SLOT_LENGTH, ACTION_MASK, SCORE_TERMS = range(4)
UNIT, HAS_SIGMOID, PRIOR_UNIT, GAIN, EXTENDS_ONLY_MOVES = range(5)
# `PatternNetwork.numbers` has the deepest ply that is up to date, and then the state just read.
_FRESH_PLY, _READ = range(2)


class Wiring(NamedTuple):
    """Which numbers of a state feed which cells, and which cells feed which patterns."""

    sizes: Rows
    fields: Rows  # by number
    bits: Rows  # by bit of a bitboard
    first_members: Rows  # by cell
    members: Rows  # a pattern that the cell is in, and where its addends start
    addends: Rows
    phases: Rows  # of the game, by the count of changed cells
    action_patterns: Rows  # by the low bits of an action's code
    score_numbers: Rows  # those that make up the utility, in a game that keeps a score
    score_factors: Rows


class Weights(NamedTuple):
    """What has been learned."""

    rows: Rows
    layers: Rows
    order: Rows
    errors: Rows
    scales: Rows


class PatternNetwork(NamedTuple):
    """The evaluator. Its estimate is the utility that it expects."""

    reader: Reader
    wiring: Wiring
    weights: Weights
    numbers: Words
    codes: Rows  # by slot: each pattern's row, and then each cell's raw value
    sums: Rows  # by slot

    def reset(self, state: State) -> None:
        self.numbers[_FRESH_PLY] = NONE

    def push(self, state: State, action: Action, ply: int) -> None:
        self._slot_of(state, ply)
        self.numbers[_FRESH_PLY] = ply

    def value(self, state: State, player: int, ply: int) -> float:
        slot, layers, scales = self._slot_of(state, ply), self.weights.layers, self.weights.scales
        stage = self._stage(state, slot)
        summed = converted(load_row(self.sums, slot, LANES), np.float32) * ROW_STEP
        hidden = summed + load_row(layers, stage * LAYER_ROWS + BIAS, LANES)
        number = output(layers, stage, hidden, clipped_square(hidden))
        number += scales[GAIN] * self._prior(state, slot)
        value: float = scales[UNIT] * (sigmoid(number) if scales[HAS_SIGMOID] else number)
        return value if player == (state.player() == 1) else -value

    def action_priority(self, state: State, action: Action, ply: int) -> float:
        slot, code, summed = self._slot_of(state, ply), hooks.encode(state, action), 0
        for term in range(ORDER_PATTERNS):
            summed += self.weights.order[self._order_slot(slot, code, state.player(), term)]
        return summed * ORDER_STEP

    def search_error(self, state: State, depth: int, shallow: int) -> float:
        depths = min(depth, DEPTHS - 1) * DEPTHS + min(shallow, DEPTHS - 1)
        error: float = self.weights.errors[depths]
        return error

    def extends_only_moves(self) -> bool:
        return bool(self.weights.scales[EXTENDS_ONLY_MOVES])

    def stage(self, state: State) -> int:
        return self._stage(state, self._slot_of(state, 0))

    def prior(self, state: State) -> float:
        return self._prior(state, self._slot_of(state, 0))

    def write_rows(self, state: State, out: Rows, at: int) -> int:
        self._slot_of(state, 0)
        count: int = self.wiring.sizes[PATTERNS]
        for pattern in range(count):
            out[at + pattern] = self.codes[pattern]
        return at + count

    def write_order_slots(self, state: State, code: int, out: Rows, at: int) -> int:
        for term in range(ORDER_PATTERNS):
            out[at + term] = self._order_slot(0, code, state.player(), term)
        return at + ORDER_PATTERNS

    def _stage(self, state: State, slot: int) -> int:
        phase: int = self.wiring.phases[self.codes[slot * self.wiring.sizes[SLOT_LENGTH]]]
        return phase * SIDES + min(int(state.player()), SIDES - 1)

    def _prior(self, state: State, slot: int) -> float:
        """The game's own estimate, or else its score so far."""
        if defines(state, "evaluate"):
            lead = float(hooks.evaluate(state, 0))
        else:
            lead, first = 0.0, _READ + (slot + 1) * self.reader.numbers
            for term in range(self.wiring.sizes[SCORE_TERMS]):
                number = self.numbers[first + self.wiring.score_numbers[term]]
                lead += self.wiring.score_factors[term] * number
        lead = max(-_LARGEST_PRIOR, min(lead / self.weights.scales[PRIOR_UNIT], _LARGEST_PRIOR))
        return -lead if state.player() == 1 else lead

    def _order_slot(self, slot: int, code: int, player: int, term: int) -> int:
        action = code & self.wiring.sizes[ACTION_MASK]
        pattern = self.wiring.action_patterns[action * ORDER_PATTERNS + term]
        row = self.codes[slot * self.wiring.sizes[SLOT_LENGTH] + pattern]
        key = row << _ACTION_BITS | (action * 2 + (player == 1)) * ORDER_PATTERNS + term
        return shift_right(wrap(key * HASH_MULTIPLIER), WORD_BITS - ORDER_BITS)

    def _slot_of(self, state: State, ply: int) -> int:
        """The ply's slot, brought up to the state."""
        slot = min(ply, SLOTS - 1)
        if self.numbers[_FRESH_PLY] < ply or slot == SLOTS - 1:
            self._read(state, slot)
            self.numbers[_FRESH_PLY] = ply
        return slot

    @outlined
    def _read(self, state: State, slot: int) -> None:
        self.reader.write(state, self.numbers, _READ)
        _update(self._memory(), slot, int(state.player() == 1))

    def _memory(self) -> "_Memory":
        rows = self.weights.rows
        return _Memory(self.reader.numbers, self.wiring, rows, self.numbers, self.codes, self.sums)


class PlainPatternNetwork(PatternNetwork):
    """For rules that run as plain Python. The update, which needs no state, is still compiled."""

    IS_FOR_PLAIN_RULES = True

    def _read(self, state: State, slot: int) -> None:
        self.reader.write(state, self.numbers, _READ)
        arguments = (self._memory(), slot, int(state.player() == 1))
        (compiled(_update, *arguments) if compiling_is_on() else _update)(*arguments)


class _Memory(NamedTuple):
    width: int  # how many numbers a state has
    wiring: Wiring
    rows: Rows
    numbers: Words
    codes: Rows
    sums: Rows


def _update(memory: _Memory, slot: int, turn: int) -> int:
    """Make the slot from its parent's and the numbers just read. The root is its own parent."""
    count, wiring, _, numbers, codes, _ = memory
    parent, length, fields = max(slot - 1, 0), wiring.sizes[SLOT_LENGTH], wiring.fields
    first, chunks = slot * length, length // CHUNK
    for chunk in range(chunks):
        store_row(codes, slot * chunks + chunk, load_row(codes, parent * chunks + chunk, CHUNK))
    sums = load_row(memory.sums, parent, LANES)
    olds, news = _READ + (parent + 1) * count, _READ + (slot + 1) * count
    for number in range(count):
        field = number * FIELD_COLUMNS
        old, new = numbers[olds + number], numbers[_READ + fields[field + SOURCE + turn]]
        numbers[news + number] = new
        if old == new:
            continue
        if fields[field + CELL] != NONE:
            low, high = fields[field + LOW], fields[field + HIGH]
            raw = max(low, min(new >> fields[field + SHIFT], high)) - low
            sums = _set_cell(memory, first, fields[field + CELL], raw, sums)
        changed = old ^ new if fields[field + FIRST_BIT] != NONE else 0
        while changed:
            entry = wiring.bits[fields[field + FIRST_BIT] + lowest_bit(changed)]
            if entry != NONE:
                cell, plane = entry >> PLANE_BITS, entry & (1 << PLANE_BITS) - 1
                raw = codes[first + wiring.sizes[PATTERNS] + cell] ^ plane
                sums = _set_cell(memory, first, cell, raw, sums)
            changed = wrap(changed & changed - 1)
    store_row(memory.sums, slot, sums)
    return 0


def _set_cell(memory: _Memory, first: int, cell: int, raw: int, sums: Vector) -> Vector:
    """Give a cell of the slot another value, and return the sums with its patterns' new rows."""
    wiring, codes = memory.wiring, memory.codes
    at = first + wiring.sizes[PATTERNS] + cell
    old, codes[at] = codes[at], raw
    for member in range(wiring.first_members[cell], wiring.first_members[cell + 1]):
        pattern, addends = first + wiring.members[2 * member], wiring.members[2 * member + 1]
        before = codes[pattern]
        after = before + wiring.addends[addends + raw] - wiring.addends[addends + old]
        codes[pattern] = after
        sums = sums + converted(load_row(memory.rows, after, LANES), np.int16)
        sums = sums - converted(load_row(memory.rows, before, LANES), np.int16)
    return sums
