"""The one learner, for any game: self-play in seeded rounds, with a checkpoint after each."""

from plyground.folders import weights_folder
from plyground.training.run import Arrays, Learner, Round, TrainingRun

__all__ = ["Arrays", "Learner", "Round", "TrainingRun", "weights_folder"]
