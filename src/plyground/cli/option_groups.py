"""Lets a command take several options as one parameter, which Typer has no way to do."""

import functools
import inspect
from collections.abc import Callable
from typing import Any


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """The command with an option for each field of a parameter that is a NamedTuple."""
    signature = inspect.signature(command)
    groups: dict[str, Any] = {
        name: parameter.annotation
        for name, parameter in signature.parameters.items()
        if hasattr(parameter.annotation, "_fields")
    }

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group._make(map(given.pop, group._fields))
        command(**given)

    parameters = [
        each.replace(kind=each.KEYWORD_ONLY)
        for name, own in signature.parameters.items()
        for each in (
            inspect.signature(groups[name]).parameters.values() if name in groups else [own]
        )
    ]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
