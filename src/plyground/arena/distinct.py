"""Counts different games in bounded memory."""

from collections.abc import Iterable
from typing import Final

EXACT_UP_TO: Final = 1 << 17


class DistinctCounter:
    """Exact up to 131,072 digests. Beyond, it keeps an even sample, and errs by about 0.4%."""

    def __init__(self) -> None:
        self._kept: set[int] = set()
        self._mask = 0

    def add(self, digests: Iterable[int]) -> None:
        """Take in well-mixed hashes."""
        mask = self._mask
        self._kept.update([each for each in digests if not each & mask] if mask else digests)
        while len(self._kept) > EXACT_UP_TO:
            self._mask = 2 * self._mask + 1
            self._kept = {each for each in self._kept if not each & self._mask}

    def __len__(self) -> int:
        return len(self._kept) * (self._mask + 1)
