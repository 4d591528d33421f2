"""A game's tables in the user's data folder, and in memory.

A table's file is a header, a byte for each slot, and a CRC-32 of both.
"""

import contextlib
import glob
import logging
import math
import re
import struct
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Final, NamedTuple

from plyground.folders import data_folder, write_atomically
from plyground.native import hash_fields, new_words
from plyground.native.fingerprint import fingerprint
from plyground.native.memory import WORD_BYTES
from plyground.native.source import is_users
from plyground.search.tablebase.builder import Builder, Stage
from plyground.search.tablebase.contract import Endings, Table
from plyground.search.tablebase.entries import DRAWN, LAST_ENTRY, LOST_NOW
from plyground.search.threads import thread_count

_FORMAT: Final = b"PLYTABL1"
_HEADER: Final = struct.Struct("<8s4q")  # the format, the rules' digest, and the stage
_CHECKSUM: Final = struct.Struct("<I")

_SUFFIX: Final = ".table"
_SECONDS_BETWEEN_SAVES: Final = 30
_COUNTED_AT_ONCE: Final = 1 << 20
# A rough guide, from one Cortex-A78 core.
_SLOTS_PER_SECOND: Final = 3_000_000
_MINUTE: Final = 60

log = logging.getLogger(__name__)


class UnusableTableError(Exception):
    """A file that must not be trusted. The message says why."""


class OtherDigestError(UnusableTableError):
    """A whole file with another digest, as after an edit of the rules or an upgrade."""

    def __init__(self, stage: Stage, entries: memoryview) -> None:
        super().__init__("it was built for other rules, or by another version")
        self.stage, self.entries = stage, entries


def _write_file(path: Path, digest: int, stage: Stage, entries: bytes) -> None:
    """Replace the file in one step, so that a reader sees the old one or the new."""
    header = _HEADER.pack(_FORMAT, digest, *stage)
    path.parent.mkdir(parents=True, exist_ok=True)
    # A process that was killed may have left its draft.
    for draft in path.parent.glob(f"{glob.escape(path.stem)}.*.part"):
        draft.unlink(missing_ok=True)
    # If our own draft goes that way, another process is writing the same table.
    with contextlib.suppress(FileNotFoundError):
        write_atomically(path, [header, entries, _checksum(header, entries)])


def _read_file(path: Path, digest: int, size: int) -> tuple[Stage, memoryview]:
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


class Census(NamedTuple):
    """What some slots hold, for the side to move. Each class of positions counts once."""

    positions: int
    won: int
    drawn: int
    lost: int
    longest_win: int | None  # in plies


def folder_of(name: str) -> Path:
    """Where the tables of the `Endings` with this name are kept."""
    return data_folder() / "tables" / re.sub(r"\W", "-", name)


def files_of(name: str) -> tuple[tuple[Path, int], ...]:
    """Those tables' files, each with the time of its last change."""
    paths = sorted(folder_of(name).glob(f"*{_SUFFIX}"))
    return tuple((path, path.stat().st_mtime_ns) for path in paths)


def cost_of(slots: int) -> str:
    """What it takes to build so many slots, in words."""
    seconds = max(1, round(slots / _SLOTS_PER_SECOND))
    duration = f"{seconds} s" if seconds < 2 * _MINUTE else f"{seconds // _MINUTE:,} minutes"
    return f"{megabytes(slots):,} MB of disk and memory, and about {duration} of one core"


def megabytes(slots: int) -> int:
    """The size of so many slots, rounded up."""
    return math.ceil(slots / 1e6)


