"""Runs a contest on the command line: with a progress bar, and with files for its games."""

import contextlib
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from plyground.arena.contest import Contest
from plyground.arena.results import GameRecord, describe_elo
from plyground.arena.spreadsheets import GameSheet
from plyground.catalog.games import named_game
from plyground.cli import game_options
from plyground.cli.progress import progress
from plyground.files import game_files
from plyground.game import InputError, State
from plyground.game.notation import position_text, read_position
from plyground.jobs.journal import stored_settings
from plyground.records import Record
from plyground.records.record import TERMINATION

_Writer: TypeAlias = Callable[[GameRecord], None]


def check_outputs(
    outputs: Sequence[Path | None], journal: Path | None, force: bool, read: Path | None = None
) -> None:
    """Refuse, before any game, a file that cannot be written or that would replace another.

    A job that is resumed may replace what its first run wrote.
    """
    may_replace = force or bool(journal and journal.is_file() and stored_settings(journal))
    game_options.check_distinct(read, journal, *outputs)
    for given in filter(None, (journal, *outputs)):
        path = given.expanduser()
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file")
        if not path.parent.is_dir():
            raise InputError(f"{path} is in a folder that does not exist")
        if not os.access(path.parent, os.W_OK):
            raise InputError(f"{path} is in a folder that cannot be written")
        if path.exists() and given != journal and not may_replace:
            raise InputError(f"{path} exists; give --force to replace it")


def play(
    contest: Contest,
    report: Callable[[], None],
    game: str,
    csv: Path | None = None,
    save: Path | None = None,
    write_results: Callable[[], None] = lambda: None,
) -> None:
    """Play, write the files, and report. Whatever ends it early, the games so far are reported."""
    total = sum(map(contest.plan.games_of, range(len(contest.tallies))))
    try:
        # The files come first, since there may be no terminal left to take the bar from.
        with ending_as_on_ctrl_c(), progress("Playing", total, lambda: _standing(contest)) as bar:
            with _writing(contest, game, csv, save) as write:
                is_whole = _play_on(contest, write, bar)
            write_results()
    finally:
        if contest.played:
            report()
    if not is_whole:
        raise KeyboardInterrupt


def _play_on(contest: Contest, write: _Writer | None, advance: Callable[[int], None]) -> bool:
    """Play the games. False if Ctrl-C came after some, whose files are then kept."""
    with contextlib.closing(contest.play(write)) as steps:
        try:
            for count in steps:
                advance(count)
        except KeyboardInterrupt:
            if not contest.played:
                raise
            return False
    return True


@contextlib.contextmanager
def ending_as_on_ctrl_c() -> Iterator[None]:
    """Treat `kill`, `timeout` and a closed terminal as Ctrl-C, unless `nohup` ignores them."""
    signals = (signal.SIGTERM, signal.SIGHUP)
    deadly = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]

    def handle_with(handler: Any) -> None:
        for number in deadly:
            signal.signal(number, handler)

    def interrupt(*_: object) -> None:
        # A terminal that closes says so twice, and the second time must not stop the writing.
        handle_with(signal.SIG_IGN)
        raise KeyboardInterrupt

    handle_with(interrupt)
    try:
        yield
    finally:
        handle_with(signal.SIG_DFL)


@contextlib.contextmanager
def _writing(
    contest: Contest, game: str, csv: Path | None, save: Path | None
) -> Iterator[_Writer | None]:
    writers: list[_Writer] = []

    def write(played: GameRecord) -> None:
        for writer in writers:
            writer(played)

    with contextlib.ExitStack() as stack:
        if csv:
            sheet = stack.enter_context(game_options.output_to(csv, force=True))
            first = game_files.record_of(contest.plan.board, game)
            writers.append(GameSheet(sheet, first.game, first.position or ""))
        if save:
            writers.append(stack.enter_context(_saving(save, game, contest.plan.board.states[0])))
        yield write if writers else None


@contextlib.contextmanager
def _saving(path: Path, game: str, origin: State) -> Iterator[_Writer]:
    name, usual = named_game(game)

    def save(played: GameRecord) -> None:
        start = read_position(origin, played.position) if played.position else origin
        record = Record(name, start, played.moves, None if start == usual else position_text(start))
        record.players, record.tags = played.players, {"Round": str(played.number)}
        if played.ending:
            record.tags[TERMINATION] = played.ending
            record.result = {0: 1, 1: -1, None: 0}[played.winner]
        else:
            record.result = int(played.utility) if played.utility.is_integer() else played.utility
        keep(record)

    with game_options.saving(path, [Record(name, origin)], force=True) as keep:
        yield save


def _standing(contest: Contest) -> str:
    tally, sprt = contest.tallies[0], contest.plan.sprt
    if len(contest.tallies) > 1 or not tally.distinct:
        return ""
    text = "+{:,} -{:,} ={:,}  Elo {}".format(*tally.total, describe_elo(*tally.elo()))
    return f"{text}  LLR {sprt.llr(tally.evidence):.2f}" if sprt else text
