"""The games that a person has played, kept in the data folder so that one can be resumed."""

import logging
import re
import secrets
import time
from pathlib import Path
from typing import Final

from plyground.catalog import user_files
from plyground.catalog.games import named_game
from plyground.files.saved_games import load_game
from plyground.folders import data_folder
from plyground.game import InputError
from plyground.records import Record, RecordError

_LONGEST_FOLDER: Final = 100
_BUILT_IN_PLAYER: Final = re.compile(r"([a-z][a-z\d-]*|(level|rating):-?\d+)(,\w+=[\w.]+)*")

log = logging.getLogger(__name__)


def _folder(game: str) -> Path:
    return data_folder() / "games" / re.sub(r"\W+", "-", game)[:_LONGEST_FOLDER]


def new_path(record: Record) -> Path:
    """A file name that no other game has."""
    return _folder(record.game) / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(2)}.json"


def last_unfinished(game: str) -> tuple[Path, Record]:
    """The game that was most recently left before its end."""
    files = _folder(named_game(game)[0]).glob("*.json")
    for path in sorted(files, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        try:
            record = load_game(path, game=game)
        except (RecordError, OSError) as error:
            log.warning("A saved game is passed over: %s", error)
            continue
        if record.result is None and record.board().legal_actions:
            return path, record
    raise InputError(f"there is no unfinished game of {game} to resume")


def is_built_in(player: str) -> bool:
    """Whether a name from a file is safe to seat: it names no file and no command."""
    parts = re.split("[,=]", player)
    names_a_file = any(map(user_files.names_a_file, parts))
    return _BUILT_IN_PLAYER.fullmatch(player) is not None and not names_a_file
