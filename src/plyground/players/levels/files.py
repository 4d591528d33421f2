"""The small JSON files that levels keep: ladders and profiles."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from plyground.writing import new_file

_VERSION: Final = 1
_MAX_BYTES: Final = 1 << 16
# What reading a damaged file, or taking it for what it should be, can raise.
DAMAGE: Final = (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError)


def read_json(path: Path) -> dict[str, Any]:
    """The object in a file."""
    with path.open("rb") as file:
        content = dict(json.loads(file.read(_MAX_BYTES)))
    if content.pop("version", _VERSION) != _VERSION:
        raise ValueError("it is from another version of Plyground")
    return content


def write_json(path: Path, content: Mapping[str, object]) -> None:
    """One key on each line. Readers see either the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    entries = {"version": _VERSION, **content}.items()
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(each)}" for key, each in entries)
    with new_file(path, overwrite=True) as file:
        file.write(f"{{\n{lines}\n}}\n")
