import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import InputError, InvalidMoveError, InvalidPositionError, analyse, new_game, perft
from plyground.games.tictactoe.windows import open_windows
from plyground.search.evaluator import private_copy
from tests.games.tictactoe.oracle import all_lines, has_line, name_of

sizes = st.tuples(st.integers(1, 20), st.integers(1, 20), st.integers(1, 7)).filter(
    lambda size: size[2] <= max(size[:2])
)


def test_known_counts_of_3x3():
    positions, endings = set(), {1: 0, -1: 0, 0: 0}
    ways = {new_game("tictactoe").state: 1}
    while ways:
        positions |= ways.keys()
        following = {}
        for state, count in ways.items():
            if state.terminal():
                endings[state.utility(0)] += count
                continue
            for child in map(state.result, state.actions()):
                following[child] = following.get(child, 0) + count
        ways = following
    assert len(positions) == 5478
    assert endings == {1: 131_184, -1: 77_904, 0: 46_080}
    assert len({state.table_key() for state in positions}) == 765
    assert perft(new_game("tictactoe"), 9).leaves == 255_168
    assert analyse(new_game("tictactoe"), player="minimax,depth=9").nodes == 549_946


@given(size=sizes, seed=st.integers(0, 10**6))
@settings(max_examples=40)
def test_a_game_ends_with_the_first_line_and_its_text_reads_back(size, seed):
    board, dice = new_game(name_of(size)), random.Random(seed)
    order = dice.sample(board.legal_moves, size[0] * size[1])
    for count, move in enumerate(order, 1):
        board.push(board.state.STRIDE * (int(move[1:]) - 1) + ord(move[0]) - ord("a"))
        won = has_line(frozenset(order[:count][::-2]), size)
        assert board.state.terminal() == (won or count == len(order))
        if won:
            assert board.outcome().winner == (count - 1) % 2
            break
    assert board.moves == order[:count]
    board.pop()
    assert new_game(name_of(size), position=board.position()).state == board.state


def test_a_longer_line_wins_too():
    board = new_game("tictactoe:7,2,4", position="XXX-XX-/OO-OO-O", moves="d1")
    assert board.outcome().winner == 0


@pytest.mark.parametrize(
    "size", [(5, 5, 4), (7, 8, 5), (15, 15, 5), (19, 19, 6), (20, 20, 5), (19, 2, 3)]
)
def test_the_incremental_evaluation_equals_a_count_of_the_windows(size):
    board, dice = new_game(name_of(size)), random.Random(1)
    evaluator, worth = private_copy(open_windows(board.state)), {1: 100, 2: 30, 3: 6}

    def total(stones, others):
        lines = (line for line in all_lines(*size) if line & stones and not line & others)
        return sum(worth.get(len(line - stones), 1) for line in lines)

    evaluator.reset(board.state)
    for _ in range(60):
        action = dice.choice(board.legal_actions)
        evaluator.push(board.state, action, len(board.moves))
        board.push(action)
        if board.outcome() or dice.random() < 0.3:
            board.pop()
        mine, theirs = set(board.moves[-2::-2]), set(board.moves[::-2])
        expected = total(mine, theirs) * 5 // 4 - total(theirs, mine)
        assert evaluator.value(board.state, board.turn, len(board.moves)) == expected


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("tictactoe", (3, 3, 3)),
        ("TicTacToe:5,5", (5, 5, 4)),
        ("tictactoe:5x5", (5, 5, 4)),
        ("tictactoe:5,5,5", (5, 5, 5)),
        ("tictactoe:4, 3, 3", (4, 3, 3)),
        ("gomoku", (15, 15, 5)),
        ("gomoku:19", (19, 19, 5)),
    ],
)
def test_names(name, size):
    state = new_game(name).state
    assert (state.columns, state.rows, state.length) == size


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tictactoe:21,3,3", "1 to 20 columns"),
        ("tictactoe:0,3,3", "1 to 20 columns"),
        ("tictactoe:3,3,4", "1 to 3 stones"),
        ("tictactoe:3,3,0", "1 to 3 stones"),
        ("tictactoe:big", "columns,rows,line"),
        ("tictactoe:-3,3,3", "columns,rows,line"),
    ],
)
def test_impossible_sizes(name, cause):
    with pytest.raises(InputError, match=cause):
        new_game(name)


@pytest.mark.parametrize(
    ("name", "position", "cause"),
    [
        ("tictactoe", "XX-/---/---", "X has 2 stones and O has 0"),
        ("tictactoe", "OO-/---/---", "or one fewer"),
        ("tictactoe", "XXX/OOO/---", "O has a line"),
        ("tictactoe", "XXX/OO-/O-- X", "X has a line"),
        ("tictactoe", "X--/---", "2 rows"),
        ("tictactoe", "X--/-?-/---", "row 2"),
        ("tictactoe:7,3,3", "XXX-XXX/OO-OO--/-----O-", "no single last move"),
    ],
)
def test_impossible_positions(name, position, cause):
    with pytest.raises(InvalidPositionError, match=cause):
        new_game(name, position=position)


def test_text_as_people_type_it():
    clean = new_game("tictactoe", position="X-O/-X-/---").state
    assert new_game("tictactoe", position="x . o\r\n. x .\r\n. . .\r\n").state == clean
    assert new_game("tictactoe", moves="1. A1, c1 2. b2").state == clean
    assert new_game("gomoku", moves="h8h9j10").moves == ["h8", "h9", "j10"]
    with pytest.raises(InvalidMoveError, match="from a1 to c3"):
        new_game("tictactoe", moves="d1")
