"""Calls of functions that are written in the subset. Most are inlined."""

import ast
import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterator
from types import FunctionType
from typing import Final, NamedTuple, NoReturn

from plyground.native.subset import memory
from plyground.native.subset.context import Context, Key, Unreachable, Variables
from plyground.native.subset.conversion import convert
from plyground.native.subset.flow import Merge, poll
from plyground.native.subset.llvm import Function, record, typed
from plyground.native.subset.scopes import Comprehension, Definition, Frame, scope_of
from plyground.native.subset.types import (
    NEVER,
    NOTHING,
    POINTER,
    UNBOUND,
    Closure,
    Conflict,
    Generator,
    Obstacle,
    Transient,
    Type,
    Value,
    types_in,
)

MAX_DEPTH: Final = 1000
MAX_INSTRUCTIONS: Final = 200_000
_LARGE: Final = 300
_MAX_STACK_BYTES: Final = 1 << 20
_TOO_DEEP: Final = f"the recursion is over {MAX_DEPTH:,} calls deep"

Finish = Callable[[Value], Value]


class TooLargeError(Exception):
    """The code has outgrown `MAX_INSTRUCTIONS`, as it is inlined in so many places."""


class Callee(NamedTuple):
    """A function or a comprehension, with all that tells it from another of the same text."""

    node: Definition | Comprehension
    function: FunctionType
    outer: Frame | None


@contextlib.contextmanager
def entered(context: Context, callee: Callee, variant: Hashable = None) -> Iterator[Frame]:
    """A frame with no variables, for the callee at the current node."""
    if context.code.size > MAX_INSTRUCTIONS:
        raise TooLargeError
    for serial in itertools.count():
        if (site := (context.site, callee, variant, serial)) not in context.inference.facts:
            context.inference.facts[site] = Frame(*callee, context.position.frame)
        if (frame := context.inference.facts[site]) not in context.live_frames:
            break
    context.variables = {key: it for key, it in context.variables.items() if key[0] is not frame}
    context.live_frames.add(frame)
    try:
        with context.back_at(context.position._replace(frame=frame, node=callee.node)):
            yield frame
    finally:
        context.live_frames.discard(frame)


def inline(
    context: Context,
    callee: Callee,
    arguments: dict[str, Value],
    variant: Hashable = None,
    finish: Finish = lambda value: value,
) -> Value:
    """Write a call. `finish` is applied to each value that is returned, before they are joined."""
    earlier = _earlier_call(context, callee)
    if scope_of(callee.node).is_generator:
        if earlier:
            raise Obstacle("a generator that calls itself does not compile; return a list")
        return finish(_generator(context, callee, arguments, variant))
    if earlier:
        if not context.inference.facts.get((earlier, Function)):
            context.inference.learn((earlier, Function), True)
            context.give_up()
        context.changes.append(earlier)
        _check_depth(context)
        return finish(_call_outlined(context, earlier, arguments))
    end = Merge(context)
    with _freeing(context, callee, arguments) as results:
        with entered(context, callee, variant) as frame:
            if _is_outlined(context, frame, arguments):
                end.after(lambda: finish(_call_outlined(context, frame, arguments)))
            else:
                size = context.code.size
                _run(context, frame, arguments, lambda value: end.jump(finish(_kept(value))))
                is_plain = not isinstance(end.type, Transient)
                context.memo[frame, "size"] = context.code.size - size if is_plain else 0
        # A generator that is returned still sees the variables.
        if isinstance(end.type, Generator) and frame.is_users:
            context.live_frames.add(frame)
        results.append(end.close())
    return results[0]


def _is_outlined(context: Context, frame: Frame, arguments: dict[str, Value]) -> bool:
    """Whether the call is not inlined. A large one may be written once for each `yield`."""
    is_marked = not frame.outer and vars(frame.function).get("outlined", False)
    is_large = frame.is_users and context.memo.get((frame, "size"), 0) > _LARGE
    given = (kind for value in arguments.values() for kind in types_in(value.type))
    if (is_marked or is_large) and not any(isinstance(kind, Transient) for kind in given):
        context.inference.learn((frame, Function), True)
    return (frame, Function) in context.inference.facts


def _earlier_call(context: Context, callee: Callee) -> Frame | None:
    """The caller that makes this call recursive. The library recurses only on types."""
    frames = context.position.frame.callers() if context.position.frame else ()
    return next((f for f in frames if f.is_users and (f.node, f.function, f.outer) == callee), None)


def _kept(value: Value) -> Value:
    if isinstance(value.type, Closure):
        raise Obstacle("an inner function cannot be returned; return its result")
    return value


def _run(
    context: Context,
    frame: Frame,
    arguments: dict[str, Value],
    on_return: Callable[[Value], NoReturn],
) -> None:
    frame.on_return = on_return
    context.variables.update({(frame, name): value for name, value in arguments.items()})
    for declaration in frame.scope.declarations:
        with context.at(declaration):
            word = type(declaration).__name__.lower()
            context.report(Obstacle(f"`{word}` does not compile; return the new value instead"))
    node = frame.node
    assert isinstance(node, Definition)
    with contextlib.suppress(Unreachable):
        if isinstance(node, ast.Lambda):
            on_return(context.evaluate(node.body))
        context.execute(node.body)
        on_return(NOTHING)


