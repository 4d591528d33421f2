"""The folder that an app goes to. Only files that an earlier export wrote are ever replaced."""

import json
import os
import shutil
from pathlib import Path
from typing import Final

from plyground.game import InputError

LIST_OF_FILES: Final = "plyground-export.json"
# A browser looks for an update when this file changes, so all the others must be there by then.
SERVICE_WORKER: Final = "service-worker.js"

_FORMAT: Final = 1
# New files wait here until all have come, so that a full disk leaves the earlier app whole.
_WAITING: Final = ".plyground-export.part"


def files_in(folder: Path) -> list[str]:
    """All the files, as sorted paths from the folder."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in found)


def files_of_ours(folder: Path) -> set[str]:
    """What an export wrote there. Refuses a folder that has other things and was never ours."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file; name a new folder for the app")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} cannot be written to; name another folder for the app")
    if not (folder.exists() and any(path.name != _WAITING for path in folder.iterdir())):
        return set()
    try:
        listed = json.loads((folder / LIST_OF_FILES).read_bytes())
        # Going by what is there keeps a path such as "../x" in the list from meaning anything.
        return set(listed["files"]).intersection(files_in(folder))
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        raise InputError(
            f"{folder} is not empty, and export did not write it; name a new folder"
        ) from None


def publish(draft: Path, folder: Path) -> None:
    """Make the folder hold the draft, beside whatever the user has added, such as `.git`."""
    old, new = files_of_ours(folder), set(files_in(draft))
    for name in sorted(new - old):
        if (path := folder / name).exists() or path.is_symlink():
            raise InputError(f"{path} is in the way, and export did not write it")
    try:
        for name in new:
            (folder / _WAITING / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(draft / name, folder / _WAITING / name)
        # If this is cut short, the list lets the next export finish it.
        _write_list(folder, old | new)
        for name in sorted(new, key=lambda name: name == SERVICE_WORKER):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / _WAITING / name).replace(folder / name)
        for name in old - new:
            (folder / name).unlink()
        _write_list(folder, new)
    finally:
        shutil.rmtree(folder / _WAITING, ignore_errors=True)


def _write_list(folder: Path, names: set[str]) -> None:
    part = folder / _WAITING / LIST_OF_FILES
    part.write_text(json.dumps({"format": _FORMAT, "files": sorted(names)}, indent=1), "utf-8")
    part.replace(folder / LIST_OF_FILES)
