"""Times the methods of a user's rules, in the way that a search would run them."""

import cProfile
import functools
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, Final, NamedTuple

from plyground.game import hooks
from plyground.native import Words, compiled, defines, load_shared, new_words, size_in_bytes
from plyground.native.arguments import flatten, pack
from plyground.native.memory import WORD_BYTES, load_value, store_value
from plyground.native.source import Place, place_of_method
from plyground.search.evaluator import OwnEstimate
from plyground.search.promises import NO_ACTION, Step
from plyground.search.trial import MethodCall, any_of, methods_of

_SECONDS_PER_METHOD: Final = 0.01
_PLAIN_STATES: Final = 50


class Helper(NamedTuple):
    """The function in which a method spends most of its time, when it runs as plain Python."""

    name: str
    place: str
    calls: float  # for each call of the method


class Timing(NamedTuple):
    """How long a call takes on average."""

    method: str
    seconds: float
    helper: Helper | None = None


class _Scratch(NamedTuple):
    """An evaluator with room for a state, as hashing one would take longer than making it."""

    words: Words

    def value(self, state: Any, player: int, ply: int) -> float:
        return hooks.evaluate(state, player)


def time_methods(steps: Sequence[Step], *, is_compiled: bool) -> list[Timing]:
    """The methods that some of the steps call, with the slowest first."""
    model = steps[0].state
    methods = methods_of(model)
    calls_by_name = {name: each.call for name, each in methods.items()}
    calls_by_name["result"] = _result if is_compiled else _plain_result
    size = size_in_bytes(model) // WORD_BYTES if is_compiled else 1
    evaluator, run = _Scratch(new_words(size)), _running(any_of(tuple(calls_by_name.values())))
    if is_compiled:
        run = compiled(run, 0, evaluator, model, evaluator.words, 0, 0, 0)
    timings, samples = [], {}
    for index, (name, method) in enumerate(methods.items()):
        chosen = [step for step in steps if method.applies(step.state)]
        if chosen and defines(model, name) and not method.may_raise:
            samples[name] = chosen = chosen if is_compiled else _spread(chosen)
            words = _stored(chosen, size + 1, is_compiled)
            calls = functools.partial(run, index, evaluator, model, words, size + 1, len(chosen))
            timings.append(Timing(name, _time(calls) / len(chosen)))
    timings.sort(key=lambda timing: -timing.seconds)
    name = timings[0].method
    helper = _busiest_helper(name, methods[name].call, _spread(samples[name]))
    return [timings[0]._replace(helper=helper), *timings[1:]]


def _spread(steps: list[Step]) -> list[Step]:
    return steps[:: 1 + len(steps) // _PLAIN_STATES]


def _code(step: Step) -> int:
    return 0 if step.action is NO_ACTION else hooks.encode(step.state, step.action)


def _stored(steps: list[Step], stride: int, is_compiled: bool) -> Words:
    """Each step's action, and after it the state. The last word is 0."""
    words = new_words(stride * len(steps) + 1)
    for start, step in zip(range(0, len(words) - 1, stride), steps, strict=True):
        fields = [_code(step)]
        if is_compiled:
            flatten(step.state, fields)
        else:
            store_value(words, start + 1, step.state)
        words[start : start + len(fields)] = pack(fields)
    return words


def _result(evaluator: _Scratch, state: Any, code: int, ply: int) -> int:
    return store_value(evaluator.words, 0, hooks.play(state, code))


def _plain_result(evaluator: _Scratch, state: Any, code: int, ply: int) -> int:
    return hooks.play(state, code) is None


@functools.cache
def _running(call: Callable[..., int]) -> Callable[..., int]:
    def run(
        index: int,
        evaluator: _Scratch,
        model: Any,
        words: Words,
        stride: int,
        count: int,
        rounds: int,
    ) -> int:
        digest = 0
        for _ in range(rounds):
            for start in range(0, stride * count, stride):
                # A shared word keeps LLVM from doing the work of all rounds only once.
                at = start + load_shared(words, stride * count)
                digest ^= call(index, evaluator, load_value(words, at + 1, model), words[at], 0)
        return digest

    return run


def _time(run: Callable[[int], object]) -> float:
    """The processor's time for one round, from enough rounds to hide the cost of the call."""
    rounds = 1
    while True:
        start = time.thread_time()
        run(rounds)
        if (seconds := time.thread_time() - start) > _SECONDS_PER_METHOD:
            return seconds / rounds
        rounds *= 2


def _busiest_helper(name: str, call: MethodCall, steps: list[Step]) -> Helper | None:
    """The innermost of the user's functions that takes over half of the method's time."""
    method, evaluator = place_of_method(type(steps[0].state), name), OwnEstimate()
    with cProfile.Profile() as profile:
        for step in steps:
            call(evaluator, step.state, _code(step), 0)
    entries = {
        Place(entry.code.co_filename, entry.code.co_firstlineno): entry
        for entry in profile.getstats()
        if isinstance(entry.code, CodeType) and entry.code.co_name.isidentifier()
    }
    if method not in entries:
        return None
    whole = entries[method].totaltime
    inner = [
        it for it in entries if it.file == method.file and whole / 2 < entries[it].totaltime < whole
    ]
    if (place := min(inner, key=lambda each: entries[each].totaltime, default=None)) is None:
        return None
    where, entry = f"{Path(place.file).name} line {place.line}", entries[place]
    return Helper(entry.code.co_name, where, entry.callcount / len(steps))  # type: ignore[union-attr]
