"""Chooses a game's patterns: groups of neighbouring cells, whose symbols together pick a row.

These are the n-tuples of the literature. A count, such as a score, enters a pattern in a few steps
that differ from pattern to pattern, as in tile coding.
"""

import math
import random
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.training.patterns.cells import MOST_KINDS, Cell
from plyground.training.patterns.geometry import Geometry

_MOST_ROWS: Final = 20_000  # of one pattern
_SAMPLED_POSITIONS: Final = 20_000
# More would learn more in the end, but each makes a move slower to evaluate.
_PATTERNS_PER_CELL: Final = 14
# Patterns get smaller where the whole network would have more rows than this.
_MOST_ROWS_IN_ALL: Final = 600_000
_TRIES_PER_CELL: Final = 30
_LONGEST_WALK: Final = 200
_STEPS_OF_A_COUNT: Final = (4, 6, 9, 18)


class Pattern(NamedTuple):
    """Its row is the first, plus what each of its cells adds for its raw value."""

    first_row: int
    addends: dict[int, NDArray[np.int64]]  # by cell


class _Digits(NamedTuple):
    """A cell as one digit of a pattern's number."""

    by_raw: NDArray[np.int64]
    radix: int


class Patterns:
    """A game's patterns, and how many rows they have. The first counts the cells that changed.

    Each grows until it is as varied as `perplexity` equally likely rows. Rarer rows add noise.
    """

    def __init__(self, cells: list[Cell], geometry: Geometry, perplexity: int) -> None:
        self._most_perplexity = perplexity
        self._cells, self._geometry, self._rng = cells, geometry, random.Random(0)
        self._kinds = _kinds(cells, geometry.board)
        self._chosen: set[frozenset[int]] = set()
        self._cover = np.zeros(len(cells))
        has_changed = [np.arange(cell.size) != cell.raws[0] for cell in cells]
        self.all = [
            Pattern(0, {number: it.astype(np.int64) for number, it in enumerate(has_changed)})
        ]
        self.rows = len(cells) + 1

        # Patterns that share their rows cannot tell the network on which side something stands.
        for number, cell in enumerate(cells):
            self._add([number], cell.size, shares_rows=False)
        for group in self._closed_groups():
            self._add(group, 0, shares_rows=False)
            self._add(group, 0)
            self._cover[group] = np.inf
        for _ in range(_TRIES_PER_CELL * len(cells)):
            open_cover = self._cover[np.isfinite(self._cover)]
            if len(open_cover) and open_cover.mean() < _PATTERNS_PER_CELL:
                steps = self._rng.choice(_STEPS_OF_A_COUNT)
                sparse = np.flatnonzero(self._cover <= np.median(open_cover)).tolist()
                self._add(self._walk(self._rng.choice(sparse), steps), steps)

    def _closed_groups(self) -> list[list[int]]:
        """Those that have no neighbour outside and fit one pattern, such as a board's blocks."""
        groups = {}
        for first in self._kinds:
            group = [first]
            for cell in group:
                group += [near for near in self._geometry.neighbours[cell] if near not in group]
                if not set(group) <= self._kinds.keys() or self._rows_of(group, 0) > _MOST_ROWS:
                    break
            else:
                groups[frozenset(group)] = sorted(group)
        return list(groups.values())

    def _walk(self, cell: int, steps: int) -> list[int]:
        """The cells of a random walk among neighbours, as far as one pattern has room."""
        members = [cell]
        for _ in range(_LONGEST_WALK if self._geometry.neighbours[cell] else 0):
            cell = self._rng.choice(self._geometry.neighbours[cell] or members)
            if cell not in members:
                if not self._fits([*members, cell], steps):
                    break
                members.append(cell)
        return members

    def _fits(self, members: list[int], steps: int) -> bool:
        rows = self._rows_of(members, steps)
        if rows > _MOST_ROWS or self._rows_in_all(rows, len(members)) > _MOST_ROWS_IN_ALL:
            return False
        most = self._most_perplexity
        return rows <= most or self._perplexity(members, steps) <= most

    def _perplexity(self, members: list[int], steps: int) -> float:
        """Of the pattern's rows in random games."""
        rows = np.zeros(1, np.int64)
        for cell in members:
            digits, raws = self._digits(cell, steps), self._cells[cell].raws
            sampled = raws[:: max(1, len(raws) // _SAMPLED_POSITIONS)]
            rows = rows * digits.radix + digits.by_raw[sampled]
        shares = np.unique_counts(rows).counts / len(rows)
        return math.exp(-shares @ np.log(shares))

    def _digits(self, cell: int, steps: int) -> _Digits:
        return self._kinds.get(cell) or _in_steps(self._cells[cell], steps, self._rng)

    def _rows_of(self, members: list[int], steps: int) -> int:
        return math.prod(
            self._kinds[cell].radix if cell in self._kinds else min(steps, self._cells[cell].size)
            for cell in members
        )

    def _rows_in_all(self, rows: int, members: int) -> float:
        """If every pattern were of this size."""
        patterns = _PATTERNS_PER_CELL * len(self._cells) / members
        return rows * patterns / max(1, len(self._geometry.symmetries))

    def _add(self, members: list[int], steps: int, *, shares_rows: bool = True) -> None:
        """Add a pattern with rows of its own, which its images under the symmetries may share."""
        are_kinds = all(cell in self._kinds for cell in members)
        may_share = shares_rows and are_kinds
        if may_share and frozenset(members) in self._chosen:
            return
        digits = {cell: self._digits(cell, steps) for cell in members}
        *place_values, rows = np.cumprod([1, *(digit.radix for digit in digits.values())]).tolist()
        images = [members]
        if may_share and set(members) <= set(self._geometry.board):
            images += [[image[cell] for cell in members] for image in self._geometry.symmetries]
            digits = self._kinds
        for image in images:
            if image is members or frozenset(image) not in self._chosen:
                self._chosen.update([frozenset(image)] * may_share)
                addends = zip(image, place_values, strict=True)
                self.all.append(
                    Pattern(self.rows, {at: digits[at].by_raw * it for at, it in addends})
                )
                self._cover[image] += 1
        self.rows += rows


def _kinds(cells: list[Cell], board: list[int]) -> dict[int, _Digits]:
    """The cells that have few symbols, each of which is then a digit."""
    symbols = [np.flatnonzero(np.bincount(cell.raws)) + cell.low for cell in cells]
    # A symmetry takes one place's digits for another's, so all places have the same.
    shared = np.unique([symbol for cell in board for symbol in symbols[cell]])
    kinds = {}
    for number, cell in enumerate(cells):
        known = shared if number in board else symbols[number]
        if len(known) <= MOST_KINDS:
            by_raw = np.searchsorted(known, np.arange(cell.size) + cell.low)
            kinds[number] = _Digits(by_raw.clip(max=len(known) - 1), len(known))
    return kinds


def _in_steps(cell: Cell, steps: int, rng: random.Random) -> _Digits:
    """A count in steps, which are finer where it often stands."""
    if steps >= cell.size:
        return _Digits(np.arange(cell.size), cell.size)
    weights = np.cumsum(np.sqrt(np.bincount(cell.raws, minlength=cell.size)))
    step_by_raw = np.floor(weights / weights[-1] * (steps - 1) + rng.random())
    distinct, by_raw = np.unique(step_by_raw, return_inverse=True)
    return _Digits(by_raw, len(distinct))
