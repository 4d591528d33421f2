"""Why a player puts a piece where it does: its best candidates, and what each is made of."""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from plyground.game import Board, Move
from plyground.games.tetris import features
from plyground.games.tetris.evaluation import LOST, Classic, Research
from plyground.games.tetris.events import Placed
from plyground.games.tetris.pieces import PIECE_CELLS, Cells
from plyground.games.tetris.planner import Planner
from plyground.games.tetris.rules import Tetris
from plyground.games.tetris.stream import Game, landing
from plyground.search.evaluator import push, reset
from plyground.search.results import ScoredMove
from plyground.search.scores import MAX_ESTIMATE

_CANDIDATES: Final = 5
_LOOKAHEAD_TERMS: Final = {"worst": "worst piece to come", "expected": "average piece to come"}
# The network has no terms to show, so these describe the stack instead.
_DESCRIPTIONS: Final = {
    "heights": features.summed_heights,
    "holes": features.holes,
    "bumpiness": features.bumpiness,
    "wells": features.wells,
}


class Term(NamedTuple):
    """A feature of the stack at the end of a line, and its part in the score."""

    name: str
    amount: float | None
    weight: float | None
    points: float | None


class Candidate(NamedTuple):
    """A placement that the player weighed."""

    move: Move
    cells: Cells
    next_cells: Cells  # where the next piece would follow, as the stack stands now
    score: float | None  # a sum of the terms, or None if the line loses
    risk: float | None  # in place of a score, where the network evaluates
    terms: list[Term]


def reasons(player: Planner, state: Tetris) -> list[Candidate]:
    """The player's choice, and then the best of the others."""
    board = Board(state)
    choice = player.analyse(board).moves[0]
    ranked = player.analyse(board, every_move=True).moves
    # Scored alone, a move has a whole beam to itself. One that then beats the choice does so by a
    # line that the player's own beam left out, and so was never weighed.
    others = [each for each in ranked if each.move != choice.move and each.score <= choice.score]
    return [_candidate(player, state, each) for each in [choice, *others][:_CANDIDATES]]


def _candidate(player: Planner, state: Tetris, scored: ScoredMove) -> Candidate:
    line = Board(state.as_seen(len(scored.line) - 1), scored.line)
    places = (scored.move, landing(state, Board(state).action_of(scored.move)))
    next_cells = _next_cells(state, scored.line)
    evaluator, end = player.evaluator_for(state), line.state
    if not isinstance(evaluator, Classic | Research):
        facts = [
            Term(name, of(end.GRID, end.stack), None, None) for name, of in _DESCRIPTIONS.items()
        ]
        return Candidate(*places, next_cells, None, -scored.score / MAX_ESTIMATE, facts)
    terms = _terms(evaluator, line)
    if scored.score < LOST / 2:
        return Candidate(*places, next_cells, None, None, terms)
    if name := _LOOKAHEAD_TERMS.get(player.lookahead):
        terms.append(Term(name, None, None, scored.score - _value(evaluator, line)))
    return Candidate(*places, next_cells, scored.score, None, terms)


def _next_cells(state: Tetris, line: Sequence[Move]) -> Cells:
    if len(line) == 1:
        return frozenset()
    placed = Game(state).place(line[0])[0]
    assert isinstance(placed, Placed)
    reach = state.GRID.HEIGHT + len(placed.cleared) + PIECE_CELLS
    kept_rows = [row for row in range(reach) if row not in placed.cleared]
    action = Board(placed.state.as_seen(0)).action_of(line[1])
    return frozenset((x, kept_rows[y]) for x, y in landing(placed.state, action))


def _terms(evaluator: Classic | Research, line: Board) -> list[Term]:
    """The terms of a linear evaluation. A weight of 1 for one feature gives its amount."""
    terms, names = [], evaluator.weights._fields
    for name, weight in zip(names, evaluator.weights, strict=True):
        if weight:
            alone: Any = type(evaluator.weights)(*(float(each == name) for each in names))
            amount = _value(evaluator._replace(weights=alone), line)
            terms.append(Term(name.replace("_", " "), amount, weight, amount * weight))
    return terms


def _value(evaluator: Classic | Research, line: Board) -> float:
    reset(evaluator, line.states[0])
    for ply, (state, move) in enumerate(zip(line.states, line.moves, strict=False)):
        push(evaluator, state, Board(state).action_of(move), ply)
    return evaluator.value(line.state, 0, len(line.moves))
