"""A fixed number for each action of a game, as a `Discrete` action space needs."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

from plyground.game import CHANCE, RulesError, State, hooks
from plyground.game.contract import Action


class ActionNumbering:
    """The known actions in order from 0, and then some spare numbers."""

    def __init__(self, codes: Iterable[int], spare: int = 0) -> None:
        self._numbers = {code: number for number, code in enumerate(dict.fromkeys(codes))}
        self.size = len(self._numbers) + spare

    @classmethod
    def of(cls, start: State, games: Sequence[Sequence[State]]) -> Self:
        """By the game's `all_actions`, or else by what was legal in these games."""
        if hasattr(start, "all_actions"):
            return cls(hooks.codes_of(start, start.all_actions()))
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
