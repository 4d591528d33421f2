"""A job's results on disk: a line of JSON with the settings, then one for each finished task."""

import contextlib
import fcntl
import functools
import hashlib
import io
import json
import logging
import os
import re
import secrets
import time
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, Final, Self, TypeAlias

from plyground.game.errors import quoted
from plyground.jobs.errors import JobError
from plyground.players.randomness import MAX_SEED
from plyground.validation import whole
from plyground.writing import NamedFile

StrPath: TypeAlias = str | os.PathLike[str]

_KIND: Final = "plyground journal"
_FORMAT: Final = f"{_KIND} 1"
_OPENING: Final = f'{{"format": "{_FORMAT}"'.encode()
_DAMAGE: Final = (ValueError, LookupError, TypeError, RecursionError)
_MAX_HEADER_BYTES: Final = 1 << 20
_SECONDS_BETWEEN_SYNCS: Final = 5.0
# The length of a digest of code at the end of a setting.
DIGEST_DIGITS: Final = 12
_DIGEST: Final = re.compile(rf"\b[0-9a-f]{{{DIGEST_DIGITS}}}\Z")

log = logging.getLogger(__name__)
# Short enough to read out and type again.
_FRESH_SEEDS: Final = 10**9


class Journal:
    """The results of one job. It refuses a file that was written under other settings.

    `settings` holds all that decides the results. Both must be JSON: a tuple returns as a list.
    A setting may end in a digest of code. That covers Plyground's code too, so after an upgrade it
    is passed over, and the user's own files behind the objects in `code` are compared instead.
    """

    def __init__(
        self, path: StrPath, settings: Mapping[str, object], code: Iterable[object] = ()
    ) -> None:
        self.path = Path(path).expanduser()
        self._offsets: dict[int, int] = {}
        self._synced = time.monotonic()
        self._file = io.BufferedRandom(NamedFile(self.path, "a+", self.path))
        try:
            self._lock()
            self._resume(json.loads(json.dumps(dict(settings))), _digests_of_files(code))
        except BaseException:
            self._file.close()
            raise

    def __len__(self) -> int:
        return len(self._offsets)

    def __contains__(self, number: int) -> bool:
        return number in self._offsets

    def __getitem__(self, number: int) -> Any:
        self._file.seek(self._offsets[number])
        return json.loads(self._file.readline())["result"]

    def add(self, number: int, result: object) -> None:
        """Write down a task's result. From here on it outlasts the process."""
        text = json.dumps(result)
        self._append(f'{{"task": {number}, "check": {_check(number, text)}, "result": {text}}}')

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def _lock(self) -> None:
        # Unlike `flock`, this lock does not pass to the workers, which may outlive a killed job.
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise JobError(f"{self.path} is in use by a job that is still running") from None

    def _resume(self, settings: dict[str, Any], files: dict[str, str]) -> None:
        self._file.seek(0)
        if not (header := _header_in(self._file)):
            self._file.truncate(0)
            origin = {"by": _build(), "files": files}
            self._append(json.dumps({"format": _FORMAT, "settings": settings, **origin}))
            return
        stored, origin = _settings_in(header, self.path), json.loads(header)
        if origin.get("by") == _build():
            self._compare(stored, settings, stored | settings)
        else:
            self._check_after_upgrade(stored, settings, origin.get("files", {}), files)
        offset, line = len(header), header
        for line in self._file:
            # A line that was cut short or damaged stays where it is, and its task runs again.
            with contextlib.suppress(*_DAMAGE):
                entry = json.loads(line)
                if entry["check"] == _check(entry["task"], json.dumps(entry["result"])):
                    self._offsets[entry["task"]] = offset
            offset += len(line)
        if not line.endswith(b"\n"):
            self._append("")

    def _compare(
        self, stored: dict[str, Any], settings: dict[str, Any], names: Iterable[str]
    ) -> None:
        for name in names:
            if (old := stored.get(name)) != (new := settings.get(name)):
                raise JobError(
                    f"{self.path} was started with other settings: {name} was {quoted(old)}, "
                    f"and is now {quoted(new)}; resume it unchanged, or name a new journal"
                )

    def _check_after_upgrade(
        self,
        stored: dict[str, Any],
        settings: dict[str, Any],
        stored_files: dict[str, str],
        files: dict[str, str],
    ) -> None:
        """Compare only what was asked, as far as that release knew, and the user's own files."""
        self._compare(_without_digests(stored), _without_digests(settings), stored)
        for name in stored_files.keys() & files.keys():
            if stored_files[name] != files[name]:
                raise JobError(
                    f"{self.path} was started before {name} changed; "
                    "resume it unchanged, or name a new journal"
                )
        log.warning(
            "%s was started by another version of Plyground. Its results are kept, "
            "though the shipped rules or players may have changed since.",
            self.path,
        )

    def _append(self, line: str) -> None:
        self._file.write(f"{line}\n".encode())
        self._file.flush()
        if time.monotonic() > self._synced + _SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file)
            self._synced = time.monotonic()


def stored_settings(path: StrPath) -> dict[str, Any]:
    """The settings in a journal. One that has not begun has none."""
    try:
        with (path := Path(path).expanduser()).open("rb") as file:
            header = _header_in(file)
    except FileNotFoundError:
        return {}
    return _settings_in(header, path) if header else {}


def _header_in(file: BinaryIO) -> bytes:
    """The first line, or nothing where a full disk has cut it short."""
    header = file.readline(_MAX_HEADER_BYTES)
    is_cut = len(header) < _MAX_HEADER_BYTES and b"\n" not in header
    return b"" if is_cut and _OPENING.startswith(header[: len(_OPENING)]) else header


def _settings_in(header: bytes, path: Path) -> dict[str, Any]:
    problem = "is not a journal"
    with contextlib.suppress(*_DAMAGE):
        if (entry := json.loads(header))["format"] == _FORMAT:
            return dict(entry["settings"])
        if str(entry["format"]).startswith(_KIND):
            problem = "is a journal of another version of Plyground"
    raise JobError(f"{path} {problem}, and is left as it is; name a new file")


@functools.cache
def _build() -> str:
    """Plyground's version, with a digest of its code, which also changes between releases."""
    # It is slow to import, and most jobs have no journal.
    from importlib.metadata import version

    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return f"{version('plyground')} {digest.hexdigest()[:DIGEST_DIGITS]}"


def _digests_of_files(code: Iterable[object]) -> dict[str, str]:
    """A digest of each of the user's files behind the code, by name, since a folder may move."""
    from plyground.jobs.bundle import sources_of

    return {
        Path(path).name: hashlib.sha256(text.encode()).hexdigest()
        for path, text, _ in sorted(sources_of(code).values())
    }


def _without_digests(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_digests(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_digests, value))
    return _DIGEST.sub("", value).strip() if isinstance(value, str) else value


def _check(number: int, text: str) -> int:
    return zlib.crc32(f"{number} {text}".encode())


def choose_seed(seed: int | None, journal: StrPath | None = None) -> int:
    """The given seed; else the setting `seed` of the journal to resume; else a fresh one."""
    if seed is None and journal is not None:
        seed = stored_settings(journal).get("seed")
    return secrets.randbelow(_FRESH_SEEDS) if seed is None else whole("seed", seed, 0, MAX_SEED)
