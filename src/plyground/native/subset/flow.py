"""Branches and loops, and what becomes of the variables where two paths meet."""

import contextlib
from collections.abc import Callable
from typing import NoReturn

from plyground.native.errors import HaltedError
from plyground.native.halting import MUST_HALT
from plyground.native.subset.context import Context, Key, Unreachable, Variables
from plyground.native.subset.conversion import convert
from plyground.native.subset.llvm import record
from plyground.native.subset.memory import STEPS_PER_POLL
from plyground.native.subset.types import INTEGER, NEVER, NOTHING, UNBOUND, Type, Value

_UNASSIGNED = Value(UNBOUND)
_RESULT = (None, "result")


class Merge:
    """A place to which several paths jump, each with a value."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._arrivals: list[tuple[str, Variables]] = []
        self.type: Type = NEVER

    def jump(self, value: Value = NOTHING) -> NoReturn:
        """End the current path here."""
        context = self._context
        self.type = context.inference.join(self.type, value.type)
        self._arrivals.append((context.code.block, context.variables | {_RESULT: value}))
        raise Unreachable

    def after(self, path: Callable[[], Value | None]) -> None:
        """Write a path, which jumps here unless it has ended."""
        with contextlib.suppress(Unreachable):
            self.jump(path() or NOTHING)

    def close(self) -> Value:
        """Go on from here, with the value that the paths have brought."""
        context, code = self._context, self._context.code
        if not self._arrivals:
            raise Unreachable
        tables = [_alive(context, variables) for _, variables in self._arrivals]
        code.block, merged = self._arrivals[0][0], tables[0]
        if len(tables) > 1:
            kinds = {}
            for key in {key: None for table in tables for key in table}:
                values = [table.get(key, _UNASSIGNED) for table in tables]
                if _UNASSIGNED in values and not _is_read_unassigned(context, key):
                    merged.pop(key, None)
                elif values.count(values[0]) < len(values):
                    kinds[key] = _joined(context, [value.type for value in values])
            slots, label = _Slots(context, kinds), code.new_block()
            for (block, _), table in zip(self._arrivals, tables, strict=True):
                code.block, context.variables = block, table
                slots.store()
                code.jump(label)
            code.block = label
            merged = merged | slots.load()
        context.variables = merged
        return merged.pop(_RESULT)


class _Slots:
    """Room on the stack for variables that differ from path to path. LLVM makes registers of it."""

    def __init__(self, context: Context, kinds: dict[Key, Type]) -> None:
        self._context = context
        self._slots = {
            key: (kind, context.code.local(record(kind.layout)) if kind.layout else "")
            for key, kind in kinds.items()
        }

    def store(self) -> None:
        context, variables = self._context, self._context.variables
        for key, (kind, address) in self._slots.items():
            if kind.layout:
                value = convert(context, variables.get(key, _UNASSIGNED), kind)
                context.code.store(kind.layout, value.words, address)

    def load(self) -> Variables:
        load = self._context.code.load
        return {key: Value(kind, load(kind.layout, at)) for key, (kind, at) in self._slots.items()}


def choose(
    context: Context,
    test: Value,
    if_true: Callable[[], Value | None],
    if_false: Callable[[], Value | None] = lambda: None,
) -> Value:
    """Write both paths, unless the test is known. The test is 0 or 1."""
    if test.known is not None:
        return (if_true if test.known else if_false)() or NOTHING
    code, merge, variables = context.code, Merge(context), context.variables
    flag = code.compare("ne", test.word, 0) if test.type is INTEGER else "undef"
    for label, path in zip(code.fork(flag), (if_true, if_false), strict=True):
        code.block, context.variables = label, variables.copy()
        merge.after(path)
    return merge.close()


def loop(context: Context, body: Callable[[], object]) -> NoReturn:
    """Write an endless loop. The body leaves it by a jump."""
    code, inference, site = context.code, context.inference, (context.site, loop)
    kinds: dict[Key, Type] = inference.facts.get(site, {})
    changed = [
        key for key in context.variables if key[0] and key[1] in key[0].scope.changed_in_loops
    ]
    kinds = _widened(context, kinds, [*kinds, *changed])
    slots, head = _Slots(context, kinds), code.new_block()
    slots.store()
    code.jump(head)
    code.block = head
    context.variables = context.variables | slots.load()
    first = context.variables.copy()
    with context.repeating():
        poll(context)
        body()
        context.variables = last = _alive(context, context.variables)
        changed = [key for key, value in last.items() if first.get(key) != value]
        changed = [key for key in changed if key in first or _is_read_unassigned(context, key)]
        if (wider := _widened(context, kinds, [*kinds, *changed])) == kinds:
            slots.store()
        else:
            inference.learn(site, wider)
    code.jump(head)
    raise Unreachable


def poll(context: Context) -> None:
    """Count a step, and now and then ask whether the search has to end."""
    code = context.code
    left = code.emit(f"sub i64 {code.emit('load i64, ptr %steps')}, 1")
    code.do(f"store i64 {left}, ptr %steps")
    with code.rarely(code.compare("eq", left, 0)):
        code.do(f"store i64 {STEPS_PER_POLL}, ptr %steps")
        context.raise_if(code.emit(f"call i1 @{MUST_HALT}()"), HaltedError)


def _is_read_unassigned(context: Context, key: Key) -> bool:
    """Until a pass has met such a read, a variable that some path does not assign is dropped."""
    return key in context.inference.facts


def _widened(context: Context, kinds: dict[Key, Type], keys: list[Key]) -> dict[Key, Type]:
    variables, join = context.variables, context.inference.join_variable
    return {key: join(kinds.get(key, NEVER), variables.get(key, _UNASSIGNED).type) for key in keys}


def _joined(context: Context, kinds: list[Type]) -> Type:
    joined: Type = NEVER
    for kind in kinds:
        joined = context.inference.join_variable(joined, kind)
    return joined


def _alive(context: Context, variables: Variables) -> Variables:
    return {key: value for key, value in variables.items() if key[0] in context.live_frames}
