"""Decides whether a search runs compiled. Any correct rules play correctly, compiled or not."""

import functools
import logging
import time
from collections.abc import Callable
from typing import Any, Final

from plyground.game import hooks
from plyground.game.contract import State
from plyground.native import (
    NotCompilableError,
    compiled,
    compiling_is_on,
    hash_fields,
    is_foreign,
    shift_right,
    size_in_bytes,
)
from plyground.search import evaluator
from plyground.search.crew import Crew
from plyground.search.evaluator import Evaluator
from plyground.search.scores import estimate_score

_TRIAL_GAMES: Final = 32
_TRIAL_PLIES: Final = 400
_TRIAL_SECONDS: Final = 0.1

log = logging.getLogger(__name__)


def prepare(
    crew: Crew, function: Callable[..., int], judge: Evaluator, state: State, *examples: object
) -> Callable[..., int]:
    """`function(worker, judge, state, *examples)`: compiled where that gives the same results."""
    if compiling_is_on():
        try:
            if is_foreign(judge, state):
                _compare_with_plain(judge, state)
            kernel = compiled(function, crew.workers[0], judge, state, *examples)
        except NotCompilableError as error:
            _give_notice(type(state).__name__, str(error))
        else:
            crew.fit(size_in_bytes(state), is_compiled=True)
            return kernel
    crew.fit(0, is_compiled=False)
    return function


@functools.cache
def _give_notice(game: str, reason: str) -> None:
    log.warning("%s runs as plain Python, which is much slower: %s", game, reason)


_agrees: dict[object, bool] = {}


def _compare_with_plain(judge: Evaluator, state: State) -> None:
    """Python's integers do not wrap and compiled ones do, so try a user's code both ways."""
    kernel = compiled(_digest_of_random_game, judge, state, 0)
    if kernel.code not in _agrees:
        _agrees[kernel.code] = _plays_alike(kernel, judge, state)
    if not _agrees[kernel.code]:
        raise NotCompilableError(
            "compiled, it gives other results; keep every integer within 63 bits and a sign"
        )


def _plays_alike(kernel: Callable[..., int], judge: Evaluator, state: State) -> bool:
    deadline = time.process_time() + _TRIAL_SECONDS
    for seed in range(_TRIAL_GAMES):
        expected = _digest_of_random_game(judge, state, seed)
        try:
            if kernel(judge, state, seed) != expected:
                return False
        # Plain Python has just played this game without an error.
        except Exception:
            return False
        if time.process_time() > deadline:
            break
    return True


def _digest_of_random_game(judge: Any, state: State, seed: int) -> int:
    digest = seed
    evaluator.reset(judge, state)
    for ply in range(_TRIAL_PLIES):
        digest = hash_fields((digest, state))
        if state.terminal():
            return hash_fields((digest, estimate_score(state.utility(0))))
        estimate = estimate_score(judge.value(state, state.player(), ply))
        digest = hash_fields((digest, state.player(), estimate))
        chosen = count = 0
        for action in state.actions():
            count += 1
            digest = hash_fields((digest, action))
            if shift_right(digest, 1) % count == 0:
                chosen = action
        if count == 0:
            break
        evaluator.push(judge, state, chosen, ply)
        state = hooks.play(state, chosen)
    return digest
