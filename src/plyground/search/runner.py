"""Decides whether a search runs compiled. Any correct rules play correctly, compiled or not."""

import functools
import logging
import random
import threading
import time
from collections.abc import Callable
from typing import Any, Final

from plyground.game import RulesError
from plyground.game.contract import State
from plyground.native import (
    NotCompilableError,
    compiled,
    compiling_is_on,
    is_foreign,
    size_in_bytes,
)
from plyground.native.fingerprint import users_fingerprint
from plyground.native.kernel import Kernel
from plyground.native.source import is_users
from plyground.native.threads import race
from plyground.search import promises
from plyground.search.evaluator import Evaluator, OwnEstimate
from plyground.search.threads import SearchThreads
from plyground.search.trial import Trial
from plyground.search.worker import THREADS

_TRIAL_GAMES: Final = 32
_TRIAL_PLIES: Final = 400
_TRIAL_SECONDS: Final = 0.05
_LONGEST_TRIAL_SECONDS: Final = 0.3
_TRIAL_STACK_BYTES: Final = 4 << 20

log = logging.getLogger(__name__)
_vetted: set[type] = set()
_trusted: set[object] = set()
_noticed: set[object] = set()
# By the classes of a state and an evaluator: the fingerprints of code that has to run plain.
_refused: dict[tuple[type, type], set[str]] = {}


def prepare(
    pool: SearchThreads,
    function: Callable[..., int],
    evaluator: Evaluator,
    state: State,
    *examples: object,
) -> Callable[..., int]:
    """`function(worker, evaluator, state, *examples)`: compiled if the results are the same."""
    if compiling_is_on() and not _is_refused(evaluator, state):
        _vet(state)
        try:
            is_tried = is_foreign(evaluator, state)
        except NotCompilableError as error:
            _give_notice(evaluator, state, error)
        else:
            try:
                build = functools.partial(
                    compiled, function, pool.workers[0], evaluator, state, *examples
                )
                kernel = _after_trial(build, evaluator, state) if is_tried else build()
            except NotCompilableError as error:
                _refuse(evaluator, state, error)
            else:
                pool.fit(size_in_bytes(state), is_compiled=True)
                return _WithFallback(pool, function, kernel) if is_tried else kernel
    pool.fit(0, is_compiled=False)
    return function


class _WithFallback:
    """A user's compiled code gives up where it cannot be exact. Python then takes over."""

    def __init__(self, pool: SearchThreads, function: Callable[..., int], kernel: Any) -> None:
        self._pool, self._function, self._kernel = pool, function, kernel
        self.code = kernel.code

    def __call__(self, worker: Any, evaluator: Evaluator, state: State, *arguments: object) -> int:
        if self._kernel is not None:
            try:
                result: int = self._kernel(worker, evaluator, state, *arguments)
            except NotCompilableError as error:
                _refuse(evaluator, state, error)
                self._kernel = None
                self._pool.set(THREADS, 1)
                self._pool.fit(0, is_compiled=False)
            else:
                return result
        return self._function(worker, evaluator, state, *arguments)


def _code_of(evaluator: Evaluator, state: State) -> str:
    return users_fingerprint(type(state), type(evaluator), getattr(evaluator, "function", None))


def _is_refused(evaluator: Evaluator, state: State) -> bool:
    known = _refused.get((type(state), type(evaluator)))
    return known is not None and _code_of(evaluator, state) in known


def _refuse(evaluator: Evaluator, state: State, error: NotCompilableError) -> None:
    """A state that changes its shape would otherwise be compiled in vain at every move."""
    _refused.setdefault((type(state), type(evaluator)), set()).add(_code_of(evaluator, state))
    _give_notice(evaluator, state, error)


def _give_notice(evaluator: Evaluator, state: State, error: NotCompilableError) -> None:
    subject = (type(state), getattr(evaluator, "function", None))
    if subject not in _noticed:
        _noticed.add(subject)
        name = type(state).__name__
        is_for_plain_rules = getattr(evaluator, "IS_FOR_PLAIN_RULES", False)
        cause = _obstacle_in(state) if is_for_plain_rules else error
        log.warning("%s runs as plain Python, which is much slower: %s", name, cause)


def _obstacle_in(state: State) -> str:
    """Why the rules do not compile, where their evaluator was made for that and cannot either."""
    try:
        _compare_with_plain(OwnEstimate(), state)
    except NotCompilableError as error:
        return str(error)
    return (
        "it was trained so. If `plyground check` finds nothing, delete its weights and train again"
    )


def _vet(state: State) -> None:
    """Rules that would make a search fail obscurely get a message with the user's line instead."""
    if type(state) in _vetted or not is_users(type(state).__module__):
        return

    def examine(step: promises.Step, ply: int) -> None:
        for fault in step.faults:
            if fault.is_fatal:
                raise RulesError(fault.describe(step.state))
            if fault.method == "utility" and (type(state), fault.problem) not in _noticed:
                _noticed.add((type(state), fault.problem))
                log.warning("%s", fault.describe(step.state))

    _play_at_random(state, examine)
    _vetted.add(type(state))


def _after_trial(build: Callable[[], Kernel], evaluator: Evaluator, state: State) -> Kernel:
    """Finding a user's code means digesting it, which a short search cannot afford twice."""
    subject = type(evaluator), type(state)
    if subject in _trusted and (kernel := build()).code in _trusted:
        return kernel
    _compare_with_plain(evaluator, state)
    kernel = build()
    _trusted.update((subject, kernel.code))
    return kernel


def _compare_with_plain(evaluator: Evaluator, state: State) -> None:
    trial = Trial(evaluator, state)

    def compare(step: promises.Step, ply: int) -> None:
        if step.action is not promises.NO_ACTION or step.state.terminal():
            trial.compare(step, ply)

    if trial.code not in _trusted:
        _play_at_random(state, compare)
        _trusted.add(trial.code)


def _play_at_random(state: State, visit: Callable[[promises.Step, int], None]) -> None:
    """Visit the steps of a few games, on a thread, which is ended if the rules hang."""
    enough, latest = time.process_time() + _TRIAL_SECONDS, time.monotonic() + _LONGEST_TRIAL_SECONDS
    stop = threading.Event()

    def play() -> None:
        for seed in range(_TRIAL_GAMES):
            steps = promises.random_game(state, random.Random(seed), _TRIAL_PLIES)
            for ply, step in enumerate(steps):
                visit(step, ply)
                if stop.is_set():
                    return
            if time.process_time() > enough:
                return

    race([play], _TRIAL_STACK_BYTES, lambda: latest - time.monotonic(), stop.set)
