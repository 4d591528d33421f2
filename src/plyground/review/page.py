"""Reviews as one HTML page that needs nothing from outside."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from string import Template
from typing import Any, Final

from plyground.game.look import Look
from plyground.review.report import Review

_IMPORT: Final = re.compile(r'^@?import [^"]*"(.+)";\n', re.MULTILINE)


def _frame(look: Look, state: Any) -> dict[str, object]:
    if not look.layout.squares:
        return {"text": str(state)}
    return {"owners": look.owners(state), "points": look.score(state), "hands": look.hands(state)}


def _data(review: Review, look: Look) -> dict[str, object]:
    record = review.record
    moves = {str(move) for note in review.notes for move in (note.move, note.best)}
    return review.to_json() | {
        "title": record.title or look.title,
        "layout": look.layout._asdict(),
        "steps": {move: look.step(move) for move in sorted(moves)},
        "frames": [_frame(look, state) for state in record.board().states],
        "comments": {
            len(path): text
            for path, text in record.comments.items()
            if record.branch_point(path) == len(path)
        },
    }


def _asset(name: str) -> str:
    """The file, after all that it imports: the page draws with the browser app's own code."""
    texts: dict[Path, str] = {}

    def add(path: Path) -> None:
        text = path.read_text("utf-8")
        for imported in _IMPORT.findall(text):
            add((path.parent / imported).resolve())
        texts.setdefault(path, _IMPORT.sub("", text))

    add(Path(__file__).with_name(name))
    return "".join(texts.values())


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def write_page(
    reviews: Iterable[Review], title: str, look_of: Callable[[Any], Look] = Look
) -> Iterator[str]:
    """The page, a game at a time. The rules stay in Python: it is given every position."""
    script, style = _asset("page.js"), _asset("page.css")
    top, bottom = map(Template, _asset("page.html").split("$games"))
    yield top.substitute(
        title=html.escape(title),
        style=style,
        style_digest=_digest(style),
        script_digest=_digest(script),
    )
    for review in reviews:
        content = _data(review, look_of(review.record.start))
        # With no "<" in it, no name or comment can end the element.
        data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
        yield f'<script type="application/json" class="game">{data}</script>\n'
    yield bottom.substitute(script=script)
