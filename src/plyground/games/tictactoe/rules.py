"""Tic-tac-toe as m,n,k: the first to put k stones in a line on m columns and n rows wins.

The size is part of the state, so the rules compile once for each of four widths of bitboard.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple, Self

from plyground.game import InputError, InvalidPositionError, game
from plyground.game.diagram import Diagram
from plyground.game.picture import Picture
from plyground.games.symmetry import least_image
from plyground.native import hash_fields, wrap
from plyground.native.bits import WORD_BITS
from plyground.native.wide import join_words, split_words, wide_bit, wide_popcount

from . import lines, notation, threats
from .lines import Side, cells_of, in_any_direction
from .notation import MAX_SIZE as MAX_SIZE

GOMOKU_LENGTH: Final = 5
# The bits of a symmetry's number.
_MIRRORED, _UPSIDE_DOWN, _TRANSPOSED = 1, 2, 4
_SYMMETRIES_OF_A_SQUARE: Final = 8

Bitboard = tuple[int, ...]


class _Position(NamedTuple):
    mine: Bitboard
    theirs: Bitboard
    empty: Bitboard
    my_wins: Bitboard  # the cells that would complete a line
    their_wins: Bitboard
    columns: int
    rows: int
    length: int
    turn: int
    is_lost: bool  # by the side to move


@game
class TicTacToe(_Position):
    """The stones of the side to move and of the other. An action is `STRIDE * row + column`."""

    __slots__ = ()

    STRIDE = 20
    WORDS = 6
    MAX_UTILITY = 1

    def side(self, stones: Bitboard) -> Side:
        """The board as the owner of the stones sees it."""
        return Side(join_words(stones), join_words(self.empty), self.length, self.STRIDE)

    def player(self) -> int:
        return self.turn

    def actions(self) -> Iterator[int]:
        return cells_of(join_words(self.empty))

    def result(self, action: int) -> Self:
        like, stone = self.empty, wide_bit(action, self.empty)
        mine, empty = join_words(self.mine) | stone, join_words(self.empty) & ~stone
        wins = in_any_direction(lines.winning, Side(mine, empty, self.length, self.STRIDE))
        return self.__class__(
            self.theirs,
            split_words(mine, like),
            split_words(empty, like),
            split_words(join_words(self.their_wins) & empty, like),
            split_words(wins, like),
            self.columns,
            self.rows,
            self.length,
            self.turn ^ 1,
            join_words(self.my_wins) & stone != 0,
        )

    def terminal(self) -> bool:
        return bool(self.is_lost) or join_words(self.empty) == 0

    def utility(self, player: int) -> int:
        if not self.is_lost:
            return 0
        return -1 if player == self.turn else 1

    def moves_left(self) -> int:
        return wide_popcount(join_words(self.empty))

    def action_count(self) -> int:
        return self.moves_left()

    def table_key(self) -> tuple[object, ...]:
        return self.mine, self.theirs, self.shape_number()

    def shape_number(self) -> int:
        """A different number for each size of board and line."""
        return (self.columns * (MAX_SIZE + 1) + self.rows) * (MAX_SIZE + 1) + self.length

    def is_threatened(self) -> bool:
        return join_words(self.their_wins) != 0 and join_words(self.my_wins) == 0

    def urgent(self) -> int:
        """One cell that wins, or else one that blocks a win, or else none."""
        cells = join_words(self.my_wins)
        if cells == 0:
            cells = join_words(self.their_wins)
        return lines.lowest(cells)

    def vital(self) -> int:
        """The cells of `vital_actions`. One on no open line is never the only best one."""
        cells = self.urgent()
        if cells == 0:
            cells = in_any_direction(lines.useful, self.side(self.mine))
            cells |= in_any_direction(lines.useful, self.side(self.theirs))
        return cells if cells else lines.lowest(join_words(self.empty))

    def vital_actions(self) -> Iterator[int]:
        return cells_of(self.vital())

    def forcing_actions(self) -> Iterator[int]:
        cells = self.urgent()
        return cells_of(
            cells if cells else in_any_direction(lines.threatening, self.side(self.mine))
        )

    def utility_bounds(self, alpha: int, beta: int) -> tuple[int, int]:
        if join_words(self.my_wins):
            return 1, 1
        if alpha >= 0 and lines.can_be_stopped(self.side(self.mine), True):
            return -1, 0
        if beta <= 0 and lines.can_be_stopped(self.side(self.theirs), False):
            return 0, 1
        return -1, 1

    @classmethod
    def with_stones(
        cls,
        crosses: int,
        noughts: int,
        columns: int,
        rows: int,
        length: int,
        turn: int | None = None,
    ) -> Self:
        """The position with these bitboards. Raises an error if no game can reach it.

        Unless the stones or `turn` show that O began, X did.
        """
        board = sum(((1 << columns) - 1) << cls.STRIDE * row for row in range(rows))
        empty = board & ~(crosses | noughts)
        lead = crosses.bit_count() - noughts.bit_count()
        if turn is None:
            has_won = in_any_direction(lines.completed, Side(crosses, empty, length, cls.STRIDE))
            turn = int(lead > 0 or (lead == 0 and has_won != 0))
        if lead not in (0, 1 if turn else -1):
            raise InvalidPositionError(
                f"X has {crosses.bit_count()} stones and O has {noughts.bit_count()}; "
                "the side to move has as many as the other, or one fewer"
            )
        mine, theirs = (
            Side(stones, empty, length, cls.STRIDE)
            for stones in ((noughts, crosses) if turn else (crosses, noughts))
        )
        is_lost = _has_just_won(theirs, mine, turn)
        wins = (in_any_direction(lines.winning, side) for side in (mine, theirs))
        like = (0,) * cls.WORDS
        boards = [split_words(each, like) for each in (mine.stones, theirs.stones, empty, *wins)]
        return cls._make([*boards, columns, rows, length, turn, is_lost])

    def all_actions(self) -> Iterator[int]:
        """Every cell."""
        return self.first_state().actions()

    def first_state(self) -> Self:
        """The empty board of this size."""
        return self.with_stones(0, 0, self.columns, self.rows, self.length)

    @property
    def grid(self) -> notation.Grid:
        """The size, and where the cells lie in the bitboards."""
        return notation.Grid(self.columns, self.rows, self.STRIDE)

    @property
    def stones(self) -> tuple[int, int]:
        """X's bitboard and O's."""
        mine, theirs = join_words(self.mine), join_words(self.theirs)
        return (theirs, mine) if self.turn else (mine, theirs)

    def from_text(self, text: str) -> Self:
        """Read a position of this size: the rows from row 1, joined by slashes."""
        crosses, noughts, turn = self.grid.read(text)
        return self.with_stones(crosses, noughts, self.columns, self.rows, self.length, turn)

    def position_text(self) -> str:
        crosses, noughts = self.stones
        is_unusual = self.turn and crosses.bit_count() == noughts.bit_count()
        return self.grid.write(crosses, noughts) + " O" * is_unusual

    def action_name(self, action: int) -> str:
        return notation.cell_names(self.STRIDE)[action]

    def normal_move(self, text: str) -> str:
        return self.grid.normal_move(text)

    def split_moves(self, text: str) -> list[str]:
        return notation.split_moves(text)

    def player_name(self, player: int) -> str:
        return notation.SYMBOLS[player]

    def diagram(self) -> Diagram:
        # Imported here, the drawing is no part of what is compiled.
        from .presentation import diagram

        return diagram(self)

    def picture(self) -> Picture:
        return self.grid.picture(*self.stones)

    def __str__(self) -> str:
        return self.picture().as_text()


def _has_just_won(mover: Side, other: Side, turn: int) -> bool:
    if in_any_direction(lines.completed, other):
        raise InvalidPositionError(
            f"{notation.SYMBOLS[turn]} has a line, "
            f"so {notation.SYMBOLS[turn ^ 1]} cannot have moved"
            " after it"
        )
    if not in_any_direction(lines.completed, mover):
        return False
    before = (mover._replace(stones=mover.stones ^ 1 << cell) for cell in cells_of(mover.stones))
    if all(in_any_direction(lines.completed, side) for side in before):
        raise InvalidPositionError(
            f"{notation.SYMBOLS[turn ^ 1]} has lines that no single last move can have made"
        )
    return True


@game
class Small(TicTacToe):
    """Up to 7 columns and 8 rows, in one word."""

    __slots__ = ()

    STRIDE = 8
    WORDS = 1
    SOLVER_REACH = 30

    def table_key(self) -> tuple[object, ...]:
        mine, theirs = least_image(self.mine[0], self.theirs[0], self.columns, self.rows)
        return mine, theirs, self.shape_number()


@game
class Large(TicTacToe):
    """Up to 19 by 19. On so large a board, the engine follows fours and stays near the stones."""

    __slots__ = ()

    def passed(self) -> Self:
        """The same stones with the other side to move."""
        return self._replace(
            mine=self.theirs,
            theirs=self.mine,
            my_wins=self.their_wins,
            their_wins=self.my_wins,
            turn=self.turn ^ 1,
        )

    def forced(self) -> int:
        """The only cells worth trying if either side has a four or a win by fours, or else none."""
        if cells := self.urgent():
            return cells
        if threats.win_by_fours(self).cells:
            # All the fours, among which a deeper search finds the quickest win.
            return lines.fours(self.side(self.mine))[0]
        return threats.defences(self)

    def vital_actions(self) -> Iterator[int]:
        cells = self.forced()
        return cells_of(cells if cells else self.vital())

    def forcing_actions(self) -> Iterator[int]:
        cells = self.urgent()
        return cells_of(cells if cells else threats.win_by_fours(self).first)

    def likely_actions(self) -> Iterator[int]:
        cells = self.forced()
        if cells == 0:
            mine, theirs = self.side(self.mine), self.side(self.theirs)
            both = Side(mine.stones | theirs.stones, mine.empty, self.length, self.STRIDE)
            cells = in_any_direction(lines.adjacent, both)
            cells |= in_any_direction(lines.building, mine) | in_any_direction(
                lines.building, theirs
            )
        if cells == 0:
            cells = wide_bit(self.rows // 2 * self.STRIDE + self.columns // 2, self.empty)
        return cells_of(cells)


@game
class Medium(Large):
    """Up to 15 columns and 16 rows, in four words."""

    __slots__ = ()

    STRIDE = 16
    WORDS = 4


@game
class Largest(Large):
    """Up to 20 by 20, the board of Gomocup's freestyle league, in seven words."""

    __slots__ = ()

    STRIDE = MAX_SIZE + 1
    WORDS = 7


