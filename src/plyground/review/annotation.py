"""Scores each move of a game beside the best one, at one depth."""

import math
import random
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final, NamedTuple, Self

from plyground.game import CHANCE, Board, InputError, Move, State, traits
from plyground.game.declaration import declaration_of
from plyground.game.hooks import MAX_UTILITY, largest_utility
from plyground.native import defines, hash_fields
from plyground.records import Record
from plyground.search.engine import DEFAULT_HASH_MEGABYTES, Engine
from plyground.search.evaluator import best_evaluator, has_evaluation, reset
from plyground.search.limits import Limit
from plyground.search.results import Analysis, ScoredMove
from plyground.search.trained import weights_for
from plyground.validation import positive

# A lead of this part of the largest margin counts as one spread.
_SPREAD_OF_MARGIN: Final = 1 / 3
_SAMPLE_GAMES: Final = 8
_SAMPLE_PLIES: Final = 40
# So many times the usual size of an estimate in random play counts as one spread.
_SPREAD_OF_ESTIMATE: Final = 3
_REMEMBERED_STARTS: Final = 64

# Measuring the usual estimate can take longer than a shallow review.
_measured: dict[tuple[type, int], float] = {}
DEFAULT_SECONDS: Final = 10.0

_MAX_SECONDS: Final = 10**6
_DIGITS: Final = 3
# In shares of one position's time. What a position takes beyond its share, the later ones lack.
_FINDING_THE_BEST: Final = 0.7
_COMPARING: Final = 2.5
# Exact values are worth most, so the next position back may take this part of all that is left.
_SOLVING_ON: Final = 0.2
_LEAST_SECONDS: Final = 0.01
# However short the time or busy the machine, no move is judged at less than this.
_LEAST_DEPTH: Final = 2


class Scale(NamedTuple):
    """A game's scale, which turns estimates and results into values that can be compared."""

    counts_margins: bool  # estimates are in the utility's units, such as discs
    spread: float  # the lead that is worth an 88% chance
    is_expected: bool = False  # estimates are expected utilities, and `spread` is that of a win

    @classmethod
    def of(cls, start: State) -> Self:
        """The scale for a game, from its rules and its evaluator alone."""
        largest, averages = largest_utility(start), traits(start).maximises_utility
        has_margins = largest > 1 and defines(start, "moves_left")
        if (weights := weights_for(start)) and not weights.counts_margins:
            return cls(False, weights.unit, is_expected=True)
        if not (averages or has_evaluation(start)):
            return cls(False, 1, is_expected=True)  # the mean result of random games
        if 0 < largest < MAX_UTILITY and (has_margins or averages):
            return cls(True, largest * _SPREAD_OF_MARGIN if largest > 1 else largest)
        if weights:
            return cls(True, weights.unit)
        return cls(averages, _SPREAD_OF_ESTIMATE * _usual_estimate(start))

    def value(self, move: ScoredMove) -> float:
        """A score in the utility's units. If only winning counts, it lies within -1 and 1."""
        is_utility = self.counts_margins or self.is_expected or move.exact or move.proven
        return move.score if is_utility else math.tanh(move.score / self.spread)

    def chance(self, value: float) -> float:
        """How well a side stands with this value, from 0 for lost to 1 for won."""
        if self.counts_margins:
            return (1 + math.tanh(value / self.spread)) / 2
        return (1 + max(-1, min(value / self.spread if self.is_expected else value, 1))) / 2


def _usual_estimate(start: State) -> float:
    # A state with a list in it has no hash of Python's.
    key = type(start), hash_fields(start)
    if (estimate := _measured.get(key)) is None:
        if len(_measured) >= _REMEMBERED_STARTS:
            _measured.clear()
        estimate = _measured[key] = _measure(start)
    return estimate


def _measure(start: State) -> float:
    evaluator, rng, sizes = best_evaluator(start), random.Random(0), []
    for _ in range(_SAMPLE_GAMES):
        board = Board(start)
        for _ in range(_SAMPLE_PLIES):
            if not board.legal_actions:
                break
            if board.turn != CHANCE:
                reset(evaluator, board.state)
                sizes.append(abs(evaluator.value(board.state, board.turn, 0)))
            board.push(rng.choice(board.legal_actions))
    return statistics.median([size for size in sizes if size] or [1])


class Note(NamedTuple):
    """One move of the game. Values are for the side that made it."""

    ply: int  # from 1
    side: int
    move: Move
    value: float
    best: Move
    best_value: float
    line: Sequence[Move]  # the play that is expected from the best move on
    loss: float
    exact: bool  # both values are those of perfect play
    depth: int
    forced: bool
    chance: float  # the value as the side's prospects, from 0 to 1
    best_chance: float


