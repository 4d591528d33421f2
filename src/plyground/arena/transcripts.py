"""Turns a batch back into games, with their moves by name."""

import dis
import functools
from collections.abc import Iterator
from typing import Final
from weakref import WeakKeyDictionary

from plyground.arena.batch import DRAW, WIN, Batch
from plyground.arena.pairing import Pairing
from plyground.arena.results import GameRecord
from plyground.game import Board, Move, hooks
from plyground.game.contract import State, traits
from plyground.game.diagram import declared
from plyground.game.notation import action_name, position_text
from plyground.native.action_codes import are_actions
from plyground.native.generic import defines, method_of

_NAMES_KEPT: Final = 100_000

_known_names: WeakKeyDictionary[Pairing, dict[int, Move]] = WeakKeyDictionary()


def records(pairing: Pairing, origin: Board, first: int, batch: Batch) -> Iterator[GameRecord]:
    """The batch's games. `first` is the number of the first, from 0."""
    a, b = (entrant.name for entrant in pairing.entrants)
    endings = {row: reason for row, _, reason in batch.endings}
    known = _known_names.setdefault(pairing, {})
    for row, codes in enumerate(batch.actions_of_games()):
        board, side_of_a = pairing.openings.board((first + row) // 2), row % 2
        points, utility, start = int(batch.points[row]), batch.utilities[row], board.states[0]
        yield GameRecord(
            first + row + 1,
            (b, a) if side_of_a else (a, b),
            None if points == DRAW else side_of_a ^ (points != WIN),
            0.0 - utility if side_of_a else utility,
            endings.get(row, ""),
            "" if start == origin.states[0] else position_text(start),
            board.moves + _names(board.state, codes, known),
        )
        # Where actions are of several kinds, a name may depend on the others in its state.
        if known and (len(known) > _NAMES_KEPT or not pairing.is_compiled):
            known.clear()


def _names(state: State, codes: list[int], known: dict[int, Move]) -> list[Move]:
    """`known` keeps the names that need no state, for the next game."""
    name = method_of(type(state), "action_name")
    diagram = None if name or known else declared(state)
    # `touches` may look at the state, and an action of chance is never named by a place.
    varies = diagram is not None and (diagram.has_touches or traits(state).chance)
    needs_state = varies or _names_need_the_state(type(state))
    is_placed = not name and defines(state, "diagram")
    if not (needs_state or is_placed) and are_actions(state, codes):
        return [name(state, action) for action in codes] if name else list(codes)
    if all(code in known for code in codes):
        return [known[code] for code in codes]
    names = []
    for code in codes:
        names.append(action_name(state, code))
        state = hooks.play(state, code)
    if not needs_state:
        known.update(zip(codes, names, strict=True))
    return names


@functools.cache
def _names_need_the_state(rules: type) -> bool:
    """Replaying a game in Python takes many times as long as playing it did."""
    if (method := method_of(rules, "action_name")) is None:
        return False
    own = method.__code__.co_varnames[0]
    used = (step.argval for step in dis.get_instructions(method))
    return any(own in (each if isinstance(each, tuple) else (each,)) for each in used)
