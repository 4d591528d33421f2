"""Morris's key for the explorer: the same for the board turned or mirrored."""

from plyground.explorer.keys import KeyFunction
from plyground.games.morris.bitboards import RING
from plyground.games.morris.numbering import image
from plyground.games.morris.rules import Morris
from plyground.native import hash_fields


def _key(state: Morris) -> int:
    """Swapping the inner ring with the outer keeps the rules too, but no player sees it so."""
    least = (state.mine, state.theirs)
    for turning in range(1, RING):
        turned = (image(state.mine, turning), image(state.theirs, turning))
        least = turned if turned < least else least
    return hash_fields((least, state.my_hand, state.their_hand, state.turn))


def key_for(state: Morris) -> KeyFunction:
    """The same function serves every variant."""
    return _key
