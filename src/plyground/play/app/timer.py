"""A wait whose end can be moved, for the hosts' event loops."""

import asyncio
import contextlib
import time


class Timer:
    """It ends after so many seconds, unless it is set again."""

    def __init__(self, seconds: float) -> None:
        self._was_set = asyncio.Event()
        self.set(seconds)

    def set(self, seconds: float) -> None:
        """End so many seconds from now, whether that is sooner or later than before."""
        self._end = time.monotonic() + seconds
        self._was_set.set()

    async def wait(self) -> None:
        """Return once it has ended."""
        while (rest := self._end - time.monotonic()) > 0:
            self._was_set.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._was_set.wait(), rest)
