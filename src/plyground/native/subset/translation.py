"""Translates one call of a user's function, with all that it calls, into an LLVM module."""

import ast
import contextlib
import enum
import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any, Final, NamedTuple

from plyground.native.action_codes import ONE_KIND
from plyground.native.arguments import INTEGER, RecordShape
from plyground.native.errors import RAISED, NotCompilableError, at_place
from plyground.native.source import place_of_function
from plyground.native.subset import calls, expressions, memory, operations, shapes, statements
from plyground.native.subset.comprehensions import comprehension
from plyground.native.subset.constants import SHORT_TUPLE
from plyground.native.subset.context import Context, Position, Unreachable
from plyground.native.subset.hashing import digest
from plyground.native.subset.inference import Inference
from plyground.native.subset.inlining import TooLargeError
from plyground.native.subset.library import BY_NAME
from plyground.native.subset.scopes import Comprehension
from plyground.native.subset.types import INTEGER as INTEGER_TYPE
from plyground.native.subset.types import (
    NEVER,
    NOTHING,
    POINTER,
    WORD,
    Generator,
    Obstacle,
    Row,
    Static,
    Value,
    is_plain_tuple,
)
from plyground.native.threads import deep_recursion

# The most items that one of Plyground's generators may give to a user's code.
MAX_ITEMS_OF_OURS: Final = 1024

_MAX_PASSES: Final = 40
# A function with fewer instructions than this is inlined into the search.
_SMALL: Final = 1500
_serials = itertools.count()


class Use(enum.Enum):
    """What the search does with a function's result."""

    VALUE = enum.auto()  # it is written at the second address
    ITEMS = enum.auto()  # they are appended to the buffer at the second address
    DIGEST = enum.auto()  # its `hash_fields` is written at the second address


class Routine(NamedTuple):
    """One of Plyground's functions, compiled by Numba to take and give words in memory."""

    symbol: str
    result: Hashable  # a shape
    gives_items: bool  # if so, it returns their number


class Translation(NamedTuple):
    """A function from the address of its arguments and a second address to an error or null."""

    symbol: str
    text: str
    result: Hashable  # the shape of the value, or of each item
    routines: list[Routine]


class ObstaclesError(NotCompilableError):
    """The code is not in the subset. The message has the first reason."""

    def __init__(self, reasons: list[str]) -> None:
        super().__init__(reasons[0])
        self.reasons = reasons


class Request(NamedTuple):
    """What to translate."""

    function: FunctionType
    arguments: tuple[Hashable, ...]  # shapes
    use: Use
    models: Mapping[type, Hashable]  # the shapes that records of these classes must keep
    routine_for: Callable[[Callable[..., Any], tuple[Hashable, ...]], Routine]


def translate(request: Request) -> Translation:
    """Translate the call. Raises `ObstaclesError`, or `NoShapeError` for a `VALUE` of no shape."""
    inference = Inference()
    try:
        for _ in range(_MAX_PASSES):
            inference.has_changed = False
            # Each level of inlining takes some dozens of Python's frames.
            with deep_recursion:
                (translator := _Translator(inference, request)).run()
            if not inference.has_changed:
                return translator.finish()
        problem = "the types in this function do not settle; keep each variable to one kind"
    except (TooLargeError, RecursionError):
        problem = "this function is too large to compile, with all that it calls"
    raise ObstaclesError([at_place(place_of_function(request.function), problem)])