class Reviewer:
    """An engine with a budget for each game: seconds in all, or a depth for every move."""

    def __init__(
        self,
        *,
        time: float | None = None,
        depth: int | None = None,
        threads: int | None = None,
        hash: float = DEFAULT_HASH_MEGABYTES,
    ) -> None:
        if time is not None and depth is not None:
            raise InputError("give a review a time or a depth, not both")
        self._seconds = DEFAULT_SECONDS if time is None else positive("time", time, _MAX_SECONDS)
        self._fixed = None if depth is None else Limit(depth=depth)
        self._engine = Engine(threads=threads, hash=hash, book="off")
        self._engine.scores_by_playouts = True
        self._left, self._is_blind = 0.0, False

    def prepare(self, record: Record) -> None:
        """Refuse a game that cannot be reviewed, and compile the search for one that can."""
        if traits(record.start).players != 2:
            raise InputError(f"a review compares two players, and {record.game} is for one")
        board = Board(record.start)
        while board.legal_actions and board.turn == CHANCE:
            board.push(board.legal_actions[0])
        if board.legal_actions:
            self._engine.analyse(board, Limit(depth=1))

    def annotate(self, record: Record) -> list[Note]:
        """A note for each move that a player made."""
        return sorted(self.notes_from_the_end(record))

    def notes_from_the_end(self, record: Record) -> Iterator[Note]:
        """Each note as it is made. A solved position gives the value of the move that led to it."""
        self.prepare(record)
        self._scale, board = Scale.of(record.start), record.board()
        outcome = board.outcome()
        solved = outcome and outcome.utility  # the first player's exact value on the board
        self._left, self._is_blind = self._seconds, not has_evaluation(record.start)
        for ply in range(len(record.moves), 0, -1):
            move = board.pop()
            # A record may play on past a draw by history, where no move can be searched.
            if board.turn == CHANCE or not board.legal_actions:
                solved = None
            else:
                sign = -1 if board.turn else 1
                known = None if solved is None else sign * solved
                played, best, depth = self._compare(board, move, known, plies=ply)
                yield _note(ply, board, self._scale, played, best, depth)
                solved = sign * best.score if best.exact else None

    def _compare(
        self, board: Board, move: Move, known: float | None, plies: int
    ) -> tuple[ScoredMove, ScoredMove, int]:
        """The played move, whose exact value may be known, the best one, and their depth."""
        left = max(self._left, _LEAST_SECONDS)
        share = left / plies
        seconds = max(share * _FINDING_THE_BEST, 0 if known is None else left * _SOLVING_ON)
        found = self._search(board, Limit(seconds))
        best = found.moves[0]
        if best.move == move:
            if known is not None and not best.exact and self._scale.counts_margins:
                best = replace(best, score=known)
            return best, best, found.depth
        # An exact value holds at any depth, so only the played move is left to score.
        if best.exact and known is not None:
            return ScoredMove(move, known, True, None, None, (move,)), best, found.depth
        if best.exact:
            alone = self._search(board, Limit(share * _COMPARING), [move])
            return alone.moves[0], best, alone.depth
        # Random games are shared evenly between the two moves, and need no common depth.
        depth = None if self._is_blind else found.depth
        pair = self._search(
            board, Limit(max(seconds, share * _COMPARING), depth), [best.move, move]
        )
        played, best = sorted(pair.moves, key=lambda each: each.move != move)
        is_sound = _is_no_worse_by_the_book(board, move, best.move)
        return played, played if is_sound else best, pair.depth

    def _search(self, board: Board, limit: Limit, moves: Sequence[Move] = ()) -> Analysis:
        """The best move, or else these moves at the greatest depth that all of them reached."""
        subject = board.restricted_to(moves) if moves else board
        for attempt in (self._fixed or limit, Limit(depth=_LEAST_DEPTH)):
            results = list(self._engine.analysis(subject, attempt, every_move=bool(moves)))
            self._left -= results[-1].seconds
            # "A win by 2 or more", from a solver that ran out of time, says less than an estimate.
            while len(results) > 1 and self._scale.counts_margins and _is_a_bound(results[-1]):
                results.pop()
            if self._is_blind and results[-1].depth:
                return results[-1]
            # A later result of the same depth may have solved one of the moves and not the other.
            result = max(results, key=_completeness) if moves else results[-1]
            if self._fixed or _completeness(result) >= (False, _LEAST_DEPTH):
                break
        return result


def _is_a_bound(result: Analysis) -> bool:
    return result.proven is not None and not result.exact


def _is_no_worse_by_the_book(board: Board, move: Move, other: Move) -> bool:
    """Whether the book rates the move as highly as the other. It looks deeper than a review."""
    scores = declaration_of(board.state).book(board.state)
    own, others = (scores.get(board.action_of(each)) for each in (move, other))
    return own is not None and others is not None and own >= others


def _completeness(result: Analysis) -> tuple[bool, int]:
    return all(move.exact for move in result.moves), result.depth


def _note(
    ply: int, board: Board, scale: Scale, played: ScoredMove, best: ScoredMove, depth: int
) -> Note:
    value, best_value = (round(scale.value(each), _DIGITS) or 0 for each in (played, best))
    exact = played.exact and best.exact
    if value >= best_value and (exact or not best.exact):
        best, best_value = played, value
    value = min(value, best_value)
    return Note(
        ply=ply,
        side=board.turn,
        move=played.move,
        value=value,
        best=best.move,
        best_value=best_value,
        line=list(best.line),
        loss=round(best_value - value, _DIGITS),
        exact=exact,
        depth=depth,
        forced=len(board.legal_actions) == 1,
        chance=round(scale.chance(value), _DIGITS),
        best_chance=round(scale.chance(best_value), _DIGITS),
    )