def _generator(
    context: Context, callee: Callee, arguments: dict[str, Value], variant: Hashable
) -> Value:
    position = context.position

    def run(body: Callable[[Value], None]) -> None:
        end = Merge(context)
        with context.back_at(position), entered(context, callee, variant) as frame:
            frame.on_yield = body
            _run(context, frame, arguments, lambda _: end.jump())
        end.close()

    return Value(Generator(run))


@contextlib.contextmanager
def _freeing(
    context: Context, callee: Callee, arguments: dict[str, Value]
) -> Iterator[list[Value]]:
    """Free what a call in a loop has allocated, if none of it can outlast the call.

    The caller appends the call's result to the list that it is given.
    """
    results: list[Value] = []
    given = [kind for value in arguments.values() for kind in types_in(value.type)]
    sees_more = callee.outer or any(isinstance(kind, Transient) for kind in given)
    if sees_more or not context.is_repeated or callee.function.__module__.startswith(__package__):
        yield results
        return
    code, allocations, changes = context.code, context.allocations, len(context.changes)
    before = code.load(memory.ARENA, "%arena")
    yield results
    outlasts = POINTER in results[0].type.layout or isinstance(results[0].type, Transient)
    outlasts |= context.may_have_changed(given, since=changes)
    if context.allocations > allocations and not outlasts:
        code.do(f"call void @free_chunks(ptr %arena, ptr {before[2]})")
        code.store(memory.ARENA, before, "%arena")


def _call_outlined(context: Context, frame: Frame, arguments: dict[str, Value]) -> Value:
    """Call a function that is not inlined. It is also passed the variables that it sees."""
    inference, code = context.inference, context.code
    seen = set(frame.enclosing()) - {frame}
    passed: Variables = {key: value for key, value in context.variables.items() if key[0] in seen}
    passed |= {(frame, name): value for name, value in arguments.items()}
    known: dict[Key, Type] = inference.facts.get((frame, "parameters"), {})
    kinds = {}
    for key in known | passed:
        kind = passed.get(key, Value(UNBOUND)).type
        if isinstance(kind, Generator):
            kind = Conflict("is an iterator in a recursive function; make it a list")
        kinds[key] = inference.join_variable(known.get(key, UNBOUND if known else NEVER), kind)
    inference.learn((frame, "parameters"), kinds)
    if (frame, Function) not in context.memo:
        known_changes = len(context.changes)
        _outline(context, frame, kinds)
        context.memo[frame, "changes"] = context.changes[known_changes:]
    else:
        context.changes += context.memo.get((frame, "changes"), ())
    values = [convert(context, passed.get(key, Value(UNBOUND)), kinds[key]) for key in kinds]
    operands = "".join(f", {typed(it.type.layout, it.words)}" for it in values if it.words)
    result = inference.facts.get((frame, "result"), NEVER)
    slot, depth = code.local(record(result.layout)), code.emit("add i64 %depth, 1")
    name, usual = context.memo[frame, Function], f"ptr %arena, ptr %steps, i64 {depth}, ptr {slot}"
    context.allocations += 1
    context.pass_on(code.emit(f"call ptr {name}({usual}{operands})"))
    if result is NEVER:
        context.give_up()
    return Value(result, code.load(result.layout, slot))


def _check_depth(context: Context) -> None:
    code = context.code
    context.give_up_if(code.compare("sge", "%depth", MAX_DEPTH), _TOO_DEEP)
    first, here = (code.emit(f"ptrtoint ptr {each} to i64") for each in ("%arena", "%error"))
    used = code.emit(f"sub i64 {first}, {here}")
    context.give_up_if(code.compare("sgt", used, _MAX_STACK_BYTES), "the recursion is too deep")
    poll(context)


def _outline(context: Context, frame: Frame, kinds: dict[Key, Type]) -> None:
    name = context.memo[frame, Function] = f"@outlined{next(context.serials)}"
    names = (f"%p{serial}" for serial in itertools.count())
    given = {key: Value(it, tuple(next(names) for _ in it.layout)) for key, it in kinds.items()}
    parameters = "".join(
        f", {typed(it.type.layout, it.words)}" for it in given.values() if it.words
    )

    def on_return(value: Value) -> NoReturn:
        if isinstance(value.type, Transient):
            raise Obstacle("a recursive function cannot return {}; return a list", value.type)
        value = convert(context, value, context.inference.widen((frame, "result"), value.type))
        context.code.store(value.type.layout, value.words, "%result")
        context.code.leave()
        raise Unreachable

    before = context.code, context.variables
    context.code, context.variables = Function(), given.copy()
    try:
        with context.repeating():
            _run(context, frame, {}, on_return)
        usual = "ptr %arena, ptr %steps, i64 %depth, ptr %result"
        context.module.add(context.code.text(f"define internal ptr {name}({usual}{parameters})"))
    finally:
        context.code, context.variables = before