class TablebaseStore:
    """A game's endgame tables. It reads every sound one now, and the other slots are unknown."""

    def __init__(
        self, endings: Endings, threads: int | None = None, folder: Path | None = None
    ) -> None:
        self.endings, self.folder = endings, folder or folder_of(endings.name)
        size = max(table.slots.stop for table in endings.tables)
        self.values = new_words(size // WORD_BYTES + 1).cast("B")
        self.built: set[str] = set()
        self.unfinished: set[str] = set()
        self.damaged: dict[str, str] = {}  # with the reason
        cores = thread_count(threads)
        self._builder = Builder(endings.numbering, self.values, cores)
        for table in endings.tables:
            self._load(table)

    def missing(self, table: Table) -> list[Table]:
        """What must be built for the table to be of use, in order."""
        return [each for each in self.endings.with_needs(table) if each.name not in self.built]

    def build(self, table: Table, report: Callable[[Stage], object] = id) -> None:
        """Build a table whose needs are met. Work that is interrupted is kept, and resumed."""
        assert self.missing(table) == [table]
        self.folder.mkdir(parents=True, exist_ok=True)
        stage, saved_at = self._resume(table), time.monotonic()
        try:
            with contextlib.closing(self._builder.build(table.slots, stage)) as stages:
                for stage in stages:
                    report(stage)
                    if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                        self._save(table, stage)
                        saved_at = time.monotonic()
        finally:
            self._keep(table, stage)

    def build_for_now(self, table: Table) -> None:
        """Build a small table that is wanted at once. If its file cannot be written, do without."""
        assert self.missing(table) == [table]
        try:
            *_, stage = self._builder.build(table.slots, Stage())
        except BaseException:
            self._forget(table)
            raise
        self.built.add(table.name)
        try:
            self._keep(table, stage)
        except OSError as error:
            log.warning("%s cannot be kept: %s", self._path(table), error.strerror)

    def count_wrong(self, table: Table, advance: Callable[[int], object] = id) -> int:
        """Prove a table from the rules: how many entries do not follow from their children's."""
        assert not self.missing(table)
        total = 0
        for chunk, wrong in self._builder.check(table.slots):
            total += wrong
            advance(len(chunk))
        return total

    def set_aside(self, table: Table) -> None:
        """Stop using a table that proved wrong. Its file is kept under another name."""
        self._path(table).replace(self._path(table).with_suffix(".wrong"))
        self._forget(table)

    def census(self, slots: range) -> Census:
        """Count the entries of a part of a built table."""
        import numpy as np

        entries = np.asarray(self.values[slots.start : slots.stop])
        counts = np.zeros(LAST_ENTRY + 1, np.int64)
        for start in range(0, len(entries), _COUNTED_AT_ONCE):
            counts += np.bincount(entries[start : start + _COUNTED_AT_ONCE], minlength=len(counts))
        wins, losses = counts[LOST_NOW + 1 :: 2], counts[LOST_NOW::2]
        won, drawn, lost = int(wins.sum()), int(counts[DRAWN]), int(losses.sum())
        longest = 2 * int(np.flatnonzero(wins)[-1]) + 1 if won else None
        return Census(won + drawn + lost, won, drawn, lost, longest)

    def _path(self, table: Table) -> Path:
        return self.folder / (table.name + _SUFFIX)

    def _entries(self, table: Table) -> memoryview:
        return self.values[table.slots.start : table.slots.stop]

    def _digest(self, table: Table) -> int:
        digest = self._builder.digest(table.slots)
        state = self.endings.numbering.state_at(table.slots.start)
        if not is_users(type(state).__module__):
            return digest
        # That digest only takes samples, and a user's edit may change a single position.
        return hash_fields((digest, fingerprint(type(state), type(self.endings.numbering))))

    def _read(self, table: Table) -> tuple[Stage, memoryview]:
        return _read_file(self._path(table), self._digest(table), len(table.slots))

    def _load(self, table: Table) -> None:
        if not self._path(table).exists():
            return
        try:
            stage, entries = self._read(table)
        except (UnusableTableError, OSError) as error:
            if isinstance(error, OtherDigestError) and self._adopt(table, error):
                return
            self.damaged[table.name] = getattr(error, "strerror", None) or str(error)
            log.warning("%s is not used: %s", self._path(table), self.damaged[table.name])
            return
        if stage.is_final(table.slots):
            self._entries(table)[:] = entries
            self.built.add(table.name)
        else:
            self.unfinished.add(table.name)

    def _adopt(self, table: Table, found: OtherDigestError) -> bool:
        """Keep a finished table with another digest, if every entry follows from today's rules."""
        if not found.stage.is_final(table.slots) or self.missing(table) != [table]:
            return False
        self._entries(table)[:] = found.entries
        if any(wrong for _, wrong in self._builder.check(table.slots)):
            self._forget(table)
            return False
        self.built.add(table.name)
        # In a folder that cannot be written, it is proved again next time.
        with contextlib.suppress(OSError):
            self._save(table, found.stage)
        return True

    def _resume(self, table: Table) -> Stage:
        if table.name not in self.unfinished:
            return Stage()
        stage, self._entries(table)[:] = self._read(table)
        return stage

    def _save(self, table: Table, stage: Stage) -> None:
        _write_file(self._path(table), self._digest(table), stage, bytes(self._entries(table)))

    def _keep(self, table: Table, stage: Stage) -> None:
        is_final = stage.is_final(table.slots)
        try:
            self._save(table, stage)
        finally:
            if not is_final:
                self._forget(table)
        self.damaged.pop(table.name, None)
        self.unfinished.discard(table.name)
        (self.built if is_final else self.unfinished).add(table.name)

    def _forget(self, table: Table) -> None:
        self.built.discard(table.name)
        self._entries(table)[:] = bytes(len(table.slots))
