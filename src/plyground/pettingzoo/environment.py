"""A game behind PettingZoo's interface for agents that take turns."""

import functools
import os
from collections.abc import Callable
from typing import Any, Final

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from plyground import catalog, players
from plyground.arena import DEFAULT_MAX_PLIES, MOST_PLIES
from plyground.game import CHANCE, Board, IllegalMoveError, InputError, Move, State, traits
from plyground.game.contract import Action
from plyground.game.errors import listed, quoted
from plyground.game.notation import as_move
from plyground.native import Words, compiled, compiling_is_on
from plyground.native.memory import WORD_BYTES
from plyground.native.source import is_users
from plyground.pettingzoo.spaces import ActionNumbering, Observe, default_observer, sample_games
from plyground.players.randomness import SeedSequence, roll
from plyground.validation import whole

_AGENTS: Final = ("player_0", "player_1")
_RENDER_MODES: Final = ("ansi", "human")

_MAX_COMPILED_ACTIONS: Final = 512
_TOO_MANY: Final = -1


class GameEnv(AECEnv):  # type: ignore[misc]
    """An environment for a game's name or a board, which throws the dice itself.

    Given an `opponent`, it plays that side too, and its one agent has the side `side`. The reward
    comes at the end: 1, 0 or -1, or the utility with `margin` and in a game of one player.
    """

    def __init__(
        self,
        game: str | os.PathLike[str] | Board,
        *,
        opponent: str | players.Player | None = None,
        side: int = 0,
        margin: bool = False,
        observe: Observe | None = None,
        max_plies: int = DEFAULT_MAX_PLIES,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._start = _quickest_copy(game if isinstance(game, Board) else catalog.new_game(game))
        self.board = self._start.copy()
        first, sides = self.board.states[0], traits(self.board.state).players
        if not self.board.legal_actions:
            raise InputError("the game on this board is over")
        if opponent is not None and sides == 1:
            raise InputError("a game for one player has no opponent")
        if render_mode not in (None, *_RENDER_MODES):
            raise InputError(f"render_mode is {listed(_RENDER_MODES)}, not {quoted(render_mode)}")
        side = whole("side", side, 0, sides - 1)
        self.render_mode = render_mode
        self.metadata = {
            "name": type(first).__name__,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(_AGENTS[:sides]) if opponent is None else [_AGENTS[side]]
        self.agents: list[str] = []
        self._opponent = None if opponent is None else catalog.for_board(opponent, self.board)
        self._opponents_side = 1 - side
        self._counts_margin = margin or sides == 1
        self._max_plies = whole("max_plies", max_plies, 1, MOST_PLIES)
        self._seeds, self._plies = SeedSequence(None), 0
        self._legal: dict[int, int] = {}

        # From the first state, so that the spaces do not depend on the board's opening moves.
        games = sample_games(first)
        self._numbering = ActionNumbering.of(first, games)
        self._observe = observe or default_observer([state for each in games for state in each])
        shape, size = np.shape(self._observe(first, 0)), self._numbering.size
        limit = np.finfo(np.float32).max
        self.action_spaces = {agent: spaces.Discrete(size) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-limit, limit, shape, np.float32),
                action_mask=spaces.Box(0, 1, (size,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        """A dict of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        """The numbers of all the game's actions."""
        return self.action_spaces[agent]

    @property
    def legal_moves(self) -> dict[int, Move]:
        """The name of each legal move, by its number."""
        return {number: self.board.name_of(code) for number, code in sorted(self._legal.items())}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a game. From this game on, a seed fixes the dice and the opponent's choices."""
        if seed is not None:
            self._seeds = SeedSequence(int(seed) if isinstance(seed, np.integer) else seed)
        self.board, self._plies = self._start.copy(), 0
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self._opponent is not None:
            players.new_game(self._opponent, self._seeds.draw())
        self._play_to_an_agents_turn()

    def step(self, action: Any) -> None:
        """Play the move with this number. An illegal one is refused, and changes nothing."""
        if not self.agents:
            raise InputError("no game is under way: call `reset` first")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        # Learning libraries often give an array of no dimensions.
        number = action.item() if hasattr(action, "item") else action
        if not isinstance(number, int) or number not in self._legal:
            raise IllegalMoveError(
                f"the action {quoted(number)} is not legal here; "
                f"the mask allows {listed(map(str, sorted(self._legal)))}"
            )
        self.board.push(as_move(self.board.state, self._legal[number]))
        self._plies += 1
        self._play_to_an_agents_turn()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """The position, and a mask that has a 1 for each move that the agent may make now."""
        mask = np.zeros(self._numbering.size, np.int8)
        if agent == self.agent_selection:
            mask.put(list(self._legal), 1)
        observation = self._observe(self.board.state, _AGENTS.index(agent))
        return {"observation": np.asarray(observation, np.float32), "action_mask": mask}

    def render(self) -> str | None:
        """The board as text: returned in the mode `ansi`, and printed in the mode `human`."""
        if self.render_mode == "human":
            print(self.board)
        return str(self.board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """End any program that the opponent has started."""
        if self._opponent is not None:
            players.close(self._opponent)

    def _play_to_an_agents_turn(self) -> None:
        board, self._legal = self.board, {}
        while board.legal_actions and self._plies < self._max_plies:
            if (turn := board.turn) == CHANCE:
                board.push(as_move(board.state, roll(board.state, self._seeds.draw())))
            elif self._opponent is not None and turn == self._opponents_side:
                try:
                    board.push(self._opponent(board.copy()))
                except players.ResignationError:
                    self._end(1 if turn else -1)
                    break
            else:
                self.agent_selection = _AGENTS[turn]
                self._legal = self._numbering.legal(board.state, board.legal_actions)
                break
            self._plies += 1
        else:
            if outcome := board.outcome():
                self._end(outcome.utility)
                if self._opponent is not None:
                    players.game_over(self._opponent, board.copy(), self._opponents_side)
            else:
                self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def _end(self, utility: float) -> None:
        """Reward each agent, given the utility for side 0."""
        reward = float(utility if self._counts_margin else np.sign(utility))
        self.rewards = {each: reward if each == _AGENTS[0] else 0 - reward for each in self.agents}
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()


def _quickest_copy(board: Board) -> Board:
    """A copy of the board, compiled for a shipped game.

    A user's rules stay plain, since only a search can fall back from compiled code.
    """
    if not compiling_is_on() or is_users(type(board.state).__module__):
        return board.copy()
    return _CompiledBoard(board.states[0], board.moves)


class _CompiledBoard(Board):
    """A board that lists its moves with compiled code, to make a step cheap."""

    def _list_actions(self) -> tuple[Action, ...]:
        if self.draw_by_history:
            return ()
        words = _action_buffer()
        start: Any = self._states[0]
        count = _kernel_for(start)(words, self.state)
        return super()._list_actions() if count == _TOO_MANY else tuple(words[:count])


def _action_buffer() -> Words:
    # `new_words` would ask the system for memory at every step.
    return memoryview(bytearray(_MAX_COMPILED_ACTIONS * WORD_BYTES)).cast("q")


@functools.lru_cache(maxsize=16, typed=True)
def _kernel_for(start: State) -> Callable[[Words, State], int]:
    return compiled(_write_actions, _action_buffer(), start)


def _write_actions(words: Words, state: State) -> int:
    count = 0
    if not state.terminal():
        for action in state.actions():
            if count == _MAX_COMPILED_ACTIONS:
                return _TOO_MANY
            words[count] = action
            count += 1
    return count
