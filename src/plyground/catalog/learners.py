"""From a game to its learner."""

from typing import TYPE_CHECKING, Any

from plyground.checking.features import problem_of_features
from plyground.game import RulesError
from plyground.game.declaration import declaration_of

if TYPE_CHECKING:
    from plyground.training import Learner


def learner_for(start: Any) -> "Learner":
    """The learner on the game's declared model, or else on patterns of its cells."""
    from plyground.training.learner import SelfPlayLearner
    from plyground.training.patterns.model import PatternModel

    if (model := declaration_of(start).model(start)) is not None:
        return SelfPlayLearner(model)
    if problem := problem_of_features(start):
        raise RulesError(problem)
    return SelfPlayLearner(PatternModel(start))
