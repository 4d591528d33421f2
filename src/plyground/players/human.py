"""A person as a player."""

from plyground.game import Board, IllegalMoveError, InvalidMoveError, Move


class Human:
    """A person's seat. Interfaces ask in their own way. Called directly, it uses `input`."""

    def __call__(self, board: Board) -> Move:
        print(board)
        while True:
            try:
                return board.name_of(board.action_of(input("Your move: ")))
            except (InvalidMoveError, IllegalMoveError) as error:
                print(error)
