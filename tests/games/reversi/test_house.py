import pytest

from plyground import analyse, new_game, play_game, player
from plyground.games.reversi.matrix import to_matrix
from tests.games.reversi import ray_oracle
from tests.search.test_agreement import random_board

CORNERS = {"a1", "h1", "a8", "h8"}


def expected_moves(name, text):
    turn, after = text[-1], ray_oracle.successors(text, 8)
    open_already = ray_oracle.successors(f"{text[:-1]}{ray_oracle.other(turn)}", 8).keys() & CORNERS

    def safety(move):
        opened = ray_oracle.successors(after[move], 8).keys() & CORNERS - open_already
        return 2 if move in CORNERS else 0 if opened else 1

    def discs(move):
        return after[move].split()[0].count(turn)

    rank = {
        "random": lambda move: 0,
        "greedy": discs,
        "corner-random": safety,
        "corner-greedy": lambda move: (safety(move), discs(move)),
    }[name]
    return {move for move in after if rank(move) == max(map(rank, after))}


@pytest.mark.parametrize("name", ["random", "greedy", "corner-random", "corner-greedy"])
def test_each_plays_all_of_its_best_moves_and_no_other(name):
    chooser = player(f"{name},seed=1")
    for seed in range(5):
        board = random_board(seed, 32 + 5 * seed)
        assert {chooser(board) for _ in range(120)} == expected_moves(name, board.position())


def test_classic_weighs_discs_corners_and_mobility():
    board = random_board(3, 40)

    def score(move):
        after = board.copy()
        after.push(move)
        mine = to_matrix(after) * (1 if board.turn else -1)
        cells, theirs = ray_oracle.read(after.position(), 8)
        moves = [
            len(ray_oracle.placements(cells, side)) for side in (ray_oracle.other(theirs), theirs)
        ]
        return 2 * mine.sum() + 7 * mine[::7, ::7].sum() + 3 * (moves[0] - moves[1])

    result = analyse(board, player="classic,depth=1,discs=2,corners=7,mobility=3", every_move=True)
    assert {each.move: each.score for each in result.moves} == {
        m: score(m) for m in board.legal_moves
    }


def test_classic_breaks_ties_at_random():
    assert len({player(f"classic,depth=2,seed={n}")(new_game("reversi")) for n in range(30)}) == 4


def test_the_engine_beats_classic_at_the_same_depth():
    wins = 0
    for seed in range(10):
        seats = ["engine,depth=4", f"classic,depth=4,seed={seed}"][:: 1 if seed % 2 else -1]
        wins += play_game(random_board(seed, 4), *seats).outcome().winner == 1 - seed % 2
    assert wins >= 7
