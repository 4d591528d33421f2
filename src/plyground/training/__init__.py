"""Learning that any game can use: seeded rounds, a checkpoint after each, and a learning curve."""

from plyground.training.course import Arrays, Course, Learner, Lesson, weights_folder

__all__ = ["Arrays", "Course", "Learner", "Lesson", "weights_folder"]
