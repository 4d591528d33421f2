"""Where Plyground keeps files for the user, and how it writes one safely."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from platformdirs import user_cache_path, user_data_path

# In characters of up to four bytes, this leaves room for the rest of a draft's name.
_LONGEST_STEM: Final = 56


def cache_folder() -> Path:
    """For what can be made again in seconds: `PLYGROUND_CACHE`, or the system's place."""
    return Path(os.environ.get("PLYGROUND_CACHE") or user_cache_path("plyground"))


def data_folder() -> Path:
    """For what the user would miss: `PLYGROUND_DATA`, or the system's place."""
    return Path(os.environ.get("PLYGROUND_DATA") or user_data_path("plyground"))


def weights_folder() -> Path:
    """Where the user's own weights go."""
    return data_folder() / "weights"


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Write or replace a file in one step, so that a reader never sees a part of it.

    The draft lies beside it as `STEM.*.part`. An `OSError` names the file and not the draft.
    """
    draft = path.with_name(f"{path.stem[:_LONGEST_STEM]}.{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
