"""A table on disk: a header, a byte for each slot, and a CRC-32 of both."""

import contextlib
import glob
import struct
import zlib
from pathlib import Path
from typing import Final

from plyground.folders import write_atomically
from plyground.search.tablebase.builder import Stage

_FORMAT: Final = b"PLYTABL1"
_HEADER: Final = struct.Struct("<8s4q")  # the format, the rules' digest, and the stage
_CHECKSUM: Final = struct.Struct("<I")


class UnusableTableError(Exception):
    """A file that must not be trusted. The message says why."""


class OtherDigestError(UnusableTableError):
    """A whole file with another digest, as after an edit of the rules or an upgrade."""

    def __init__(self, stage: Stage, entries: memoryview) -> None:
        super().__init__("it was built for other rules, or by another version")
        self.stage, self.entries = stage, entries


def write(path: Path, digest: int, stage: Stage, entries: bytes) -> None:
    """Replace the file in one step, so that a reader sees the old one or the new."""
    header = _HEADER.pack(_FORMAT, digest, *stage)
    path.parent.mkdir(parents=True, exist_ok=True)
    # A process that was killed may have left its draft.
    for draft in path.parent.glob(f"{glob.escape(path.stem)}.*.part"):
        draft.unlink(missing_ok=True)
    # If our own draft goes that way, another process is writing the same table.
    with contextlib.suppress(FileNotFoundError):
        write_atomically(path, [header, entries, _checksum(header, entries)])


def read(path: Path, digest: int, size: int) -> tuple[Stage, memoryview]:
    """The stage and the entries of a file that is whole and was built by the same rules."""
    if path.stat().st_size != _HEADER.size + size + _CHECKSUM.size:
        raise UnusableTableError("it has the wrong length")
    content = memoryview(path.read_bytes())
    header, entries = content[: _HEADER.size], content[_HEADER.size : -_CHECKSUM.size]
    if content[-_CHECKSUM.size :] != _checksum(header, entries):
        raise UnusableTableError("its checksum is wrong")
    file_format, built_by, *stage = _HEADER.unpack(header)
    if file_format != _FORMAT:
        raise UnusableTableError("it was built by another version")
    if built_by != digest:
        raise OtherDigestError(Stage(*stage), entries)
    return Stage(*stage), entries


def _checksum(header: bytes | memoryview, entries: bytes | memoryview) -> bytes:
    return _CHECKSUM.pack(zlib.crc32(entries, zlib.crc32(header)))
