"""The file of weights of a user's game: its name, its heading, and the checks of what it holds.

The heading is JSON in an array of bytes. The other arrays are those of `PatternNetwork`, whose
compiled code checks no bounds, so every index in them is checked here.
"""

import contextlib
import functools
import hashlib
import json
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game import InputError, RulesError, State
from plyground.game.declaration import declaration_of
from plyground.game.parameters import read_parameters, recorded_name, start_with
from plyground.native import NotCompilableError, size_in_bytes
from plyground.native.arguments import shape_of
from plyground.native.bits import WORD_BITS
from plyground.native.classes import field_values
from plyground.native.memory import WORD_BYTES
from plyground.training.files import Layout, arrays_in, first_misfit
from plyground.training.network import DEPTHS, LAYER_ROWS
from plyground.training.patterns import evaluator as net
from plyground.training.patterns.evaluator import NONE, PatternNetwork
from plyground.training.patterns.identity import Identity, digest_of, identity_of
from plyground.training.patterns.numbers import MAX_NUMBERS, features
from plyground.training.patterns.wiring import PHASES, network_of
from plyground.training.run import Arrays

VERSION: Final = 1

_HEADING: Final = "heading"
_INDICES: Final = (np.int32, (None,))
_LAYOUT: Final[Layout] = {
    "sizes": (np.int32, (4,)),
    "fields": (np.int64, (None, net.FIELD_COLUMNS)),
    "paths": (np.int64, (None,)),
    "bits": _INDICES,
    "first_members": _INDICES,
    "members": _INDICES,
    "addends": _INDICES,
    "first_rows": _INDICES,
    "phases": _INDICES,
    "action_patterns": _INDICES,
    "score_numbers": _INDICES,
    "score_factors": (np.float64, (None,)),
    "rows": (np.int8, (None, net.LANES)),
    "layers": (np.float32, (PHASES * net.SIDES * LAYER_ROWS, net.LANES)),
    "order": (np.int8, (1 << net.ORDER_BITS,)),
    "errors": (np.float32, (DEPTHS, DEPTHS)),
    "scales": (np.float64, (5,)),
}
_DAMAGED: Final = "is damaged, or was not written by `plyground train`"
_OTHER_RULES: Final = "holds weights for other rules"
_LONGEST_NAME: Final = 60
_CHECKSUM_DIGITS: Final = 12
_MOST_VALUES: Final = 256  # of a cell
_MOST_MEMBERS: Final = 1 << 19
# Sums of products of such numbers stay finite.
_LARGEST_FLOAT: Final = 1e15

_Integers = NDArray[np.int64]

# Each edit of the rules leaves a file of weights behind, and each file asks for their identity.
_identities: dict[tuple[type, str], Identity] = {}


class Heading(NamedTuple):
    """What a file says of its game."""

    game: str  # as records name it, such as "Pig,goal=30"
    start: str  # the digest of the first state
    rules: str  # the digest of their identity

    @classmethod
    def of(cls, start: State) -> "Heading":
        """For the game with this first state."""
        return cls(recorded_name(start), _digest_of_state(start), identity_of(start).digest)

    @property
    def file_name(self) -> str:
        """Such as `Pig.goal-30.4f2a81c07b3e.npz`."""
        name, _, parameters = self.game.partition(",")
        label = re.sub(r"\W+", "-", parameters)[:_LONGEST_NAME].strip("-")
        return ".".join(filter(None, (name, label, self.rules, "npz")))

    def arrays(self) -> Arrays:
        """As a file holds it."""
        text = json.dumps({"version": VERSION, **self._asdict()})
        return {_HEADING: np.array(list(text.encode()), np.uint8)}


