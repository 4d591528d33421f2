"""`plyground train`."""

import contextlib
import math
import shlex
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Final

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.game import State
    from plyground.training import Learner, TrainingRun

_COLUMN: Final = 10
_SECONDS_BETWEEN_STEPS: Final = 0.25  # of a bar
# The levels are calibrated for this share of the time of training, but for at least so long.
_CALIBRATION_SHARE, _SHORTEST_CALIBRATION = 0.1, 4


def train(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Such as rules.py or morris.")],
    time: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Learn this long in all. [600 for your own game]"),
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(metavar="N", help="Or for so many rounds, which repeat exactly."),
    ] = None,
    book: Annotated[bool, typer.Option("--book", help="Build its opening book instead.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write and resume here. [in your data folder]"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="With --rounds, it fixes the weights. [0]")
    ] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Learn to play a game by self-play. From then on, your game plays with what was learned.

    Each round is kept as it ends. Run the same command again to resume, or with more time to
    go on. At the end, the levels of your game are calibrated for the new weights.
    """
    from plyground.catalog.learners import learner_for
    from plyground.cli.contest_run import ending_as_on_ctrl_c
    from plyground.cli.progress import progress
    from plyground.training import TrainingRun

    def say(*lines: str) -> None:
        print(*lines, sep="\n", file=sys.stderr if as_json else sys.stdout, flush=True)

    start = plyground.new_game(game).state
    with ending_as_on_ctrl_c():
        with progress("Preparing", 1):
            learner = _book_builder(game, start) if book else learner_for(start)
            run = TrainingRun(learner, out, seed=seed, rounds=rounds, seconds=time)
        was_finished = run.is_finished
        try:
            if not (was_finished or as_json):
                say(_plan(run), *([] if book else [_legend(start)]))
            with _bar("Training", _length(run), lambda: _done_so_far(run)):
                for count, row in enumerate(run.run(workers, cluster)):
                    if as_json:
                        options.print_json(row)
                    else:
                        _print_row(row, with_header=count == 0)
        except KeyboardInterrupt:
            if not run.curve:
                say("It was stopped in its first round, so nothing is kept.")
            raise
        finally:
            if run.curve and not as_json:
                say(_standing(run, was_finished))
                say(f"Weights: {run.weights_file}", f"Curve: {run.page_file}")
        if not book:
            _put_to_use(game, start, run, options.Job(workers, cluster), say)


def _book_builder(game: str, start: "State") -> "Learner":
    from plyground.catalog.games import shipped_games
    from plyground.game import InputError
    from plyground.game.declaration import declaration_of
    from plyground.game.errors import listed, quoted

    if (builder := declaration_of(start).book_builder) is None:
        names = [next(iter(each.variants)) for each in shipped_games() if each.book_builder]
        raise InputError(f"{quoted(game)} has no book; choose {listed(names)}")
    learner: Learner = builder(start)
    return learner


def _put_to_use(
    game: str, start: "State", run: "TrainingRun", job: options.Job, say: Callable[..., None]
) -> None:
    """Calibrate the levels of a game that takes the weights unasked, and say how to go on."""
    from plyground.catalog import ladders
    from plyground.folders import weights_folder
    from plyground.game import traits
    from plyground.game.contract import file_of
    from plyground.search import trained

    if not trained.takes_weights(start):
        if trained.learns_patterns(start):
            say(f"The game keeps its own evaluator. Try `engine,evaluate={run.weights_file}`.")
        return
    if traits(start).players == 2:
        with trained.holding(type(start), run.weights_file):
            _calibrate(game, start, run, job, say)
    with trained.silently():
        used = trained.weights_for(start)
    rules, path = file_of(type(start)), run.weights_file.resolve()
    files = filter(Path.exists, (path, ladders.beside(path)))
    copy = f"copy {' and '.join(file.name for file in files)}"
    if used and used.path.resolve() == path:
        say(f"The game now plays with these weights. Try `plyground play {shlex.quote(game)}`.")
        if path.parent != rules.parent.resolve():
            say(f"To hand them out, {copy} beside {rules.name}.")
    elif trained.is_switched_off():
        say(f"The game does not play with these weights while {trained.SWITCH} is off.")
    else:
        say(f"To have the game play with these weights, {copy} to {weights_folder()}.")


def _calibrate(
    game: str, start: "State", run: "TrainingRun", job: options.Job, say: Callable[..., None]
) -> None:
    from plyground.api.studies import calibrate_within
    from plyground.catalog import ladders
    from plyground.cli.progress import progress
    from plyground.game import InputError

    if ladders.is_for_the_weights(start, path := ladders.beside(run.weights_file)):
        return
    seconds = max(_SHORTEST_CALIBRATION, math.ceil(_CALIBRATION_SHARE * run.spent))
    say(f"Calibrating the levels for these weights, by about {seconds} s of matches between them.")
    try:
        with progress("Calibrating", 1):
            ladder = calibrate_within(game, seconds, path, job.workers, job.cluster)
    except InputError as error:
        say(f"The levels keep their usual settings: {error}.")
    except KeyboardInterrupt:
        say("The weights are kept. Run this again to calibrate the levels.")
        raise
    else:
        ratings = (f"{ladder.rating_of(level):.0f}" for level, _ in enumerate(ladder.levels, 1))
        say(f"Levels 1 to 6 are rated {', '.join(ratings)}, where random play has 0.")


@contextlib.contextmanager
def _bar(title: str, total: int, done: Callable[[], int]) -> Iterator[None]:
    """A progress bar that keeps asking how much is done, since a round may take minutes."""
    from plyground.cli.progress import progress

    ended = threading.Event()
    with progress(title, total) as advance:

        def follow() -> None:
            shown = 0
            while not ended.is_set():
                advance(-shown + (shown := done()))
                ended.wait(_SECONDS_BETWEEN_STEPS)

        (thread := threading.Thread(target=follow, daemon=True)).start()
        try:
            yield
        finally:
            ended.set()
            thread.join()


def _length(run: "TrainingRun") -> int:
    return math.ceil(run.seconds) if run.seconds else run.rounds


def _done(run: "TrainingRun") -> int:
    """How much of the run is on disk."""
    if run.is_finished:
        return _length(run)
    return math.floor(run.spent) if run.seconds else len(run.curve)


def _done_so_far(run: "TrainingRun") -> int:
    """With the round that is under way."""
    if run.seconds is None or run.began is None:
        return _done(run)
    return min(math.floor(monotonic() - run.began), _length(run))


def _plan(run: "TrainingRun") -> str:
    length = f"{_length(run)} {_unit(run)}"
    plan = f"Resuming after {_done(run)} of {length}" if run.curve else f"Training for {length}"
    return f"{plan}. Ctrl-C stops it, and keeps the rounds that have ended."


def _legend(start: "State") -> str:
    from plyground.game import traits

    if traits(start).players == 1:
        return "A round's score is the mean utility of its weights."
    return "A round's score is against the best earlier weights, so above 0.5 it has improved."


def _unit(run: "TrainingRun") -> str:
    return ("second" if run.seconds else "round") + "s" * (_length(run) != 1)


def _standing(run: "TrainingRun", was_finished: bool) -> str:
    unit = _unit(run)
    if was_finished:
        had = f"{math.ceil(run.spent)} s" if run.seconds else f"{run.rounds} {unit}"
        return f"It has had {had} of training already. To go on, give a longer --time."
    advice = "" if run.is_finished else " Run this again to resume."
    return f"Done: {_done(run)} of {_length(run)} {unit}.{advice}"


def _print_row(row: dict[str, float], *, with_header: bool) -> None:
    if with_header:
        print(*(f"{name:>{_COLUMN}}" for name in row))
    print(*(f"{value:>{max(_COLUMN, len(name))},}" for name, value in row.items()), flush=True)
