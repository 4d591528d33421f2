import pytest

from plyground import InputError, new_game, player
from plyground.players.clock import Clock


@pytest.mark.parametrize("start", [Clock(0.5), Clock(10), Clock(1, 0.1), Clock(0.2, 1), Clock(300)])
def test_a_game_uses_most_of_its_clock_and_never_all(start):
    board, clock, mover, spent = new_game("reversi"), start, player("random,seed=1"), 0
    while board.outcome() is None:
        if board.turn == 0:
            seconds = clock.allot(board) + 0.003
            assert seconds < clock.seconds
            clock, spent = clock.after(seconds), spent + seconds
        board.push(mover(board))
    assert spent > 0.7 * (start.seconds + 30 * start.increment)


def test_the_engine_spends_its_own_clock_and_starts_each_game_afresh(monkeypatch):
    board, seen = new_game("reversi"), []
    engine = player("engine,clock=100,increment=5,depth=1", board)
    monkeypatch.setattr(Clock, "allot", lambda clock, board: seen.append(clock.seconds) or 1)
    for _ in range(2):
        board.push(engine(board))
    engine(new_game("reversi"))
    assert seen[0] == seen[2] == 100
    assert 100 < seen[1] < 105


@pytest.mark.parametrize(
    "options", ["clock=0", "clock=soon", "clock=5,increment=-1", "increment=1"]
)
def test_a_bad_clock_is_refused(options):
    with pytest.raises(InputError, match=r"clock|increment"):
        player(f"engine,{options}")


def test_a_clock_that_is_down_to_its_reserve_still_has_time_to_solve_the_last_moves():
    board, mover = new_game("reversi"), player("random,seed=1")
    while board.state.moves_left() > 16:
        board.push(mover(board))
    assert 0.005 < Clock(0.1).allot(board) < 0.05
