"""The yardsticks of trained games."""

import random
import statistics
from pathlib import Path

import pytest

from benchmarks import mistakes, pig
from plyground import Board, new_game, solve

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.extended
def test_the_chances_at_pig_agree_with_the_solver_and_with_counting_wins():
    rules, rng = f"{EXAMPLES / 'pig.py'},goal=20", random.Random(0)
    chances, start = pig.perfect_chances(20), new_game(rules).state
    assert 2 * chances[:, 0, 0, 0].max() - 1 == pytest.approx(solve(Board(start)).value, abs=1e-4)

    def timid(state):
        return int(state.pot > 0)

    def wins(side):
        state = start
        while not state.terminal():
            best = chances[:, state.scores[state.turn], state.scores[1 - state.turn], state.pot]
            choice = timid(state) if state.turn == side else best.argmax()
            state = state.result(rng.randint(1, 6) if state.rolling else choice)
        return state.turn == side

    estimate, margin, *_ = pig.against_both(rules, lambda board: timid(board.state), 300)
    counted = 100 * statistics.fmean(wins(game % 2) for game in range(10_000))
    assert counted < 40
    assert estimate.value == pytest.approx(counted, abs=margin.value + 1)


def test_a_mistake_is_a_move_with_a_worse_result_than_another(tmp_path):
    file = tmp_path / "positions.tsv"
    file.write_text(
        "4\td w l l l l l\n44\td l l d l l l\n444\tl l l l l l l\n4444\tl d l l l l l\n"
    )
    assert mistakes.share_of_mistakes(EXAMPLES / "connect_four.py", file, lambda board: "1") == 0.5


@pytest.mark.extended
@pytest.mark.parametrize("example", ["connect_four", "hex", "kalah", "ultimate", "draughts"])
def test_openspiel_plays_the_same_games_as_our_examples(example):
    from benchmarks.peers.openspiel_player import OpenSpielMcts

    peer, rng, won = OpenSpielMcts(example, 0.002), random.Random(0), 0
    for _ in range(3):
        board = new_game(EXAMPLES / f"{example}.py")
        while board.outcome() is None and (move := peer(board)) is not None:
            board.push(rng.choice(board.legal_actions) if board.turn else move)
        assert peer(board) is None or board.draw_by_history
        won += bool(board.outcome()) and board.outcome().winner == 0
    assert won > 0
