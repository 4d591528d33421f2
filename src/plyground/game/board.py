"""A game in progress: a state, the moves that led to it, and moves by name."""

import itertools
from collections.abc import Iterable
from typing import Any, Final, NamedTuple, Self

from plyground.game import history, hooks, notation
from plyground.game.contract import CHANCE, Action, State, is_game, traits
from plyground.game.diagram import declared_diagram
from plyground.game.diagram.text import plain_text
from plyground.game.errors import IllegalMoveError, InvalidMoveError, RulesError, quoted
from plyground.game.notation import UNHASHABLE, is_hashable, is_integer
from plyground.game.notation import Move as Move
from plyground.native import defines
from plyground.native.source import place_of_method

_KEPT_PLIES: Final = 8


class Outcome(NamedTuple):
    """How a game ended."""

    winner: int | None  # 0 or 1, and None for a draw or a game of one player
    utility: float  # for player 0


class Board:
    """A state with its history. `Board(Nim())` starts a game of your own."""

    def __init__(self, state: State, moves: str | Iterable[Move | Action] = ()) -> None:
        if not is_game(type(state)):
            raise RulesError(
                f"a Board needs a state of a class marked @game, such as Nim(), not {state!r}"
            )
        self._states = [state]
        self._actions: list[Action] = []
        # For each state, once they are asked for. A search of one's own comes back to it by `pop`.
        self._legal: list[tuple[Action, ...] | None] = [None]
        self._clock = 0, 0  # a ply, and the one from which all plies up to it were quiet
        self.push_all(moves)

    @property
    def state(self) -> Any:
        """The current position, an instance of the game's class."""
        return self._states[-1]

    @property
    def states(self) -> tuple[State, ...]:
        """Every position so far, from the first."""
        return tuple(self._states)

    @property
    def moves(self) -> list[Move]:
        """The moves so far, passes included."""
        return list(map(notation.action_name, self._states, self._actions))

    @property
    def actions(self) -> tuple[Action, ...]:
        """The moves so far, as the actions that the rules use."""
        return tuple(self._actions)

    @property
    def turn(self) -> int:
        """The player to move: 0, 1 or `CHANCE`."""
        return int(self.state.player())

    @property
    def quiet_states(self) -> list[State]:
        """The positions since the last move that reset the clock, the current one included."""
        ply, start = self._clock
        for index in reversed(range(ply, len(self._actions))):
            if hooks.resets_clock(self._states[index], self._actions[index]):
                start = index + 1
                break
        self._clock = len(self._actions), start
        return self._states[start:]

    @property
    def draw_by_history(self) -> str | None:
        """Why the way to this position has drawn the game, if it has."""
        rules = traits(self.state)
        if not rules.has_history or self.state.terminal():
            return None
        quiet = self.quiet_states
        if rules.repetitions and history.is_repeated(self.state, quiet.count(self.state)):
            return f"the position has occurred {rules.repetitions} times"
        if history.is_stalled(self.state, len(quiet) - 1):
            return f"{rules.quiet_plies} plies have made no progress"
        return None

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """The legal moves as the actions that the rules use. A finished game has none."""
        if (legal := self._legal[-1]) is None:
            legal = self._legal[-1] = self._list_actions()
        return legal

    def _list_actions(self) -> tuple[Action, ...]:
        return () if self.state.terminal() or self.draw_by_history else _actions_of(self.state)

    @property
    def legal_moves(self) -> list[Move]:
        """The legal moves by name. Unless the game names them, 3 is `3` and (0, 1) is `'0:1'`."""
        return list(map(notation.action_name, itertools.repeat(self.state), self.legal_actions))

    def name_of(self, action: Action) -> Move:
        """The move for an action in the current position."""
        return notation.action_name(self.state, action)

    def action_of(self, move: Move | Action) -> Action:
        """The legal action for a move, or an `InvalidMoveError` or `IllegalMoveError`."""
        if type(move) is int and move in (legal := self.legal_actions):
            return legal[legal.index(move)]
        return notation.read_move(self.state, self.legal_actions, move)

    def push(self, move: Move | Action) -> None:
        """Play a move, given by name or as its action. A refused move changes nothing."""
        action = self.action_of(move)
        history.require_comparable(self.state, action)
        if type(child := self.state.result(action)) is not type(self.state):
            raise _wrong_class(self.state, child)
        self._states.append(child)
        self._actions.append(action)
        if len(self._legal) > _KEPT_PLIES:
            self._legal[-_KEPT_PLIES] = None
        self._legal.append(None)

    def push_all(self, moves: str | Iterable[Move | Action]) -> None:
        """Play a move list, in which forced passes may be left out: all of it or none."""
        start = len(self._actions)
        listing = notation.split_moves(self.state, moves) if isinstance(moves, str) else moves
        for number, move in enumerate(listing, 1):
            try:
                self._push_after_any_pass(move)
            except (InvalidMoveError, IllegalMoveError) as error:
                while len(self._actions) > start:
                    self.pop()
                raise type(error)(f"move {number}: {error}") from None

    def _push_after_any_pass(self, move: Move | Action) -> None:
        try:
            self.push(move)
        except IllegalMoveError:
            if self.draw_by_history:
                self._push_past_the_draw(move)
                return
            if not self.legal_actions or (passing := notation.forced_pass(self.state)) is None:
                raise
            self.push(passing)
            self.push(move)

    def _push_past_the_draw(self, move: Move | Action) -> None:
        """Play on after a draw by history, since programs count repetitions in different ways."""
        drawn = len(self._legal) - 1
        self._legal[drawn] = _actions_of(self.state)
        try:
            self.push(move)
        finally:
            self._legal[drawn] = None

    def pop(self) -> Move:
        """Take back the last move, and return it."""
        if not self._actions:
            raise IndexError("there is no move to take back")
        self._states.pop()
        self._legal.pop()
        if self._clock[0] == len(self._actions):
            self._clock = 0, 0
        return self.name_of(self._actions.pop())

    def outcome(self) -> Outcome | None:
        """The result, or None while the game goes on."""
        if self.legal_actions:
            return None
        utility = self.state.utility(0) if self.state.terminal() else 0
        has_winner = utility != 0 and traits(self.state).players == 2
        return Outcome(int(utility < 0) if has_winner else None, utility)

    def position(self) -> str:
        """The current position as one line of text."""
        return notation.position_text(self.state)

    def copy(self) -> Self:
        """A board with the same history, to change without changing this one."""
        copied = object.__new__(type(self))
        vars(copied).update(vars(self), _legal=self._legal.copy())
        copied._states, copied._actions = self._states.copy(), self._actions.copy()
        return copied

    def restricted_to(self, moves: Iterable[Move | Action]) -> Self:
        """A copy on which only these moves are legal now, so that `every_move` scores just them."""
        copied = self.copy()
        copied._legal[-1] = tuple(dict.fromkeys(map(self.action_of, moves)))
        return copied

    def __str__(self) -> str:
        diagram = None if defines(self.state, "__str__") else declared_diagram(self.state)
        return plain_text(diagram) if diagram else str(self.state)

    def _repr_svg_(self) -> str:
        from plyground.game.board_svg import board_svg

        return str(board_svg(self))

    def __repr__(self) -> str:
        return f"<Board {self.position()}>"


def _wrong_class(state: State, child: object) -> RulesError:
    place, problem = place_of_method(type(state), "result"), wrong_result(state)
    return RulesError(f"{f'{place}: ' if place else ''}{problem}. It returned {quoted(child)}")


def wrong_result(state: State) -> str:
    """What to say if `result` returns anything but a state of the same class."""
    return f"`result` must return a new {type(state).__name__} on every path"


def _actions_of(state: State) -> tuple[Action, ...]:
    if state.player() not in (*range(traits(state).players), CHANCE):
        raise RulesError(f"`player` returned {state.player()!r} in {state!r}; players are 0 and 1")
    actions = tuple(state.actions())
    if not actions:
        raise RulesError(f"{state!r} is not terminal, yet it has no actions")
    for action in actions:
        if type(action) is not int:
            if not is_hashable(action):
                raise RulesError(f"`actions` gave {action!r} in {state!r}; {UNHASHABLE}")
            if is_integer(action):
                # From now on, a code of this game is read as its member of the `IntEnum`.
                hooks.encode(state, action)
    return actions
