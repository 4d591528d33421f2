"""Builds the book from our own searches, along the lines on which least has been given away."""

import heapq
from typing import Final

import numpy as np

from plyground.game import Board, InputError
from plyground.search.engine import Engine
from plyground.training import Round
from plyground.training.run import Arrays

from .book import BOOK_FILE, Book, Key, book_of, key_of
from .rules import Reversi

_POSITIONS_PER_ROUND: Final = 16
# In discs. With it the book is wide near the start, and deep only on the best lines.
_COST_OF_A_PLY: Final = 0.4
_WORST_MOVE_KEPT: Final = 3.0


class BookBuilder:
    """A learner whose rounds each open a few more positions."""

    file_name = BOOK_FILE
    rounds = 32
    depth = 15

    def __init__(self, start: Reversi) -> None:
        if start.SIZE != Reversi.SIZE:
            raise InputError("the smaller boards have no book; choose reversi")

    def begin(self, seed: int) -> Arrays:
        return _arrays(Book({key_of(Reversi()): 0.0}, set()))

    def improve(self, memory: Arrays, this: Round) -> dict[str, float]:
        """Score every move of the likeliest unopened positions, and back the values up."""
        book = book_of(**memory)
        values, leaves = dict(book.values), _likeliest_leaves(book)
        for scored in this.run(self._scored_children, leaves):
            values = scored | values
        book = Book(values, book.opened | set(leaves))
        # A position has more discs than any that leads to it.
        for key in sorted(book.opened, key=lambda key: Reversi(*key).moves_left()):
            values[key] = max(book.scores(Reversi(*key)).values())
        memory.update(_arrays(book))
        plies = Reversi().moves_left() - min(Reversi(*key).moves_left() for key in values)
        start = round(values[key_of(Reversi())], 2)
        return {"positions": len(book.opened), "longest line": plies, "first value": start}

    def weights(self, memory: Arrays) -> Arrays:
        """The book, less the moves that the engine would never choose."""
        book = book_of(**memory)
        kept = set(book.opened)
        for state in (Reversi(*key) for key in book.opened):
            least = book.values[key_of(state)] - _WORST_MOVE_KEPT
            good = (action for action, score in book.scores(state).items() if score >= least)
            kept.update(key_of(state.result(action)) for action in good)
        return _arrays(Book({key: book.values[key] for key in sorted(kept)}, book.opened))

    def _scored_children(self, key: Key) -> dict[Key, float]:
        board = Board(Reversi(*key))
        moves = Engine(depth=self.depth).analyse(board, every_move=True).moves
        actions = dict(zip(board.legal_moves, board.legal_actions, strict=True))
        return {key_of(board.state.result(actions[each.move])): -each.score for each in moves}


def _likeliest_leaves(book: Book) -> list[Key]:
    waiting, seen = [(0.0, key_of(Reversi()))], set()
    leaves: list[Key] = []
    while waiting and len(leaves) < _POSITIONS_PER_ROUND:
        cost, key = heapq.heappop(waiting)
        state = Reversi(*key)
        if key in seen or not state.legal():
            continue
        seen.add(key)
        if key not in book.opened:
            leaves.append(key)
        for action, score in book.scores(state).items():
            loss = book.values[key] - score
            heapq.heappush(waiting, (cost + loss + _COST_OF_A_PLY, key_of(state.result(action))))
    return leaves


def _arrays(book: Book) -> Arrays:
    return {
        "positions": np.array(list(book.values), np.int64),
        "values": np.array(list(book.values.values()), np.float32),
        "is_open": np.array([key in book.opened for key in book.values]),
    }