class Trained(NamedTuple):
    """Weights that have been found sound."""

    path: Path
    checksum: str
    game: str
    start: State
    evaluator: PatternNetwork
    unit: float  # a win's utility, or in a game of margins the usual size of one
    counts_margins: bool
    constants: dict[str, str]
    shape: Hashable | None  # that compiled code reads, or None for rules that run as plain Python

    def fit(self, state: State) -> bool:
        """Whether a state of these rules has the same parameters, as far as it shows them."""
        with contextlib.suppress(NotCompilableError):
            if self.shape is not None and shape_of(state) != self.shape:
                return False
        return all(digest_of(getattr(state, name)) == it for name, it in self.constants.items())


class WeightsFile:
    """A file that may hold weights for some rules. Each step of reading it is taken once."""

    def __init__(self, path: Path, content: bytes, rules: type) -> None:
        """Read the heading, or raise `InputError`."""
        self.path, self.content, self._rules = path, content, rules
        try:
            stored = json.loads(self._arrays({_HEADING})[_HEADING].tobytes())
            version = stored["version"]
            if version == VERSION:
                self.heading = Heading(*(str(stored[name]) for name in Heading._fields))
        except (LookupError, TypeError, ValueError, RecursionError):
            raise InputError(f"{path} {_DAMAGED}") from None
        if version != VERSION:
            raise InputError(f"{path} is from another version of Plyground")

    def starts_at(self, state: State) -> bool:
        """Whether training began its games in this state."""
        return _digest_of_state(state) == self.heading.start

    @functools.cached_property
    def start(self) -> State | None:
        """The first state that it was trained from, or None if the rules no longer have it."""
        starts = list(declaration_of(self._rules).variants.values())
        with contextlib.suppress(InputError, RulesError):
            parameters = read_parameters(self._rules, self.heading.game.partition(",")[2])
            starts.append(start_with(self._rules, parameters))
        return next((it for it in starts if type(it) is self._rules and self.starts_at(it)), None)

    def weights(self, state: State) -> Trained:
        """Its weights, or an `InputError` that says why not. `state` is any of the rules."""
        if self.start is None and self.starts_at(state):
            vars(self).pop("_outcome", None)
            self.start = state
        if isinstance(self._outcome, str):
            raise InputError(self._outcome)
        return self._outcome

    @functools.cached_property
    def _outcome(self) -> Trained | str:
        start = self.start
        if start is None or (identity := _identity_of(start)).digest != self.heading.rules:
            return f"{self.path} {_OTHER_RULES}"
        try:
            arrays = self._arrays(set(_LAYOUT))
        except InputError as error:
            return str(error)
        if first_misfit(arrays, _LAYOUT) or not _is_sound(arrays, start):
            return f"{self.path} {_DAMAGED}"
        return Trained(
            self.path,
            hashlib.sha256(self.content).hexdigest()[:_CHECKSUM_DIGITS],
            self.heading.game,
            start,
            network_of(arrays),
            float(arrays["scales"][net.UNIT]),
            not arrays["scales"][net.HAS_SIGMOID],
            identity.constants,
            None if len(arrays["paths"]) else shape_of(start),
        )

    def _arrays(self, names: set[str]) -> Arrays:
        return arrays_in(self.content, f"{self.path} {_DAMAGED}", names)


def _identity_of(start: State) -> Identity:
    if (key := (type(start), _digest_of_state(start))) not in _identities:
        _identities[key] = identity_of(start)
    return _identities[key]


def _digest_of_state(state: State) -> str:
    return digest_of(field_values(state))


