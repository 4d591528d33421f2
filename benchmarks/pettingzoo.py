"""The benchmark of the PettingZoo environment, beside PettingZoo's own Connect Four."""

import random
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Final

from plyground.bench import Figure, medians

_STEPS: Final = 10_000


def figures(rules: Path) -> Iterator[Figure]:
    """Random legal steps, each with its observation, by CPU time. `rules` is the tutorial's file.

    It needs the extra `pettingzoo`, and pygame-ce for PettingZoo's game.
    """
    from pettingzoo.classic.connect_four import connect_four

    from plyground.pettingzoo import GameEnv

    theirs = {"PettingZoo": connect_four.env(), "PettingZoo, unwrapped": connect_four.raw_env()}
    ours = {"Connect Four": str(rules), "Reversi": "reversi", "Morris": "morris"}
    envs = theirs | {name: GameEnv(game) for name, game in ours.items()}
    speeds = dict(zip(envs, medians(*(partial(_speed, env) for env in envs.values())), strict=True))
    for name, speed in speeds.items():
        yield Figure(name, speed, "steps/s")
    for name in ours:
        for peer in theirs:
            yield Figure(f"{name} / {peer}", speeds[name] / speeds[peer], "times")


def _speed(env: Any) -> float:
    rng, steps, started = random.Random(0), 0, time.process_time()
    while steps < _STEPS:
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice((observation["action_mask"] == 1).nonzero()[0]))
                steps += 1
    return steps / (time.process_time() - started)