def empty_board(columns: int, rows: int, length: int) -> TicTacToe:
    """The first state, in the narrowest bitboards that hold it."""
    if not (1 <= columns <= MAX_SIZE and 1 <= rows <= MAX_SIZE):
        raise InputError(f"a board has 1 to {MAX_SIZE} columns and rows, not {columns} by {rows}")
    if not 1 <= length <= max(columns, rows):
        raise InputError(
            f"a line on {columns} by {rows} has 1 to {max(columns, rows)} stones, not {length}"
        )
    rules = next(
        rules
        for rules in (Small, Medium, Large, Largest)
        if columns < rules.STRIDE and rows * rules.STRIDE <= rules.WORDS * WORD_BITS
    )
    return rules.with_stones(0, 0, columns, rows, length)


def _image_key(state: Large, stones: tuple[int, ...], side: int, symmetry: int) -> int:
    total = 0
    for cell in cells_of(join_words(stones)):
        row, column = cell // state.STRIDE, cell % state.STRIDE
        column = state.columns - 1 - column if symmetry & _MIRRORED else column
        row = state.rows - 1 - row if symmetry & _UPSIDE_DOWN else row
        place = (column, row, side) if symmetry & _TRANSPOSED else (row, column, side)
        total = wrap(total + hash_fields(place))
    return total


def symmetric_key(state: Large) -> int:
    """The explorer's hash of a position, which is the same for all its mirror images."""
    least = 0
    for symmetry in range(_SYMMETRIES_OF_A_SQUARE if state.columns == state.rows else _TRANSPOSED):
        mine = _image_key(state, state.mine, 0, symmetry)
        key = hash_fields((mine, _image_key(state, state.theirs, 1, symmetry), state.turn))
        least = key if symmetry == 0 or key < least else least
    return least
