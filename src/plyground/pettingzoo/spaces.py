"""Finds a game's action and observation spaces from seeded random games."""

import contextlib
import numbers
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plyground.game import CHANCE, Board, RulesError, State, hooks
from plyground.game.contract import Action
from plyground.game.notation import position_text
from plyground.native.bits import WORD_BITS
from plyground.native.classes import field_values, is_record

_PLIES: Final = 3000
_PLIES_OF_A_GAME: Final = 300
Observe: TypeAlias = Callable[[Any, int], ArrayLike]

# An integer that grows past this is taken for a bitboard.
_LARGEST_COUNT: Final = 255
_SIDES: Final = ([1, 0], [0, 1])
_SPARE_TEXT: Final = 4  # so many times the longest text that was seen
_ADVICE: Final = "give the environment a function `observe(state, side)`"


def sample_games(start: State) -> list[tuple[State, ...]]:
    """The states of some random games. The same rules always give the same games."""
    rng, plies = random.Random(0), 0
    games = []
    while plies < _PLIES:
        states = [start]
        while not (state := states[-1]).terminal() and len(states) < _PLIES_OF_A_GAME:
            # Sorted, because the order of a set of strings differs from one process to the next.
            codes = sorted(hooks.codes_of(state, Board(state).legal_actions))
            states.append(state.result(hooks.decode(state, rng.choice(codes))))
        games.append(tuple(states))
        plies += len(states)
    return games


class ActionNumbering:
    """A fixed number for each action: the known ones in order from 0, and then some spare."""

    def __init__(self, codes: Iterable[int], spare: int = 0) -> None:
        self._numbers = {code: number for number, code in enumerate(dict.fromkeys(codes))}
        self.size = len(self._numbers) + spare

    @classmethod
    def of(cls, start: State, games: Sequence[Sequence[State]]) -> Self:
        """Number the game's `all_actions`, or else the actions that were legal in these games."""
        if (declared := hooks.all_actions(start)) is not None:
            return cls(hooks.codes_of(start, declared))
        actions: dict[int, Action] = {}
        games_with, widest = Counter[int](), 0
        for states in games:
            turns = (each for each in states if not each.terminal() and each.player() != CHANCE)
            legal = [{hooks.encode(at, each): each for each in at.actions()} for at in turns]
            found = {code: action for turn in legal for code, action in turn.items()}
            actions |= found
            games_with.update(found.keys())
            widest = max([widest, *map(len, legal)])
        codes = sorted(actions)
        with contextlib.suppress(TypeError):  # not every kind of action has an order
            codes = sorted(codes, key=actions.__getitem__)
        # Good and Turing's estimate: where some action was seen only once, others are unseen.
        return cls(codes, widest if 1 in games_with.values() else 0)

    def legal(self, state: State, actions: Sequence[Action]) -> dict[int, int]:
        """These actions' codes, by number. An unknown one takes the highest that is free."""
        numbers = self._numbers
        if type(actions[0]) is int:
            try:  # most games' actions are their own codes
                return {numbers[action]: action for action in actions}
            except KeyError:
                pass
        codes = hooks.codes_of(state, actions)
        legal = {numbers[code]: code for code in codes if code in numbers}
        if len(legal) < len(codes):
            if len(codes) > self.size:
                raise RulesError(
                    f"{state!r} has {len(codes)} actions, and the action space has {self.size}: "
                    "give the game a method `all_actions(self)` that lists every action"
                )
            free = (number for number in reversed(range(self.size)) if number not in legal)
            legal |= zip(free, sorted(code for code in codes if code not in numbers), strict=False)
        return legal


def default_observer(sample: Sequence[State]) -> Observe:
    """A function from a state to a vector: of its fields if they fit one shape, or its text."""
    try:
        return _Fields(sample)
    except (TypeError, ValueError):
        return _Text(sample)


def _numbers_in(record: Any) -> list[Any]:
    if not isinstance(record, tuple | list | np.ndarray):
        if not is_record(type(record)):
            raise TypeError(f"{record!r} is not a number")
        record = field_values(record)
    found = []
    for value in record:
        if type(value) is int or isinstance(value, numbers.Real | np.bool_):
            found.append(value)
        else:
            found += _numbers_in(value)
    return found


class _Fields:
    """Observes the bits of each bitboard from the lowest, the other numbers, and the side."""

    def __init__(self, sample: Sequence[State]) -> None:
        columns = list(zip(*map(_numbers_in, sample), strict=True))
        self._length = len(columns)
        self._bitboards = {
            index: -(-largest.bit_length() // WORD_BITS) * WORD_BITS
            for index, values in enumerate(columns)
            if all(type(value) is int for value in values)
            and (largest := max(map(abs, values))) > _LARGEST_COUNT
        }

    def __call__(self, state: State, side: int) -> NDArray[np.float32]:
        try:
            values = _numbers_in(state)
            if len(values) != self._length:
                raise TypeError
            packed = [_bytes(values[index], bits) for index, bits in self._bitboards.items()]
        except (TypeError, OverflowError):
            raise RulesError(f"{state!r} outgrows its observation: {_ADVICE}") from None
        for index in reversed(self._bitboards):
            del values[index]
        bits = np.unpackbits(np.frombuffer(b"".join(packed), np.uint8), bitorder="little")
        vector = np.empty(len(bits) + len(values) + len(_SIDES), np.float32)
        vector[: len(bits)], vector[len(bits) :] = bits, values + _SIDES[side]
        return vector


def _bytes(bitboard: int, bits: int) -> bytes:
    return int.to_bytes(bitboard, bits // 8, "little", signed=bitboard < 0)


class _Text:
    """Observes the bytes of the position's text, filled up with zeros, and the side."""

    def __init__(self, sample: Sequence[State]) -> None:
        self._length = _SPARE_TEXT * max(len(position_text(each).encode()) for each in sample)

    def __call__(self, state: State, side: int) -> NDArray[np.float32]:
        if len(text := position_text(state).encode()) > self._length:
            raise RulesError(f"{state!r} outgrows its observation: {_ADVICE}")
        return np.array([*text.ljust(self._length, b"\0"), *_SIDES[side]], np.float32)
