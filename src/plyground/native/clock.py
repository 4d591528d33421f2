"""The time, for code that runs compiled."""

import time


def nanoseconds() -> int:
    """A steady clock. Only the difference between two readings means anything."""
    return time.monotonic_ns()
