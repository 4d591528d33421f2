"""The one learner, for any game: self-play in seeded rounds, with a checkpoint after each."""

from plyground.training.run import Arrays, Learner, Round, TrainingRun, weights_folder

__all__ = ["Arrays", "Learner", "Round", "TrainingRun", "weights_folder"]
