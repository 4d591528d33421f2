"""Writes a file whole or not at all."""

import contextlib
import errno
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from plyground.game import InputError


class NamedFile(io.FileIO):
    """Unlike Python's own, it says which file a full disk has refused."""

    def __init__(self, path: Path, mode: str, known_as: Path | None = None) -> None:
        super().__init__(path, mode)
        self._known_as = str(known_as or path)

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError as error:
            error.filename = self._known_as
            raise


@contextlib.contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[TextIO]:
    """A file that takes its name only once the block has ended well."""
    target = path.expanduser().resolve()

    def check_name() -> None:
        if target.exists() and not (overwrite and target.is_file()):
            raise FileExistsError(errno.EEXIST, "it exists already", str(path))

    check_name()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        raw = NamedFile(draft, "x", path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error
    try:
        with io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "replace", "\n") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        check_name()
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
