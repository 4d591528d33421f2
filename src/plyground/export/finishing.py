"""The last steps of an export, which need the app's own Python. They run in it, under Node.js."""

import importlib.util
import json
import marshal
from pathlib import Path
from typing import Final

from plyground.export.archives import Files, unzipped, zipped
from plyground.export.contents import installed_app
from plyground.play.app import MemoryStore, Request

# A user's rules are loaded from their text.
RULES_FOLDER: Final = "rules"

_UNCHANGING: Final = ("api/catalog", "api/solo")
# The flags, time and size in the header of a .pyc file, which mean nothing without a source.
_NO_SOURCE: Final = bytes(12)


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
