"""`balance` and `calibrate`: from names and options to a study of one game by self-play."""

import contextlib
import functools
import math
import os
import time as clock
from collections.abc import Sequence
from pathlib import Path
from typing import Final, Unpack

from plyground import jobs
from plyground.api.contests import Game, Options, Who, name_of, new_contest, two_player_board
from plyground.arena import DEFAULT_MAX_PLIES, MAX_GAMES, MOST_PLIES, GameLimits
from plyground.arena.balance import Balance
from plyground.arena.balance_study import Study, StudyPlan, Subject
from plyground.arena.calibration import EffortMatches, Spacing, steps_of
from plyground.arena.contest import Contest
from plyground.arena.entrant import Entrant
from plyground.arena.openings import MAX_RANDOM_PLIES
from plyground.arena.results import MatchResult
from plyground.catalog import ladders, user_files
from plyground.catalog.games import named_game
from plyground.catalog.players import for_board
from plyground.game import Board, InputError
from plyground.game.errors import quoted
from plyground.game.parameters import recorded_name, split_settings
from plyground.jobs import JobOptions
from plyground.jobs.journal import StrPath
from plyground.players.levels.effort import MAX_EFFORT, EffortPlayer, measure_spread
from plyground.players.levels.ladder import Ladder
from plyground.search.evaluator import has_evaluation
from plyground.search.threads import available_cores
from plyground.validation import positive, whole

DEFAULT_GAMES: Final = 4000
DEFAULT_SECONDS: Final = 60
MAX_SUBJECTS: Final = 8

_WITH_EVALUATION: Final = "level:5"
_WITHOUT_EVALUATION: Final = "mcts,nodes=1000"
_FEWEST_NODES: Final = 64
_MOST_ELO: Final = 2000
_SPREAD_DIGITS: Final = 3
# A calibration on the clock: its games for each pairing, and the efforts that it may end at.
_FEWEST_GAMES, _MOST_GAMES = 8, 200
_TOP_EFFORTS: Final = (6, 8, 10, 12, 14)
# The time has to hold so many games at one of those efforts, for the next to be tried.
_GAMES_FOR_MORE_EFFORT: Final = 320
_FIRST_RATING: Final = 50


def balance(
    game: Game,
    player: Who | None = None,
    games: int | None = None,
    *,
    time: float | None = None,
    seed: int | None = None,
    random_plies: int | None = None,
    max_plies: int = DEFAULT_MAX_PLIES,
    workers: int | None = None,
    cluster: str | None = None,
    journal: StrPath | None = None,
) -> Balance:
    """Have a player play itself, and report who is favoured, how long a game lasts, and more.

    It plays `games` games, or for `time` seconds. With neither, it stops after a minute or 4,000.
    """
    job = JobOptions(workers, cluster, journal)
    study = new_study([game], player, games, time, seed, random_plies, max_plies, job)
    for _ in study.play():
        pass
    return study.results()[0]


def new_study(
    subjects: Sequence[Game],
    player: Who | None,
    games: int | None,
    seconds: float | None,
    seed: int | None,
    random_plies: int | None,
    max_plies: int,
    job: JobOptions,
) -> Study:
    """A study of these games that is ready to play."""
    if len(subjects) > MAX_SUBJECTS:
        raise InputError(f"up to {MAX_SUBJECTS} games can stand side by side, not {len(subjects)}")
    plan = StudyPlan(
        [_subject(game, player) for game in subjects],
        whole("games", DEFAULT_GAMES if games is None else games, 1, MAX_GAMES),
        jobs.choose_seed(seed, job.journal),
        None if random_plies is None else whole("random plies", random_plies, 0, MAX_RANDOM_PLIES),
        GameLimits(max_plies=whole("max plies", max_plies, 1, MOST_PLIES)),
    )
    usual = DEFAULT_SECONDS if games is None else math.inf
    return Study(plan, job, usual if seconds is None else positive("time", seconds))


