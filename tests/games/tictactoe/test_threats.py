import pytest

from tests.games.tictactoe.oracle import quiet_board, stones_of, wins_by_fours

ANY_LENGTH = 99


@pytest.mark.parametrize(("size", "plies"), [((8, 7, 5), 22), ((8, 5, 4), 8), ((16, 3, 4), 12)])
def test_a_win_by_fours_is_real_and_every_move_that_is_left_out_loses(size, plies):
    wins = defences = 0
    for seed in range(30):
        board = quiet_board(size, seed, plies)
        mine, theirs = stones_of(board)
        vital = set(map(board.name_of, board.state.vital_actions()))
        if first := list(map(board.name_of, board.state.forcing_actions())):
            wins += 1
            assert wins_by_fours(mine, theirs, size, ANY_LENGTH)
            assert first[0] in vital
        elif board.state.forced():
            defences += 1
            for move in set(board.legal_moves) - vital:
                assert wins_by_fours(theirs, mine | {move}, size, ANY_LENGTH)
    assert min(wins, defences) > 0
