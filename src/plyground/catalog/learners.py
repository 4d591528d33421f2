"""From a game to its learner."""

from typing import TYPE_CHECKING, Any

from plyground.catalog import ladders
from plyground.game.declaration import declaration_of

if TYPE_CHECKING:
    from plyground.training import Learner


def learner_for(start: Any) -> "Learner":
    """The learner on the game's declared model, or else on patterns of its cells."""
    from plyground.training.learner import SelfPlayLearner
    from plyground.training.patterns.model import PatternModel

    declaration = declaration_of(start)
    if declaration.learner is not None:
        learner: Learner = declaration.learner(start)
        return learner
    file_name = f"{ladders.key_of(start)}.{ladders.digest_of_rules(start)}.npz"
    return SelfPlayLearner(declaration.model(start) or PatternModel(start, file_name))
