"""What rules promise a search, tested one state at a time in plain Python."""

import itertools
import numbers
import random
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from plyground.game import CHANCE, Action, history, hooks, traits
from plyground.game.board import wrong_result
from plyground.game.errors import quoted
from plyground.game.notation import UNHASHABLE, is_hashable
from plyground.native import defines, hash_fields
from plyground.native.source import Place, place_of_method
from plyground.search.limits import MAX_DEPTH
from plyground.search.worker import MAX_LISTED_ACTIONS

# None will not do, since it may be an action.
NO_ACTION: Final = object()

_ROUNDING: Final = 1e-9


class Fault(NamedTuple):
    """A broken promise."""

    method: str
    problem: str  # the same wherever it turns up, with what to write
    detail: str = ""  # what was seen this time
    is_fatal: bool = True  # no search can run, where otherwise it would only play badly

    def place(self, state: Any) -> Place | None:
        """Where the method at fault is written."""
        return place_of_method(type(state), self.method)

    def describe(self, state: Any) -> str:
        """One line for a user."""
        place = self.place(state)
        seen = f"{self.detail} in" if self.detail else "In"
        return f"{f'{place}: ' if place else ''}{self.problem}. {seen} {quoted(state)}"


class Step(NamedTuple):
    """A state of a random game, what is wrong with it, and the action taken or `NO_ACTION`."""

    state: Any
    faults: list[Fault]
    action: Action


def random_game(state: Any, rng: random.Random, plies: int = MAX_DEPTH) -> Iterator[Step]:
    """The steps of one game: to its end, to a fatal fault or to that many plies."""
    for _ in range(plies):
        if callable(is_over := state.terminal()):
            problem = "`terminal` returns a method and not its answer; write `()` after its name"
            yield Step(state, [Fault("terminal", problem)], NO_ACTION)
            return
        if is_over:
            yield Step(state, list(_faults_of_end(state)), NO_ACTION)
            return
        given = state.actions()
        if not hasattr(given, "__iter__"):
            problem = "`actions` must yield its actions or return a list of them"
            yield Step(
                state, [Fault("actions", problem, f"It returned {quoted(given)}")], NO_ACTION
            )
            return
        actions = list(itertools.islice(given, MAX_LISTED_ACTIONS + 1))
        faults = [*_faults_of_player(state), *_faults_of_actions(state, actions)]
        if not any(fault.is_fatal for fault in faults):
            action, before = rng.choice(actions), hash_fields(state)
            child = state.result(action)
            faults += _faults_of_result(state, before, child)
            if not (faults or history.is_comparable(state, action)):
                faults.append(Fault("result", history.NOT_COMPARABLE))
        if any(fault.is_fatal for fault in faults):
            yield Step(state, faults, NO_ACTION)
            return
        yield Step(state, faults, action)
        state = child


def is_number(value: object) -> bool:
    """Whether a search can score it."""
    return isinstance(value, numbers.Real) and value == value


def _faults_of_end(state: Any) -> Iterator[Fault]:
    utilities = [state.utility(player) for player in range(traits(state).players)]
    seen = f"It gives {' and '.join(map(quoted, utilities))}"
    if not all(map(is_number, utilities)):
        yield Fault("utility", "a utility is not a number (NaN or None); return 0 for a draw", seen)
    elif max(map(abs, utilities)) > hooks.MAX_UTILITY:
        problem = f"a utility lies beyond the limit of {hooks.MAX_UTILITY:,} either way; return 1"
        yield Fault("utility", f"{problem} for a win and -1 for a loss", seen)
    elif len(utilities) > 1 and abs(sum(utilities)) > _ROUNDING:
        problem = "`utility` is not zero-sum; give one player the negative of what the other gets"
        yield Fault("utility", problem, seen, is_fatal=False)


def _faults_of_player(state: Any) -> Iterator[Fault]:
    rules, player = traits(state), state.player()
    if player == CHANCE and not rules.chance:
        yield Fault("player", "`player` returns CHANCE; write `@game(chance=True)`")
    elif player not in (*range(rules.players), CHANCE):
        sides = "0 for the first player and 1 for the second" if rules.players > 1 else "0"
        yield Fault("player", f"`player` must return {sides}", f"It returned {quoted(player)}")
    elif defines(state, "evaluate") and not is_number(estimate := state.evaluate(0)):
        problem = "an estimate is not a number (NaN or None); return one on every path"
        yield Fault("evaluate", problem, f"It returned {quoted(estimate)}")


def _faults_of_actions(state: Any, actions: list[Action]) -> Iterator[Fault]:
    strays = [action for action in actions if not is_hashable(action)]
    if not actions:
        advice = "make `terminal` true there, or yield an action that passes"
        yield Fault("actions", f"a state that is not terminal has no actions; {advice}")
    elif strays:
        yield Fault("actions", UNHASHABLE, f"It gave {quoted(strays[0])}")
    elif len(actions) > MAX_LISTED_ACTIONS:
        advice = "split the move into several choices by the same player"
        yield Fault("actions", f"a state has over {MAX_LISTED_ACTIONS:,} actions; {advice}")
    elif len(set(hooks.codes_of(state, actions))) < len(actions):
        yield Fault("actions", "`actions` gives an action twice; give each once", is_fatal=False)


def _faults_of_result(state: Any, before: int, child: Any) -> Iterator[Fault]:
    if type(child) is not type(state):
        yield Fault("result", wrong_result(state), f"It returned {quoted(child)}")
    elif hash_fields(state) != before:
        advice = "change a copy, such as `list(cells)` or `copy.deepcopy(rows)`, and return that"
        yield Fault("result", f"`result` changes the state that it is called on; {advice}")
