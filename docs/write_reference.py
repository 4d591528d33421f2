"""Prints the library's reference, from the docstrings of all that `plyground` exports."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

import plyground
from plyground.game.diagram import Diagram

_HEAD = "# Reference\n\n`make reference` writes this page from the docstrings of `plyground`."


def _call(name: str, function: Callable[..., Any]) -> str:
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return name + re.sub(r"=<[^>]*>", "=…", str(inspect.Signature(plain)))


def _members(cls: type) -> Iterator[str]:
    is_record = dataclasses.is_dataclass(cls) or issubclass(cls, tuple)
    if is_record and (fields := [name for name in cls.__annotations__ if name[0] != "_"]):
        yield f"- Fields: {', '.join(f'`{name}`' for name in fields)}"
    # boards.md describes what all kinds of board share.
    bases = (base for base in reversed(cls.__mro__) if base is not Diagram)
    ours = (base for base in bases if base.__module__.startswith("plyground"))
    for name, member in {key: value for base in ours for key, value in vars(base).items()}.items():
        is_method = inspect.isfunction(member)
        if name[0] != "_" and (is_method or isinstance(member, property)):
            text = " ".join((inspect.getdoc(member) or "").split())
            yield f"- `{_call(name, member) if is_method else name}` {text}".rstrip()


def _sections() -> Iterator[str]:
    yield _HEAD
    for name in sorted(plyground.__all__, key=str.lower):
        value = getattr(plyground, name)
        if not callable(value):
            continue
        yield f"## {name}"
        if inspect.isfunction(value) or inspect.isfunction(value.__init__):
            yield f"`{_call(name, value)}`"
        yield inspect.getdoc(value) or ""
        if isinstance(value, type):
            yield "\n".join(_members(value))


if __name__ == "__main__":
    print(*filter(None, _sections()), sep="\n\n")
