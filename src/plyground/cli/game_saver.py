"""The files of a game in the terminal: the copies made after each move, `save` and `load`."""

import logging
import shlex
from pathlib import Path

from plyground.catalog import formats, user_files
from plyground.cli import explain
from plyground.files import history
from plyground.files.saved_games import STANDARD_INPUT, load_game, save_games
from plyground.game import InputError
from plyground.play.commands import Command, Reply, describe_place
from plyground.play.session import Session
from plyground.records import Record

log = logging.getLogger(__name__)


class GameSaver:
    """Saves and loads a game. It replaces only files that it wrote itself, unless it is told to."""

    def __init__(
        self, game: str, record: Record, place: Path | None, file: Path | None, *, force: bool
    ) -> None:
        """`place` is the game's file in the history if it has one, and `file` is the user's."""
        self._game, self._file = game, file
        self.place = place
        self._ours: set[Path] = set()
        self._full_folders: set[Path] = set()
        self.is_behind = False  # whether the user's file lacks the latest moves
        self.commands = {
            "save": Command("save FILE", "save the game: .json, .pgn, .ggf or .txt", self._save),
            "save!": Command("save! FILE", "save over a file that exists", self._replace),
            "load": Command("load FILE [N|NAME]", "load a game in any format", self._load),
        }
        if file is not None:
            self._write(record, file, force, "give --force")

    @property
    def arguments(self) -> str:
        """What another command needs to read the game from the history."""
        rules = ["--game", self._game] if user_files.names_a_file(self._game) else []
        return shlex.join([str(self.place), *rules])

    def autosave(self, record: Record, *, in_history: bool) -> None:
        """Bring the copies up to date. A full disk is reported, and does not end the game."""
        if self._file is not None:
            self.is_behind = not self._copy(record, self._file)
        if record.moves and (in_history or self.place):
            place = self.place or history.new_path(record)
            self.place = place if self._copy(record, place) else self.place

    def _copy(self, record: Record, path: Path) -> bool:
        try:
            if path != self._file:
                path.parent.mkdir(parents=True, exist_ok=True)
            save_games([record], path, overwrite=True)
        except (OSError, InputError) as error:
            if path.parent not in self._full_folders:
                log.warning("The game cannot be kept on disk: %s", explain(error))
            self._full_folders.add(path.parent)
            return False
        return True

    def _write(self, record: Record, path: Path, overwrite: bool, remedy: str) -> None:
        target = path.expanduser().resolve()
        try:
            save_games([record], path, overwrite=overwrite or target in self._ours)
        except FileExistsError:
            raise InputError(f"the file {path} exists; {remedy} to replace it") from None
        except OSError as error:
            raise InputError(f"the file {path} cannot be written: {error.strerror}") from None
        self._ours.add(target)

    def _save(self, session: Session, text: str, overwrite: bool = False) -> Reply:
        path, record = Path(" ".join(_words(text))), session.record
        self._write(record, path, overwrite, "type save! instead")
        kind = formats.format_for(path.suffix, record)
        loses_lines = record.variations and not kind.keeps_variations
        return Reply(f"Saved to {path}{', without the variations' if loses_lines else ''}.")

    def _replace(self, session: Session, text: str) -> Reply:
        return self._save(session, text, overwrite=True)

    def _load(self, session: Session, text: str) -> Reply:
        path, *pick = words = _words(text)
        if Path(" ".join(words)).expanduser().is_file():
            path, pick = " ".join(words), []
        try:
            session.load(load_game(path, game=self._game, pick=" ".join(pick) or None))
        except OSError as error:
            raise InputError(f"the file {path} cannot be read: {error.strerror}") from None
        # The game that was on the board keeps its files.
        self.place, self._file, self._ours = None, None, set()
        return Reply(f"Loaded {session.record.title}. {describe_place(session)}", True)


def _words(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError:
        words = text.split()
    if not words or words[0] in ("", STANDARD_INPUT):
        raise InputError("name a file, such as game.json")
    return words
