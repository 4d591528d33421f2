"""Any game as a PettingZoo environment. It needs the extra `pettingzoo`."""

try:
    from plyground.pettingzoo.environment import GameEnv
except ModuleNotFoundError as error:
    error.add_note('An environment needs PettingZoo: in the clone, pip install ".[pettingzoo]"')
    raise

__all__ = ["GameEnv"]
