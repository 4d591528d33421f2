"""Games as Othello Quest serves them: a JSON object with `players` and `position.moves`."""

import re
from typing import Any, Final

from plyground.game.errors import quoted
from plyground.records import Format, Record, RecordError
from plyground.records.format import plain_spelling, read_each
from plyground.records.list_lines import parse_line
from plyground.records.native_format import json_values
from plyground.records.record import RESIGNATION, TERMINATION, TIME_FORFEIT
from plyground.records.replay import checked_record

from ..rules import STARTS, USUAL_NAME, Reversi

_SIGNATURE: Final = re.compile(r'"position"\s*:\s*\{|"gtype"\s*:')
_PASS: Final = "-"
# A last entry such as LOSE:RESIGN is said of the side to move.
_OUTCOMES: Final = {"WIN": 1, "LOSE": -1, "DRAW": 0}
_ENDINGS: Final = {"RESIGN": RESIGNATION, "TIMEUP": TIME_FORFEIT, "DISCONNECT": "abandoned"}
_RATING: Final = re.compile(r"\d+")
_DATE: Final = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def _record(game: Any) -> Record:
    if not plain_spelling(kind := game.get("gtype") or USUAL_NAME).lower().startswith(USUAL_NAME):
        raise RecordError(f"it is a game of {quoted(kind)}")
    usual, entries = STARTS[Reversi.SIZE], game["position"]["moves"]
    # The moves of a game with a set opening go on from `startPos`.
    opening = parse_line(usual, game["position"].get("startPos") or "")
    moves = ["pass" if entry["m"] == _PASS else entry["m"] for entry in entries if "m" in entry]
    record = checked_record(USUAL_NAME, usual, opening.position or usual, opening.moves + moves)
    players = game.get("players", [])[:2]
    record.players = tuple(str(player.get("name") or player.get("id") or "") for player in players)
    for tag, player in zip(("BlackElo", "WhiteElo"), players, strict=False):
        if rating := _RATING.match(str(player.get("oldR"))):
            record.tags[tag] = rating[0]
    if date := _DATE.match(str(game.get("created"))):
        record.tags["Date"] = ".".join(date.groups())
    outcome, _, reason = (entries[-1].get("s", "") if entries else "").partition(":")
    if outcome in _OUTCOMES and record.result is None:
        is_black = (record.start.player() + len(record.moves)) % 2 == 0
        record.result = _OUTCOMES[outcome] * (1 if is_black else -1)
        record.tags |= {TERMINATION: _ENDINGS[reason]} if reason in _ENDINGS else {}
    return record


def _parse(game: object) -> Record:
    if isinstance(game, RecordError):
        raise game
    try:
        return _record(game)
    except (AttributeError, LookupError, TypeError):
        raise RecordError(
            'this JSON is not a game of Othello Quest, which has "position": {"moves": [{"m": …}]}'
        ) from None


QUEST: Final = Format(
    "quest",
    (),
    lambda _, text: _SIGNATURE.search(text) is not None and '"format": "plyground"' not in text,
    lambda source: read_each(_parse, json_values(source.lines())),
    None,
    (Reversi,),
    keeps_players=True,
)
