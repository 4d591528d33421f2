"""Parameters: other first values for the fields of a user's game, written as `goal=30,size=5`."""

import ast
import contextlib
import dataclasses
import enum
import inspect
import math
import re
from collections.abc import Mapping
from typing import Any, Final

from plyground.game.contract import State
from plyground.game.errors import InputError, RulesError, listed, quoted
from plyground.native.classes import field_names, field_values, is_record
from plyground.native.source import is_users

MAX_CHARACTERS: Final = 10_000

_NO_DEFAULT: Final = inspect.Parameter.empty
_TOKEN: Final = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|.""", re.DOTALL)
_TRUTHS: Final = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
_WHOLE_NUMBER: Final = re.compile(r"[-+]?\d{1,100}")
# What `ast.literal_eval` raises.
_NOT_A_LITERAL: Final = (ValueError, TypeError, SyntaxError, MemoryError, RecursionError)

_variants: dict[type, dict[str, tuple[dict[str, object], State]]] = {}


def read_parameters(rules: type, text: str) -> dict[str, object]:
    """The values that the text gives, each of the kind that its field has. No code is run."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"parameters may take up to {MAX_CHARACTERS:,} characters")
    defaults, values = _defaults(rules), {}
    for setting in split_settings(text):
        name, _, value = map(str.strip, setting.partition("="))
        if name not in defaults:
            known = listed(defaults)
            raise InputError(f"{rules.__name__} has no parameter {quoted(name)}; choose {known}")
        if name in values:
            raise InputError(f"the parameter {name} is given twice")
        model = defaults[name]
        if type(model) is int and rules.__annotations__.get(name) in (float, "float"):
            model = float(model)
        try:
            values[name] = _read(value, model)
        except _NOT_A_LITERAL:
            raise InputError(f"{name} must be {_kind(model)}, not {quoted(value)}") from None
    return values


def start_with(rules: type, values: Mapping[str, object]) -> State:
    """The start of the game with these parameters."""
    defaults = _defaults(rules)
    if missing := [
        name for name in defaults if defaults[name] is _NO_DEFAULT and name not in values
    ]:
        raise RulesError(
            f"every field of {rules.__name__} needs a default: together they are the first state. "
            f"Give one to {listed(missing)}"
        )
    state: State = rules(**values)
    return state


def parameters_of(start: State) -> dict[str, object]:
    """The fewest fields that make this first state of a user's game, if they can be written."""
    rules = type(start)
    if not is_users(rules.__module__):
        return {}
    values = {name: getattr(start, name, None) for name in _defaults(rules)}
    values = _fewest(start, values)
    with contextlib.suppress(InputError):
        if _makes(start, read_parameters(rules, written(values))):
            return values
    return {}


def remember_variant(start: State) -> None:
    """Let `variant_of` know of a first state that was made with parameters."""
    if values := parameters_of(start):
        _variants.setdefault(type(start), {})[written(values)] = values, start


def variant_of(state: State) -> State | None:
    """The start that a state comes from, among those made with parameters: the closest fit."""
    fitting = [
        (values, start)
        for values, start in list(_variants.get(type(state), {}).values())
        if all(getattr(state, name) == value for name, value in values.items())
    ]
    return max(fitting, key=lambda each: len(each[0]))[1] if fitting else None


def recorded_name(start: State, given: Mapping[str, object] | None = None) -> str:
    """What records call a user's game: its class, and the parameters that make a difference."""
    values = parameters_of(start) if given is None else _fewest(start, given)
    return ",".join(filter(None, (type(start).__name__, written(values))))


def written(values: Mapping[str, object]) -> str:
    """The parameters as one word, which `read_parameters` reads."""
    return ",".join(f"{name}={_written(value)}" for name, value in values.items())