def varied(game: str, setting: str) -> list[str]:
    """A name for each value of a parameter, given as `goal=20,50,100`."""
    name, _, values = setting.partition("=")
    if not user_files.names_a_file(game):
        raise InputError(
            f"only a file of rules has parameters; name each variant of {game} instead"
        )
    if not (found := split_settings(values)):
        raise InputError(f"give a parameter and its values, as goal=20,50, not {quoted(setting)}")
    return [f"{game},{name}={value}" for value in found]


def _subject(game: Game, player: Who | None) -> Subject:
    board = two_player_board(game)
    if isinstance(game, str | os.PathLike):
        name = named_game(os.fspath(game))[0]
    else:
        name = recorded_name(board.states[0])
    if player is None:
        player = _WITH_EVALUATION if has_evaluation(board.state) else _WITHOUT_EVALUATION
    return Subject(name, board, Entrant.of(name_of(player), for_board(player, board)))


class Calibration:
    """The matches that fit or check a game's levels, and the ladder that results."""

    def __init__(self, game: str, nodes: int, first: float, step: float | None) -> None:
        self._game, self._board = game, two_player_board(game)
        self._start = ladders.start_of(self._board)
        self._spacing = Spacing(
            positive("first", first, _MOST_ELO),
            None if step is None else positive("step", step, _MOST_ELO),
        )
        spread = float(f"{measure_spread(self._start):.{_SPREAD_DIGITS}g}")
        self._matches = EffortMatches(spread, whole("nodes", nodes, _FEWEST_NODES, 2**MAX_EFFORT))

    @functools.cached_property
    def current(self) -> Ladder:
        """The ladder that the game's levels use now."""
        return ladders.ladder_for(self._start)

    def contest(self, games: int, *, check: bool, **options: Unpack[Options]) -> Contest:
        """The matches that fit a new ladder, or that check the current one."""
        pairings = steps_of(self.current) if check else self._matches.pairings
        shares = () if check else self._matches.shares
        return new_contest(self._board, pairings, games, None, options, shares)

    def fit(self, results: Sequence[MatchResult], path: Path | None) -> tuple[Ladder, Path]:
        """The new ladder, and the file that now holds it."""
        ladder = self._matches.fit(results, self._spacing)
        return ladder, ladders.save_ladder(self._start, self._game, ladder, path)


def calibrate_within(
    game: str, seconds: float, path: Path, workers: int | None, cluster: str | None
) -> Ladder:
    """Fit a ladder in about this time, up to the most nodes that it allows, and write it."""
    cores = available_cores() if workers is None else max(workers, 1)
    nodes = _affordable_nodes(two_player_board(game), seconds * cores)
    work = Calibration(game, nodes, _FIRST_RATING, None)
    contest = work.contest(_MOST_GAMES, check=False, seed=0, workers=workers, cluster=cluster)
    deadline = clock.monotonic() + seconds
    with contextlib.closing(contest.play()) as steps:
        for _ in steps:
            fewest = min(tally.total.games for tally in contest.tallies)
            if fewest >= _FEWEST_GAMES and clock.monotonic() > deadline:
                break
    return work.fit(contest.results(), path)[0]


def _affordable_nodes(board: Board, seconds: float) -> int:
    spread = measure_spread(board.state)
    for effort in _TOP_EFFORTS[:-1]:
        one, other = (Entrant(name, EffortPlayer(effort, spread)) for name in "AB")
        # A game's first moves may have to wait for the compiler, so the second pair is timed.
        for _ in range(2 if effort == _TOP_EFFORTS[0] else 1):
            began = clock.process_time()
            list(new_contest(board, [(one, other)], 2, None, {"seed": 0, "workers": 0}).play())
        if (clock.process_time() - began) / 2 * _GAMES_FOR_MORE_EFFORT > seconds:
            return int(2**effort)
    return int(2 ** _TOP_EFFORTS[-1])
