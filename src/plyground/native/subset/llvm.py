"""LLVM code as text: one function's instructions, and the module around them."""

import contextlib
import itertools
import pickle
from collections.abc import Iterator, Sequence
from typing import Final

from plyground.native.source import Place
from plyground.native.subset.types import DOUBLE, POINTER, WORD, Word

ZEROS: Final[dict[str, Word]] = {WORD: 0, DOUBLE: "0.0", POINTER: "null"}

_RARELY: Final = '!prof !{!"branch_weights", i32 1, i32 100000}'


def record(layout: Sequence[str]) -> str:
    """LLVM's type for words that lie side by side in memory."""
    return f"{{{', '.join(layout)}}}"


def typed(layout: Sequence[str], words: Sequence[Word]) -> str:
    """The words as a list of operands."""
    return ", ".join(f"{kind} {word}" for kind, word in zip(layout, words, strict=True))


class Module:
    """Functions and constants. Each is written once, however often it is asked for."""

    def __init__(self) -> None:
        self.definitions: dict[str, None] = {}
        self._constants: dict[str, str] = {}

    def add(self, definition: str) -> None:
        """Add a function or a declaration."""
        self.definitions[definition] = None

    def constant(self, content: str) -> str:
        """The address of constant data, which is given with its type."""
        if content not in self._constants:
            name = self._constants[content] = f"@data{len(self._constants)}"
            self.add(f"{name} = private unnamed_addr constant {content}, align 8")
        return self._constants[content]

    def array(self, layout: Sequence[str], items: Sequence[Sequence[Word]]) -> str:
        """The address of constant items."""
        kind = record(layout)
        listed = ", ".join(f"{kind} {{{typed(layout, words)}}}" for words in items)
        return self.constant(f"[{len(items)} x {kind}] [{listed}]")

    def error(
        self, kind: type[BaseException], arguments: tuple[object, ...], place: Place | None
    ) -> str:
        """The address of an error, in the form that Numba gives its own."""
        pickled = pickle.dumps((kind, arguments, place))
        escaped = "\\" + pickled.hex("\\")
        data = self.constant(f'[{len(pickled)} x i8] c"{escaped}"')
        return self.constant(f"{{ptr, i32}} {{ptr {data}, i32 {len(pickled)}}}")

    def __str__(self) -> str:
        return "\n".join(self.definitions)


class Function:
    """A function that is being written. It returns the address of an error, or null."""

    def __init__(self) -> None:
        self._serials = itertools.count()
        self._blocks: dict[str, list[str]] = {}
        self._locals: list[str] = []
        self._exits: dict[Word, str] = {}
        self.size = 0
        self.block = self._first = self.new_block()

    def new_block(self) -> str:
        """The label of an empty block."""
        self._blocks[label := f"b{next(self._serials)}"] = []
        return label

    def do(self, instruction: str) -> None:
        """Write an instruction that has no result."""
        self._blocks[self.block].append(instruction)
        self.size += 1

    def emit(self, instruction: str) -> str:
        """Write an instruction, and name its result."""
        self.do(f"{(name := f'%v{next(self._serials)}')} = {instruction}")
        return name

    def local(self, kind: str) -> str:
        """The address of room on the stack."""
        self._locals.append(f"{(name := f'%v{next(self._serials)}')} = alloca {kind}, align 8")
        return name

    def compare(self, relation: str, left: Word, right: Word) -> str:
        """A flag from two words."""
        return self.emit(f"icmp {relation} i64 {left}, {right}")

    def select(self, flag: str, chosen: Word, other: Word) -> str:
        """One of two words."""
        return self.emit(f"select i1 {flag}, i64 {chosen}, i64 {other}")

    def address(
        self, layout: Sequence[str], start: Word, index: Word, word: int | None = None
    ) -> str:
        """Where an item lies, or one of its words."""
        if index == 0 and not word:
            return str(start)
        within = "" if word is None else f", i32 {word}"
        return self.emit(f"getelementptr {record(layout)}, ptr {start}, i64 {index}{within}")

    def size_of(self, layout: Sequence[str], count: Word) -> str:
        """The bytes that so many items take on the machine that the code is for."""
        return self.emit(f"ptrtoint ptr {self.address(layout, 'null', count)} to i64")

    def load(self, layout: Sequence[str], start: Word, index: Word = 0) -> tuple[Word, ...]:
        """The words of an item."""
        return tuple(
            self.emit(f"load {kind}, ptr {self.address(layout, start, index, at)}")
            for at, kind in enumerate(layout)
        )

    def store(
        self, layout: Sequence[str], words: Sequence[Word], start: Word, index: Word = 0
    ) -> None:
        """Write the words of an item."""
        for at, (kind, word) in enumerate(zip(layout, words, strict=True)):
            self.do(f"store {kind} {word}, ptr {self.address(layout, start, index, at)}")

    def jump(self, label: str) -> None:
        """End the block."""
        self.do(f"br label %{label}")

    def fork(self, flag: str, *, is_rare: bool = False) -> tuple[str, str]:
        """End the block, and give the new ones for a flag that is set and for one that is not."""
        labels = self.new_block(), self.new_block()
        weights = f", {_RARELY}" if is_rare else ""
        self.do(f"br i1 {flag}, label %{labels[0]}, label %{labels[1]}{weights}")
        return labels

    @contextlib.contextmanager
    def rarely(self, flag: str) -> Iterator[None]:
        """Code that runs only if the flag is set, and changes no variable."""
        self.block, rest = self.fork(flag, is_rare=True)
        yield
        self.jump(rest)
        self.block = rest

    @contextlib.contextmanager
    def counting(self, count: Word) -> Iterator[Word]:
        """A loop from 0 up to the count, whose body changes no variable."""
        counter, head = self.local(WORD), self.new_block()
        self.do(f"store i64 0, ptr {counter}")
        self.jump(head)
        self.block = head
        index = self.emit(f"load i64, ptr {counter}")
        self.block, rest = self.fork(self.compare("slt", index, count))
        yield index
        self.do(f"store i64 {self.emit(f'add nsw i64 {index}, 1')}, ptr {counter}")
        self.jump(head)
        self.block = rest

    def leave(self, error: Word = "null") -> None:
        """End the block by returning."""
        self.do(f"store ptr {error}, ptr %error")
        self.jump("exit")

    def leave_if(self, flag: str, error: Word) -> None:
        """Return the error if the flag is set."""
        here, rest = self.block, self.new_block()
        if error not in self._exits:
            self.block = self._exits[error] = self.new_block()
            self.leave(error)
        self.block = here
        self.do(f"br i1 {flag}, label %{self._exits[error]}, label %{rest}, {_RARELY}")
        self.block = rest

    def text(self, header: str, prologue: str = "", epilogue: str = "") -> str:
        """The definition. The two parts run before the first block, and on every return."""
        lines = [f"{header} {{", "%error = alloca ptr", *self._locals, prologue]
        lines.append(f"br label %{self._first}")
        for label, instructions in self._blocks.items():
            lines += [f"{label}:", *(instructions or ["unreachable"])]
        ending = ["exit:", epilogue, "%status = load ptr, ptr %error", "ret ptr %status", "}"]
        return "\n".join(lines + ending)
