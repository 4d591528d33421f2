"""OpenSpiel's C++ MCTS, with random playouts and its solver, as a player of our examples."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, Final

import pyspiel

from plyground import Board, InputError
from plyground.game.errors import listed
from plyground.search.mcts.trees import DEFAULT_EXPLORATION

_SIMULATIONS, _MEGABYTES = 100_000_000, 1000
_SQUARES_IN_A_ROW: Final = 8


def _ultimate_steps(state: Any, move: tuple[int, int]) -> list[int]:
    """Where any board may be played, choosing it is an action of its own."""
    return list(move) if "Forced board: any" in str(state) else [move[1]]


def _draughts_steps(state: Any, path: tuple[int, ...]) -> list[int]:
    """Each jump is an action. OpenSpiel's board is ours, turned half way round."""
    places = (divmod(square, _SQUARES_IN_A_ROW) for square in path)
    names = [f"{'hgfedcba'[column]}{row + 1}" for row, column in places]
    state, steps = state.clone(), []
    for start, end in pairwise(names):
        steps.append(state.string_to_action(start + end))
        state.apply_action(steps[-1])
    return steps


# By the name of our file: OpenSpiel's game, and its actions for one of our moves.
GAMES: Final[dict[str, tuple[str, Callable[[Any, Any], list[int]]]]] = {
    "connect_four": ("connect_four", lambda _, column: [column]),
    "hex": ("hex(board_size=7)", lambda _, cell: [cell]),
    "kalah": ("mancala", lambda _, pit: [pit + 1]),
    "ultimate": ("ultimate_tic_tac_toe", _ultimate_steps),
    "draughts": ("checkers", _draughts_steps),
}


class OpenSpielMcts:
    """It has the given time for each of its actions, of which a move may take several."""

    def __init__(self, example: str, seconds: float) -> None:
        if example not in GAMES:
            raise InputError(f"OpenSpiel plays only these examples: {listed(list(GAMES))}")
        name, self._steps = GAMES[example]
        self._game, playouts = pyspiel.load_game(name), pyspiel.RandomRolloutEvaluator(1, 0)
        # OpenSpiel's constant is for results from -1 to 1.
        self._bot = pyspiel.MCTSBot(
            self._game,
            playouts,
            2 * DEFAULT_EXPLORATION,
            _SIMULATIONS,
            _MEGABYTES,
            solve=True,
            seed=0,
            verbose=False,
            max_wall_clock_time=seconds,
        )

    def __call__(self, board: Board) -> Any:
        """Its move, or None if its rules have ended the game, as its draughts does sooner."""
        state = self._game.new_initial_state()
        for move in board.actions:
            if state.is_terminal():
                break
            for action in self._steps(state, move):
                state.apply_action(action)
        if state.is_terminal():
            return None
        moves = {tuple(self._steps(state, move)): move for move in board.legal_actions}
        chosen: tuple[int, ...] = ()
        while chosen not in moves:
            # On a busy machine its time may be up before it has tried any move.
            if (root := self._bot.mcts_search(state)).children:
                chosen += (root.best_child().action,)
                state.apply_action(chosen[-1])
        return moves[chosen]
