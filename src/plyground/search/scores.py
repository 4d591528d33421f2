"""One integer scale for estimates and proven results.

An estimate is a fixed-point number. A proven win lies above every estimate, ranked by its margin
and then by how soon it comes. A loss is the negative of a win, and a draw is 0.

With chance or with one player, a sure win is not worth more than its utility, so there a finished
game is scored as an estimate is, and scores can be averaged.
"""

from typing import Final

from plyground.game.contract import State, traits
from plyground.game.errors import RulesError
from plyground.game.hooks import MAX_UTILITY

MAX_PLIES: Final = 2048
UNIT: Final = 10**6
MAX_ESTIMATE: Final = 10**12
WIN: Final = MAX_ESTIMATE * UNIT + 1
INFINITY: Final = 2 * WIN + MAX_UTILITY * UNIT * MAX_PLIES


def estimate_score(estimate: float) -> int:
    """The score of an estimate. One beyond the limit, or infinite, counts as the limit."""
    if estimate != estimate:
        raise RulesError("an estimate or a utility is not a number (NaN)")
    if isinstance(estimate, float):
        return round(max(-MAX_ESTIMATE, min(estimate, MAX_ESTIMATE)) * UNIT)
    return max(-MAX_ESTIMATE, min(int(estimate), MAX_ESTIMATE)) * UNIT


def final_score(utility: float, ply: int) -> int:
    """The score of a game that ends so many plies from the root."""
    margin = estimate_score(utility)
    if margin == 0:
        return 0
    if abs(margin) > MAX_UTILITY * UNIT:
        raise RulesError("a utility lies beyond the limit of 1,000,000,000 either way")
    rank = WIN + (abs(margin) + 1) * MAX_PLIES - 1 - ply
    return rank if margin > 0 else -rank


def ending_score(state: State, player: int, ply: int) -> int:
    """The player's score for a finished game."""
    utility = state.utility(player)
    return estimate_score(utility) if traits(state).maximises_utility else final_score(utility, ply)


def cursed_score(plies: int) -> int:
    """The score of a table's win that a draw by history may forestall: the highest of estimates."""
    return WIN - 1 - plies


def is_cursed(score: int) -> bool:
    """Whether a search with tables has found such a win, or such a loss."""
    return cursed_score(MAX_PLIES) < abs(score) < cursed_score(0)


def is_decided(score: int) -> bool:
    """Whether the score is a proven win or loss."""
    return WIN <= abs(score) < INFINITY


def is_certain(score: int, largest_utility: float) -> bool:
    """Whether the score is a proven win or loss by a margin that cannot be exceeded."""
    return is_decided(score) and abs(value_of(score)) >= largest_utility


def sooner(score: int, plies: int) -> int:
    """The same result, that many plies nearer. An estimate stays as it is."""
    if not is_decided(score):
        return score
    return score + plies if score > 0 else score - plies


def plies_to_end(score: int) -> int:
    """How far away a proven win or loss is."""
    return MAX_PLIES - 1 - (abs(score) - WIN) % MAX_PLIES


def unranked(score: int) -> int:
    """The score as an estimate: of a proven win or loss, only the margin is left."""
    if not is_decided(score):
        return score
    margin = (abs(score) - WIN) // MAX_PLIES
    return margin if score > 0 else -margin


def value_of(score: int) -> float:
    """The estimate or the utility behind a score: an int where it is whole."""
    score = unranked(score)
    return score / UNIT if score % UNIT else score // UNIT
