import random

import pytest

from plyground import InputError, analyse, new_game
from plyground.games.tictactoe.weights import SHIPPED_FILE, WEIGHTS
from plyground.games.tictactoe.windows import OpenWindows
from plyground.search.evaluator import best_evaluator, private_copy, textbook_evaluator
from tests.games.tictactoe.oracle import all_lines, name_of, stones_of

SHAPES = WEIGHTS.shipped(SHIPPED_FILE)


def shapes_at(cell, mine, theirs, size):
    """One for each direction, from the open lines through the cell."""
    counts = {}
    for line in all_lines(*size):
        if cell in line and line.isdisjoint(theirs) and cell not in mine:
            first, second = sorted((ord(each[0]), int(each[1:])) for each in line)[:2]
            direction = (second[0] - first[0], second[1] - first[1])
            counts.setdefault(direction, []).append(len(line & mine))
    shapes = []
    for stones in counts.values():
        ways = stones.count(max(stones))
        shapes.append([0, min(ways, 3), 3 + min(ways, 3), 6 + min(ways, 2), 9][max(stones)])
    return sorted(filter(None, shapes))


@pytest.mark.parametrize("size", [(9, 8, 5), (19, 5, 5), (5, 19, 5), (20, 20, 5)])
def test_the_shapes_keep_in_step_with_moves_made_and_taken_back(size):
    board, dice = new_game(name_of(size)), random.Random(1)
    evaluator, fresh = private_copy(SHAPES), private_copy(SHAPES)
    evaluator.reset(board.state)
    cells = dict(zip(board.legal_actions, board.legal_moves, strict=True))
    for _ in range(70):
        action = dice.choice(board.legal_actions)
        evaluator.push(board.state, action, len(board.moves))
        board.push(action)
        if board.outcome() or dice.random() < 0.3:
            board.pop()
        fresh.reset(board.state)
        assert evaluator.value(board.state, 0, len(board.moves)) == fresh.value(board.state, 0, 0)
    mine, theirs = stones_of(board)
    for cell, name in cells.items():
        for player, sides in ((board.turn, (mine, theirs)), (1 - board.turn, (theirs, mine))):
            digits = str(evaluator.crossing(cell, player)).replace("0", "")
            assert sorted(map(int, digits)) == shapes_at(name, *sides, size)


def test_only_the_engine_has_the_shapes_and_only_for_five_in_a_row(tmp_path):
    gomoku, other = new_game("gomoku"), new_game("tictactoe:9,9,4")
    assert best_evaluator(gomoku.state) is SHAPES
    assert isinstance(textbook_evaluator(gomoku.state), OpenWindows)
    assert isinstance(best_evaluator(other.state), OpenWindows)
    with pytest.raises(InputError, match="only five in a row"):
        analyse(other, player=f"engine,evaluate={tmp_path / 'gomoku.npz'}")