class _Translator(Context):
    """One pass."""

    def __init__(self, inference: Inference, request: Request) -> None:
        super().__init__(inference)
        self._request, self._routines = request, list[Routine]()
        self.position = Position(place=place_of_function(request.function))

    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def comprehension(self, node: Comprehension, *, ignores_order: bool = False) -> Value:
        return comprehension(self, node, ignores_order=ignores_order)

    def execute(self, body: Sequence[ast.stmt]) -> None:
        statements.execute(self, body)

    def call(self, function: Value, *arguments: Value, **options: Value) -> Value:
        return calls.call(self, function, arguments, options)

    def call_library(self, name: str, *arguments: Value, variant: Hashable = None) -> Value:
        return calls.call(self, Value(Static(BY_NAME[name])), arguments, {}, variant)

    def call_ours(self, function: Callable[..., Any], arguments: Sequence[Value]) -> Value:
        code, given = self.code, calls.pack(arguments)
        try:
            kinds = tuple(shapes.shape_for(it.type, self._request.models) for it in arguments)
            routine = self._request.routine_for(function, kinds)
        except (shapes.NoShapeError, NotCompilableError):
            raise Obstacle("this call of {} does not compile", Static(function)) from None
        self._routines.append(routine)
        block = code.local(f"[{shapes.word_count(RecordShape(tuple, kinds))} x i64]")
        shapes.write(self, given, RecordShape(tuple, kinds), block)
        size = MAX_ITEMS_OF_OURS if routine.gives_items else shapes.word_count(routine.result)
        is_small = size <= SHORT_TUPLE
        output = code.local(f"[{size} x i64]") if is_small else memory.allocate(self, [WORD], size)
        count, error = code.local(WORD), code.local(POINTER)
        code.store([POINTER], ["null"], error)
        self.module.add(f'declare i32 @"{routine.symbol}"(ptr, ptr, ptr, ptr)')
        operands = f"ptr {count}, ptr {error}, ptr {block}, ptr {output}"
        status = code.emit(f'call i32 @"{routine.symbol}"({operands})')
        with code.rarely(code.emit(f"icmp eq i32 {status}, {RAISED}")):
            self.pass_on(code.emit(f"load ptr, ptr {error}"))
        if not routine.gives_items:
            return shapes.read(self, routine.result, output)
        return operations.iterator(
            self, Value(Row(INTEGER_TYPE), (output, *code.load([WORD], count)))
        )

    def run(self) -> None:
        """Write the call, and what is done with its result."""
        function, arguments, use, *_ = self._request
        hand_over = {Use.VALUE: self._write, Use.ITEMS: self._list, Use.DIGEST: self._digest}[use]

        def call() -> Value:
            given = [
                shapes.read(self, *it)
                for it in shapes.places(self, RecordShape(tuple, arguments), "%input")
            ]
            return calls.call(
                self, Value(Static(function)), [*self._decoded(given)], {}, finish=hand_over
            )

        try:
            self.attempt(call)
            self.code.leave()
        except Unreachable:
            pass

    def _shape_with(self, value: Value) -> Hashable:
        shape = shapes.shape_for(value.type, self._request.models)
        self.inference.learn(Use, shape := shapes.joined(self.inference.facts.get(Use), shape))
        return shape

    def _write(self, value: Value) -> Value:
        shapes.write(self, value, self._shape_with(value), "%output")
        return NOTHING

    def _digest(self, value: Value) -> Value:
        if isinstance(value.type, Generator):
            raise Obstacle("an iterator is no key; write `tuple(...)` around it")
        self.code.store([WORD], [digest(self, value)], "%output")
        return NOTHING

    def _list(self, items: Value) -> Value:
        operations.iterate(self, items, self._append)
        return NOTHING

    def _shape_of_items(self, item: Value) -> Hashable:
        known = self.inference.facts.get(Use)
        with contextlib.suppress(shapes.NoShapeError):
            return self._shape_with(item) or INTEGER
        is_flat = is_plain_tuple(item.type) and all(
            it in (INTEGER_TYPE, NEVER) for it in item.type.parts
        )
        if not (is_flat and (known in (None, shapes.CODE) or shapes.is_flat_tuple(known))):
            raise Obstacle(f"{ONE_KIND}, and this is {{}}", item.type)
        self.inference.learn(Use, shapes.CODE)
        return shapes.CODE

    def _decoded(self, given: list[Value]) -> Iterator[Value]:
        """The arguments, with the action in place of a code."""
        for value, shape in zip(given, self._request.arguments, strict=True):
            if shape == shapes.CODE:
                state = next(
                    it for it in given if hasattr(getattr(it.type, "cls", None), "actions")
                )
                value = self.call_library("action_with", state, value)
            yield value

    def _append(self, item: Value) -> None:
        if (shape := self._shape_of_items(item)) == shapes.CODE:
            item = self.call_library("code_of", item)
        code, words = self.code, shapes.word_count(shape)
        (count,), (_, _, room, _) = (
            code.load([WORD], "%count"),
            code.load(memory.BUFFER, "%output"),
        )
        with code.rarely(code.compare("eq", count, room)):
            size = code.size_of([WORD], words)
            is_grown = code.emit(
                f"call i1 @{memory.GROW_BUFFER}(ptr %output, i64 {count}, i64 {size})"
            )
            self.give_up_if(code.emit(f"xor i1 {is_grown}, true"), memory.TOO_LARGE)
        (start,) = code.load([POINTER], "%output")
        shapes.write(self, item, shape, code.address([WORD] * words, start, count), "an action")
        code.store([WORD], [code.emit(f"add i64 {count}, 1")], "%count")

    def finish(self) -> Translation:
        """The module, after a pass that has learned nothing new."""
        if self.obstacles:
            first = [text for text, each in self.obstacles.items() if not each.follows_another]
            raise ObstaclesError(first or list(self.obstacles))
        result, is_items = self.inference.facts.get(Use), self._request.use is Use.ITEMS
        chunk = memory.FIRST_CHUNK_BYTES if self.allocations else 0
        prologue = f"""
            %arena = alloca %Arena
            %steps = alloca i64
            %count = alloca i64
            %chunk = alloca [{chunk} x i8], align 16
            %depth = add i64 0, 0
            store i64 {memory.STEPS_PER_POLL}, ptr %steps
            store i64 0, ptr %count
            %end = getelementptr i8, ptr %chunk, i64 {chunk}
            %arena.0 = insertvalue %Arena zeroinitializer, ptr %chunk, 0
            %arena.1 = insertvalue %Arena %arena.0, ptr %end, 1
            store %Arena %arena.1, ptr %arena"""
        epilogue = "call void @free_chunks(ptr %arena, ptr null)"
        if is_items:
            epilogue += """
                %total = load i64, ptr %count
                %total.at = getelementptr %Buffer, ptr %output, i32 0, i32 1
                store i64 %total, ptr %total.at"""
        # Inlined into a recursive search, the first chunk would lie on the stack at every ply.
        is_small = self.code.size < _SMALL and not chunk
        header = "define internal ptr @body(ptr noalias readonly %input, ptr noalias %output)"
        body = self.code.text(
            f"{header} {'alwaysinline' if is_small else 'noinline'}", prologue, epilogue
        )
        symbol = f"plyground_rules_{next(_serials)}"
        entry = f"""
            define weak_odr ptr @{symbol}(ptr %input, ptr %output) {{
              %error = call ptr @body(ptr %input, ptr %output)
              ret ptr %error
            }}"""
        text = "\n".join([memory.RUNTIME, str(self.module), body, entry])
        return Translation(symbol, text, result or (INTEGER if is_items else None), self._routines)
