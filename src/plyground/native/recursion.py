"""Lets Python recurse deeply for a while, as a search in plain Python does on a long line."""

import sys
import threading
from typing import Final

# Six frames for each ply of the longest line.
DEEP_FRAMES: Final = 12_288
# A frame takes up to this much of a thread's stack, if it is called through C, as a sort's key is.
FRAME_BYTES: Final = 8 << 10


class _DeepRecursion:
    """The limit belongs to the whole process, and too high a one lets a small stack overflow.

    So it is put back when the last thread that needs it has left.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._usual = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, DEEP_FRAMES))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._usual)


deep_recursion: Final = _DeepRecursion()
