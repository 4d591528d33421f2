"""A board's cells as files spell them."""

import functools

from plyground.games.tictactoe.rules import TicTacToe, empty_board
from plyground.records.quick_replay import Vocabulary, vocabulary_of


@functools.cache
def _cells_of(columns: int, rows: int, length: int) -> Vocabulary:
    board = empty_board(columns, rows, length)
    return Vocabulary.of(board, board.actions())


vocabulary_of.register(TicTacToe, lambda state: _cells_of(state.columns, state.rows, state.length))
