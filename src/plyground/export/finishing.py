"""The engine's archives, and the last steps of an export.

Those steps need the app's own Python, so `finish` runs in it, under Node.js.
"""

import importlib.util
import io
import json
import marshal
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from plyground.export.contents import installed_app
from plyground.play.app import MemoryStore, Request

Files = dict[str, bytes]

_COMPRESSED_ALREADY: Final = (".npz", ".gz", ".xz")
# A user's rules are loaded from their text.
RULES_FOLDER: Final = "rules"

_UNCHANGING: Final = ("api/catalog", "api/solo")
# The flags, time and size in the header of a .pyc file, which mean nothing without a source.
_NO_SOURCE: Final = bytes(12)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip whose bytes depend only on the files, so that an update skips an unchanged one."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            is_dense = name.endswith(_COMPRESSED_ALREADY)
            method = zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), files[name], method)
    return content.getvalue()


def unzipped(content: bytes) -> Files:
    """The files of an archive."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {each.filename: archive.read(each) for each in archive.filelist if not each.is_dir()}


def finish(engine: str) -> None:
    """Complete the engine's folder. This fails if the app cannot load one of its games."""
    Path(engine, "first-replies.json").write_text(json.dumps(_first_replies()), "utf-8")
    # Otherwise every start would compile each module that it imports, which takes seconds.
    for archive in Path(engine).glob("*.zip"):
        files = unzipped(archive.read_bytes())
        if any(map(_is_source, files)):
            archive.write_bytes(zipped(_as_bytecode(files)))


def _first_replies() -> dict[str, object]:
    app = installed_app(MemoryStore())
    replies: dict[str, object] = {path: app.handle(Request("GET", path)) for path in _UNCHANGING}
    for game_type in app.registry.listed():
        details = app.handle(Request("GET", path := f"api/catalog/{game_type.name}"))
        assert isinstance(details, dict)
        replies[path] = details | {"adaptive": None}
    return replies


def _is_source(name: str) -> bool:
    return name.endswith(".py") and not name.startswith(f"{RULES_FOLDER}/")


def _as_bytecode(files: Files) -> Files:
    compiled = {name: content for name, content in files.items() if not _is_source(name)}
    for name in filter(_is_source, files):
        code = compile(files[name], name, "exec", dont_inherit=True)
        compiled[f"{name}c"] = importlib.util.MAGIC_NUMBER + _NO_SOURCE + marshal.dumps(code)
    return compiled
