"""Reviews as one HTML page that needs nothing from outside."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template
from typing import Final

from plyground.game import Board
from plyground.game.declaration import presentation_of
from plyground.game.presentation import Presentation, step_of
from plyground.review.report import Review

_IMPORT: Final = re.compile(r'^@?import [^"]*"(.+)";\n', re.MULTILINE)


def _frames(review: Review, presentation: Presentation) -> Iterator[dict[str, object]]:
    """Each position, with the places of the move that led to it and of a better one."""
    board, notes = review.record.board(), {note.ply: note for note in review.notes}
    states, actions, before = board.states, board.actions, None
    for ply, state in enumerate(states):
        diagram, steps = presentation.diagram(state), {}
        if note := notes.get(ply):
            origin = Board(states[ply - 1])
            for name, move in {"played": note.move, "best": note.best}.items():
                steps[name] = step_of(before, origin.state, origin.action_of(move), move)._asdict()
        yield presentation.position_json(states[: ply + 1], actions[:ply], diagram) | steps
        before = diagram


def _data(review: Review, presentation: Presentation) -> dict[str, object]:
    record = review.record
    return review.to_json() | {
        "title": record.title or presentation.title,
        "layout": presentation.layout_json(),
        "frames": list(_frames(review, presentation)),
        "comments": {
            len(path): text
            for path, text in record.comments.items()
            if record.branch_point(path) == len(path)
        },
    }


def _asset(name: str) -> str:
    """A script's or a style's text, after all that it imports from the browser app."""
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


def write_page(reviews: Iterable[Review], title: str) -> Iterator[str]:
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
        content = _data(review, presentation_of(review.record.start))
        # With no "<" in it, no name or comment can end the element.
        data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
        yield f'<script type="application/json" class="game">{data}</script>\n'
    yield bottom.substitute(script=script)
