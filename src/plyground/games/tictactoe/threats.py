"""Wins by one four after another, and the cells that may stop them.

Whatever the length of a line, a four is one that is a stone short, and so forces the reply.
"""

from typing import TYPE_CHECKING, Final, NamedTuple

from plyground.game.hooks import play
from plyground.native import outlined
from plyground.native.wide import join_words, wide_bit, wide_lowest_bit

from . import lines
from .lines import Side, in_any_direction, lowest

if TYPE_CHECKING:
    from .rules import Large

# One search tries no more fours than this, so that the engine can always stop in time.
_MOST_TRIES: Final = 200
_ANYWHERE: Final = -1


class Attack(NamedTuple):
    """A series of fours that wins. If none was found, it has no cells."""

    first: int  # the cell to play now
    cells: int  # all that either side plays, and those that then complete a line
    replies: int  # the defender's among them
    tries_left: int


def win_by_fours(state: "Large") -> Attack:
    """A win for the side to move, which has no four yet. It may miss one, but invents none."""
    return _attack(state, _ANYWHERE, _MOST_TRIES)


def defences(state: "Large") -> int:
    """Cells outside which every move loses by fours, or none. Neither side has a four yet."""
    passed = state.passed()
    attack = win_by_fours(passed)
    if attack.cells == 0:
        return attack.cells
    cells = attack.cells if attack.replies else _against_every_double(passed, attack)
    # A stone elsewhere helps only if it makes a four, at once or with the forced replies.
    stones, empty = join_words(state.mine), join_words(state.empty)
    helped = Side(stones | attack.replies, empty ^ attack.replies, state.length, state.STRIDE)
    return cells | in_any_direction(lines.nearly_winning, helped)


def _against_every_double(state: "Large", attack: Attack) -> int:
    """The cells that stop all the moves that would win in two places. If none does, any one."""
    cells = attack.cells
    for cell in lines.cells_of(lines.fours(state.side(state.mine))[1]):
        wins = join_words(state.result(cell).their_wins)
        if wins != lowest(wins):
            cells &= wins | wide_bit(cell, state.empty)
    return cells if cells else attack.first


@outlined
def _attack(state: "Large", last: int, tries: int) -> Attack:
    untried, doubles = lines.fours(state.side(state.mine))
    must_block, nothing = join_words(state.their_wins), untried ^ untried
    if must_block:
        untried &= must_block if must_block == lowest(must_block) else nothing
    if untried == 0:
        return Attack(nothing, nothing, nothing, tries)
    while untried and tries > 0:
        stone = lowest(untried & doubles if untried & doubles else untried)
        untried ^= stone
        cell = wide_lowest_bit(stone)
        # Fours that have nothing to do with each other would be tried in every order.
        if not (last == _ANYWHERE or must_block or stone & doubles or _in_line(state, cell, last)):
            continue
        after = play(state, cell)
        reply = join_words(after.their_wins)
        if reply != lowest(reply):
            return Attack(stone, stone | reply, nothing, tries)
        rest = _attack(play(after, wide_lowest_bit(reply)), cell, tries - 1)
        tries = rest.tries_left
        if rest.cells:
            return Attack(stone, rest.cells | stone | reply, rest.replies | reply, tries)
    return Attack(nothing, nothing, nothing, tries)


def _in_line(state: "Large", cell: int, other: int) -> bool:
    down = abs(cell // state.STRIDE - other // state.STRIDE)
    across = abs(cell % state.STRIDE - other % state.STRIDE)
    return max(down, across) < state.length and (down == across or min(down, across) == 0)
