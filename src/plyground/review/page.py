"""Reviews as one HTML page that needs nothing from outside."""

import base64
import hashlib
import html
import json
from collections.abc import Iterable, Iterator
from importlib import resources
from string import Template
from typing import Any, Final

from plyground.review.report import Review

_OWNERS: Final = {0: "0", 1: "1", None: "."}


def _frame(state: Any) -> dict[str, object]:
    if not hasattr(state, "picture"):
        return {"text": str(state)}
    picture = state.picture()
    owners = "".join(_OWNERS[square.owner] for row in picture.rows for square in row)
    return {"owners": owners, "points": picture.points}


def _data(review: Review) -> dict[str, object]:
    record, states = review.record, review.record.board().states
    data = review.to_json() | {
        "title": record.title or record.game,
        "frames": [_frame(state) for state in states],
        "comments": {
            len(path): text
            for path, text in record.comments.items()
            if record.branch_point(path) == len(path)
        },
    }
    if hasattr(record.start, "picture"):
        picture = record.start.picture()
        names = [square.name for row in picture.rows for square in row]
        data["grid"] = {
            "names": names,
            "rows": picture.row_labels,
            "columns": picture.column_labels,
        }
    return data


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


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
        # With no "<" in it, no name or comment can end the element.
        data = json.dumps(_data(review), separators=(",", ":")).replace("<", "\\u003c")
        yield f'<script type="application/json" class="game">{data}</script>\n'
    yield bottom.substitute(script=script)