def _is_sound(arrays: Arrays, start: State) -> bool:
    """Whether, for any state, the evaluator stays within its arrays and gives a finite value."""
    fields, scales = arrays["fields"], arrays["scales"]
    patterns, slot_length, action_mask, score_terms = arrays["sizes"].tolist()
    numbers, cells = len(fields), len(arrays["first_members"]) - 1
    floats = (arrays[name] for name in ("score_factors", "layers", "errors", "scales"))
    return (
        0 < numbers == (len(arrays["paths"]) or _count_numbers(start))
        and len(arrays["paths"]) <= MAX_NUMBERS
        and 0 < cells <= numbers * WORD_BITS
        and 0 < patterns == len(arrays["first_rows"]) <= _MOST_MEMBERS
        and slot_length % net.CHUNK == 0
        and 0 <= slot_length - patterns - cells < net.CHUNK
        and 0 < (action_mask + 1) * net.ORDER_PATTERNS == len(arrays["action_patterns"])
        and 0 <= score_terms < len(arrays["score_numbers"]) == len(arrays["score_factors"])
        and _lie_below(arrays["action_patterns"], patterns)
        and _lie_below(arrays["score_numbers"], numbers)
        and _lie_below(arrays["phases"], PHASES)
        and _lie_below(fields[:, net.SOURCE :][:, :2], numbers)
        and _lie_below(fields[:, net.SHIFT], WORD_BITS)
        and all((abs(array) < _LARGEST_FLOAT).all() for array in floats)
        and min(scales[net.UNIT], scales[net.PRIOR_UNIT]) > 0
        and (sizes := _cell_sizes(fields, arrays["bits"], cells)) is not None
        and _rows_are_in_range(arrays, sizes)
    )


def _count_numbers(start: State) -> int:
    try:
        return size_in_bytes(start) // WORD_BYTES + len([*features(start)])
    except NotCompilableError:
        return 0


def _cell_sizes(fields: _Integers, bits: NDArray[Any], cells: int) -> _Integers | None:
    """How many raw values each cell can take, if each is fed by one number or else by bits."""
    first_bits, whole = fields[:, net.FIRST_BIT], fields[fields[:, net.CELL] != NONE]
    entries, lows, highs = bits[bits != NONE], whole[:, net.LOW], whole[:, net.HIGH]
    of_bits, of_numbers = entries >> net.PLANE_BITS, whole[:, net.CELL]
    if not (
        len(bits) == len(fields) * WORD_BITS
        and _lie_below(first_bits[first_bits != NONE], len(bits) - WORD_BITS + 1)
        and _lie_below(of_bits, cells)
        and _lie_below(of_numbers, cells)
        and (lows <= highs).all()
        and _lie_below(highs - lows, _MOST_VALUES)
        and len(of_numbers) == len(np.setdiff1d(of_numbers, of_bits))
    ):
        return None
    largest = np.zeros(cells, np.int64)
    np.bitwise_or.at(largest, of_bits, entries & (1 << net.PLANE_BITS) - 1)
    largest[of_numbers] = highs - lows
    return largest + 1


def _rows_are_in_range(arrays: Arrays, sizes: _Integers) -> bool:
    """Whether each pattern picks a row whatever its cells hold, and the first one a phase."""
    firsts, addends = arrays["first_members"].astype(np.int64), arrays["addends"].astype(np.int64)
    counts = np.diff(firsts)
    if firsts[0] or counts.min() < 0 or 2 * firsts[-1] != len(arrays["members"]):
        return False
    patterns, starts = arrays["members"].astype(np.int64).reshape(-1, 2).T
    least, most = (arrays["first_rows"].astype(np.int64) for _ in range(2))
    ends = starts + sizes[np.arange(len(sizes)).repeat(counts.astype(np.intp))] - 1
    if not (
        len(starts) <= _MOST_MEMBERS
        and _lie_below(patterns, len(least))
        and _lie_below(np.append(starts, ends), len(addends))
    ):
        return False
    lowest = highest = first = addends[starts]
    for raw in range(1, sizes.max()):
        added = addends[np.minimum(starts + raw, ends)]
        lowest, highest = np.minimum(lowest, added), np.maximum(highest, added)
    np.add.at(least, patterns, lowest - first)
    np.add.at(most, patterns, highest - first)
    are_rows = _lie_below(np.append(least, most), len(arrays["rows"]))
    return are_rows and bool(most[0] < len(arrays["phases"]))


def _lie_below(indices: NDArray[Any], end: int) -> bool:
    return bool(((indices >= 0) & (indices < end)).all())
