"""How much one visitor, or one address, may ask of the server."""

from collections import OrderedDict
from time import monotonic
from typing import Final

from plyground.play.app.limits import UPLOAD_BYTES

# An upload comes in base64, or as text with escapes.
UPLOAD_BODY_BYTES: Final = 2 * UPLOAD_BYTES
BODY_BYTES: Final = 200_000
# Requests a second, and how many may come at once after a rest.
VISITOR_RATE: Final = (50, 200)
ADDRESS_RATE: Final = (1_000, 5_000)
STREAMS_PER_VISITOR: Final = 32
STREAMS: Final = 10_000
# Once more games than this are open, long searches give way. A lone player's keep their strength.
BUSY_GAMES: Final = 20
# In the whole database, ratings included. A usual game takes 2 kB.
GAMES: Final = 1_000_000

_REMEMBERED: Final = 100_000


class RateLimiter:
    """A token bucket for each key."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def allows(self, key: str) -> bool:
        """Take a token, if there is one."""
        now = monotonic()
        tokens, then = self._buckets.pop(key, (self._burst, now))
        tokens = min(self._burst, tokens + (now - then) * self._per_second)
        self._buckets[key] = (tokens - (tokens >= 1), now)
        if len(self._buckets) > _REMEMBERED:
            self._buckets.popitem(last=False)
        return tokens >= 1
