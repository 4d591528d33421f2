"""Writes a file whole or not at all."""

import contextlib
import errno
import io
import itertools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from plyground.folders import write_atomically
from plyground.game import InputError


class NamedFile(io.FileIO):
    """A file whose write errors name it, which Python's own do not when a disk is full."""

    def __init__(self, file: Path | int, mode: str, known_as: Path) -> None:
        super().__init__(file, mode)
        self._known_as = str(known_as)

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError as error:
            error.filename = self._known_as
            raise


@contextlib.contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[TextIO]:
    """As `new_binary_file`, for text."""
    with new_binary_file(path, overwrite=overwrite) as file:
        text = io.TextIOWrapper(file, "utf-8", "replace", "\n")
        yield text
        text.detach()


@contextlib.contextmanager
def new_binary_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """A file that appears only once the block has ended well.

    Until then it has no name, so even a process that is killed leaves nothing behind.
    """
    target = path.expanduser().resolve()

    def check_name() -> None:
        if target.exists() and not (overwrite and target.is_file()):
            raise FileExistsError(errno.EEXIST, "it exists already", str(path))

    check_name()
    try:
        with tempfile.TemporaryFile(dir=target.parent) as nameless:
            raw = NamedFile(os.dup(nameless.fileno()), "r+", path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error
    with io.BufferedRandom(raw) as draft:
        yield draft
        check_name()
        # Only a file with a name can take another's place in one step, so the draft is copied.
        draft.seek(0)
        write_atomically(target, iter(lambda: draft.read(io.DEFAULT_BUFFER_SIZE), b""))


def set_aside(path: Path, label: str = "damaged") -> Path:
    """Give a file a name that nothing will write to, which ends in the label."""
    names = (path.with_name(f"{path.name}.{label}{count or ''}") for count in itertools.count())
    return path.rename(next(name for name in names if not name.exists()))
