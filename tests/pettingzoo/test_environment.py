"""Games as PettingZoo environments, by PettingZoo's own tests and against `Board`."""

import copy
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from plyground import (
    Board,
    IllegalMoveError,
    InputError,
    ResignationError,
    RulesError,
    game,
    new_game,
    plain_python,
)
from plyground.pettingzoo import GameEnv

EXAMPLES = Path(__file__).parents[2] / "examples"

# PettingZoo warns of this in its own board games too.
pytestmark = pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")


def play_out(env, choose, seed=0):
    env.reset(seed=seed)
    rewards = {}
    for agent in env.agent_iter():
        observation, rewards[agent], terminated, truncated, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        legal = np.flatnonzero(observation["action_mask"])
        if not (terminated or truncated):
            assert sorted(env.legal_moves[each] for each in legal) == sorted(env.board.legal_moves)
        env.step(None if terminated or truncated else choose(legal))
    return rewards


@game
class Words(NamedTuple):
    """Its fields and its actions are text."""

    said: str = ""

    def player(self):
        return len(self.said) % 2

    def actions(self):
        return set("abc") - set(self.said)

    def result(self, letter):
        return Words(self.said + letter)

    def terminal(self):
        return len(self.said) == 3

    def utility(self, player):
        return 1 if (self.said == "cab") == (player == 0) else -1


@game
class Lock(NamedTuple):
    """Random play never gets to the last turn, whose actions and state are new."""

    right: int = 0
    keys: int = 1
    marks: tuple = ()

    def player(self):
        return 0

    def actions(self):
        return range(10, 10 + self.keys) if self.right == 30 else range(3)

    def result(self, action):
        return self._replace(right=self.right + 1 if action == 0 else -1, marks=(1,) * (action > 9))

    def terminal(self):
        return self.right < 0

    def utility(self, player):
        return 0


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("reversi", {}),
        ("reversi:6", {"opponent": "random", "side": 1}),
        ("morris", {}),
        ("tictactoe", {}),
        ("tetris:10x6", {}),
        (EXAMPLES / "connect_four.py", {}),
        (EXAMPLES / "ultimate.py", {}),
        (EXAMPLES / "kalah.py", {"opponent": "random"}),
        (f"{EXAMPLES / 'pig.py'},goal=20", {"opponent": "random", "side": 1}),
        (Board(Words()), {}),
    ],
    ids=lambda value: Path(str(value)).name if value else "",
)
def test_pettingzoos_api_test_and_the_mask(name, options):
    env = GameEnv(name, **options)
    api_test(env, num_cycles=200)
    play_out(env, random.Random(0).choice)


@pytest.mark.parametrize("name", ["reversi", "morris", "tictactoe"])
def test_compiled_and_plain_environments_play_the_same_games(name):
    with plain_python():
        plain = GameEnv(name)
    quick = GameEnv(name)
    for seed in range(5):
        rewards = [play_out(env, random.Random(seed).choice) for env in (plain, quick)]
        assert (rewards[0], plain.board.moves) == (rewards[1], quick.board.moves)


def test_a_repetition_ends_the_game_in_a_draw():
    start = new_game("morris", position="a1,a4,d2,f6/g7,g4,d6,b2/0/0/w")
    env = GameEnv(start)
    env.reset()
    for move in ["a1-d1", "g7-d7", "d1-a1", "d7-g7"] * 2:
        env.step(next(number for number, name in env.legal_moves.items() if name == move))
    assert env.last()[1:3] == (0, True)


def test_pettingzoos_seed_test():
    seed_test(lambda: GameEnv(EXAMPLES / "pig.py", opponent="random"), num_cycles=100)


def test_the_dice_follow_the_seed():
    env, games = GameEnv(EXAMPLES / "pig.py"), []
    for seed in (1, np.int64(1), 2, None):
        play_out(env, max, seed)
        games.append(tuple(env.board.moves))
    assert games[0] == games[1]
    assert len(set(games)) == 3


def test_reversi_is_observed_as_its_discs():
    env = GameEnv("reversi")
    env.reset()
    assert env.legal_moves == {19: "d3", 26: "c4", 37: "f5", 44: "e6"}
    seen = env.observe("player_1")
    assert list(np.flatnonzero(seen["observation"])) == [28, 35, 64 + 27, 64 + 36, 130]
    assert not seen["action_mask"].any()
    assert len(seen["action_mask"]) == 65


@pytest.mark.parametrize(("margin", "reward"), [(False, 1), (True, 64)])
def test_rewards_for_the_shortest_game_of_reversi(margin, reward):
    env = GameEnv(new_game("reversi", moves="e6 f4 e3 f6 g5 d6 e7 f5"), margin=margin)
    assert play_out(env, lambda _: 34) == {"player_0": reward, "player_1": -reward}


def test_a_perfect_opponent_never_loses():
    with plain_python():
        env = GameEnv(new_game("tictactoe", moves="a1 b2"), opponent="alphabeta,depth=9")
        rewards = [play_out(env, random.Random(seed).choice)["player_0"] for seed in range(5)]
    assert max(rewards) <= 0
    assert min(rewards) == -1


@pytest.mark.parametrize("side", [0, 1])
def test_an_opponent_that_resigns_loses(side):
    def resign(board):
        raise ResignationError

    env = GameEnv(Board(Words()), opponent=resign, side=side)
    assert play_out(env, min) == {f"player_{side}": 1}


def test_a_long_game_is_truncated():
    env = GameEnv(Board(Words()), max_plies=1)
    env.reset()
    env.step(2)
    assert env.last()[1:4] == (0, False, True)
    assert env.board.moves == ["c"]


def test_an_illegal_action_changes_nothing():
    env = GameEnv(Board(Words()), render_mode="ansi")
    with pytest.raises(InputError, match="call `reset`"):
        env.step(0)
    env.reset()
    env.step(np.array(0))
    for action in (0, -1, 3, None, "b", 1.0, [1]):
        with pytest.raises(IllegalMoveError, match="the mask allows 1"):
            env.step(action)
    copy.deepcopy(env).step(1)
    assert env.render() == "Words(said='a')"


def test_an_action_that_the_sample_missed_can_be_played():
    env = GameEnv(Board(Lock(keys=2), [0] * 30), observe=lambda state, side: [[state.right, side]])
    env.reset()
    assert env.legal_moves == {2: 10, 1: 11}
    env.step(1)
    assert env.board.moves[-1] == 11
    assert env.observe("player_0")["observation"].tolist() == [[-1, 0]]


def test_what_outgrows_a_space_is_named():
    with pytest.raises(RulesError, match="all_actions"):
        GameEnv(Board(Lock(keys=4), [0] * 30)).reset()
    with pytest.raises(RulesError, match="observe"):
        play_out(GameEnv(Board(Lock())), min)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tetris", {"opponent": "random"}, "no opponent"),
        ("reversi", {"opponent": "nobody"}, "unknown player"),
        ("reversi", {"side": 2}, "side"),
        ("reversi", {"max_plies": 0}, "max_plies"),
        ("reversi", {"render_mode": "rgb_array"}, "ansi"),
        (Board(Words("abc")), {}, "is over"),
    ],
)
def test_bad_options(name, options, message):
    with pytest.raises(InputError, match=message):
        GameEnv(name, **options)
