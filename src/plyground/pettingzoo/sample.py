"""Seeded random games, which show the shape of a game's states and actions."""

import random
from typing import Final

from plyground.game import Board, State, hooks

_PLIES: Final = 3000
_PLIES_OF_A_GAME: Final = 300


def sample_games(start: State) -> list[tuple[State, ...]]:
    """The states of each game. The same rules always give the same games."""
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
