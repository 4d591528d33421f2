"""Games and standings as CSV."""

import csv
from collections.abc import Iterable
from typing import Final, TextIO

from plyground.arena.ratings import TournamentResult
from plyground.arena.results import GameRecord, WinLossDraw

_GAME_COLUMNS: Final = (
    "game",
    "first",
    "second",
    "result",
    "winner",
    "utility",
    "ending",
    "position",
    "moves",
    "variant",
)
# "1-0" would be read as a date.
_RESULTS: Final = {0: "first", 1: "second", None: "draw"}
_FORMULA_STARTS: Final = ("=", "+", "-", "@")


def as_text(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    is_risky = text[:1].isspace() or text.startswith(_FORMULA_STARTS)
    return f"'{text}" if is_risky else text


class _CsvWriter:
    def __init__(self, file: TextIO, columns: Iterable[str]) -> None:
        # With all text in quotes, a semicolon in a name cannot start a new cell either.
        self._writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        self.add(*columns)

    def add(self, *cells: str | float) -> None:
        self._writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)


class GameSheet:
    """Writes a row for each game that it is called with."""

    def __init__(self, file: TextIO, variant: str = "", position: str = "") -> None:
        """`variant` and `position` go in each row, so that the file reads back as games."""
        self._sheet, self._variant, self._position = (
            _CsvWriter(file, _GAME_COLUMNS),
            variant,
            position,
        )

    def __call__(self, game: GameRecord) -> None:
        self._sheet.add(
            game.number,
            *game.players,
            _RESULTS[game.winner],
            "" if game.winner is None else game.players[game.winner],
            int(game.utility) if game.utility.is_integer() else game.utility,
            game.ending,
            game.position or self._position,
            " ".join(map(str, game.moves)),
            self._variant,
        )


def write_standings(file: TextIO, result: TournamentResult) -> None:
    """A row for each player: its rating, its games, and its points against each opponent."""
    names = [standing.name for standing in result.standings]
    columns = ("rank", "player", "elo", "margin", *WinLossDraw._fields)
    sheet = _CsvWriter(file, (*columns, *(f"points v {name}" for name in names)))
    for rank, each in enumerate(result.standings, 1):
        records = (result.record(each.name, name) for name in names)
        points = ("" if record is None else record.points for record in records)
        sheet.add(rank, each.name, round(each.elo, 1), round(each.margin, 1), *each.record, *points)
