"""Machine code on disk, in the user's cache folder. A missing or damaged file is only a miss."""

import contextlib
import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Final

from plyground.folders import cache_folder, write_atomically
from plyground.native.errors import NotCompilableError

# Each edit of a user's rules adds files, so the oldest have to go.
MAX_FILES: Final = 400
_CHECKSUM_BYTES: Final = hashlib.sha256().digest_size
_REFUSED: Final = b"refused: "

log = logging.getLogger(__name__)


def folder() -> Path:
    """Where compiled code is kept."""
    return cache_folder() / "compiled"


def read_or_compile(key: str, compile_it: Callable[[], bytes]) -> bytes:
    """The stored code. A `NotCompilableError` is stored too, as it takes seconds to find."""
    stored = read(key)
    if stored is None:
        try:
            stored = compile_it()
        except NotCompilableError as error:
            stored = _REFUSED + str(error).encode(errors="replace")
        write(key, stored)
    if stored.startswith(_REFUSED):
        raise NotCompilableError(stored.removeprefix(_REFUSED).decode())
    return stored


def read(key: str) -> bytes | None:
    """What was stored under the key, if it is still whole."""
    path = folder() / key
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(key, content) else None


def write(key: str, content: bytes) -> None:
    """Store the content in one step, so that a second process never reads half of it."""
    place = folder()
    try:
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(place / key, [_checksum(key, content), content])
    except OSError as error:
        log.warning("The compiled code cannot be kept in %s: %s.", place, error.strerror)
    # Another process may be removing the same files.
    with contextlib.suppress(OSError):
        for path in sorted(place.iterdir(), key=os.path.getmtime)[:-MAX_FILES]:
            path.unlink()


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