def with_parameters(position: Any, start: Any) -> State:
    """A position that `from_text` made, with those parameters of the start that its text lacks."""
    values, defaults = parameters_of(start), _defaults(type(start))
    if not values or type(position) is not type(start):
        return position  # type: ignore[no-any-return]
    read_back = (
        start.from_text(start.position_text()) if hasattr(start, "position_text") else position
    )
    lost = {name: values[name] for name in values if getattr(read_back, name) == defaults[name]}
    is_tuple = isinstance(position, tuple)
    kept: State = position._replace(**lost) if is_tuple else dataclasses.replace(position, **lost)
    return kept


def _defaults(rules: Any) -> dict[str, object]:
    """The default of each field that a call of the class takes, by its name."""
    defaults = {name: each.default for name, each in inspect.signature(rules).parameters.items()}
    for field in dataclasses.fields(rules) if dataclasses.is_dataclass(rules) else ():
        if field.init and field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = field.default_factory()
    return defaults


def _makes(start: State, values: Mapping[str, object]) -> bool:
    try:
        return repr(field_values(type(start)(**values))) == repr(field_values(start))
    # A dataclass may refuse some of its fields without the others, in any way.
    except Exception:
        return False


def _fewest(start: State, values: Mapping[str, object]) -> dict[str, object]:
    kept = {name: values[name] for name in _defaults(type(start)) if name in values}
    for name in reversed(list(kept)):
        if _makes(start, others := {key: kept[key] for key in kept if key != name}):
            kept = others
    return kept


def split_settings(text: str) -> list[str]:
    """The parts between those commas that lie outside all brackets and quotation marks."""
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and depth <= 0:
            parts.append(text[start : token.start()])
            start = token.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def _read(text: str, model: object) -> object:
    if isinstance(model, enum.Enum):
        members = {name.casefold(): each for name, each in type(model).__members__.items()}
        if text.casefold() in members:
            return members[text.casefold()]
    if isinstance(model, bool) and text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    if isinstance(model, str) and not text.startswith(("'", '"')):
        return _like(text, model)
    return _like(int(text) if _WHOLE_NUMBER.fullmatch(text) else ast.literal_eval(text), model)


def _like(value: Any, model: Any) -> object:
    """The value with the types of the model, down to the items of its tuples."""
    kind: Any = type(model)
    if model is None or model is _NO_DEFAULT:
        return value
    if isinstance(model, enum.Enum):
        return kind(value)
    if kind is bool and value in (0, 1):
        return bool(value)
    if kind is float and type(value) in (int, float) and abs(value) < math.inf:
        return float(value)
    if isinstance(value, tuple | list) and is_record(kind):
        pairs = zip(value, field_values(model), strict=True)
        return kind(**dict(zip(field_names(kind), (_like(*pair) for pair in pairs), strict=True)))
    if isinstance(value, tuple | list) and kind in (tuple, list):
        models = model if len(model) == len(value) else [model[0] if model else None] * len(value)
        return kind(map(_like, value, models))
    if type(value) is not kind or kind is float:
        raise ValueError
    return value


def _kind(model: object) -> str:
    if isinstance(model, enum.Enum):
        return f"one of {listed(type(model).__members__)}"
    if model is None or model is _NO_DEFAULT:
        return "a number, a tuple or quoted text"
    kinds: dict[type, str] = {bool: "true or false", int: "a whole number", float: "a number"}
    return kinds.get(type(model)) or f"written like {quoted(_written(model))[1:-1]}"


def _written(value: Any) -> str:
    if isinstance(value, enum.Enum):
        return _written(value.value)
    if is_record(type(value)) or isinstance(value, tuple | list):
        items = field_values(value) if is_record(type(value)) else value
        inside = ",".join(map(_written, items))
        return f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(items) == 1)})"
    if isinstance(value, dict):
        return f"{{{','.join(f'{_written(key)}:{_written(value[key])}' for key in value)}}}"
    if isinstance(value, set) and value:
        return f"{{{','.join(sorted(map(_written, value)))}}}"
    return repr(value).replace(" ", r"\x20")
