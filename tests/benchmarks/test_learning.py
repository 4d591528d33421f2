"""The yardsticks of trained games."""

import random
from pathlib import Path

import pytest

from benchmarks import mistakes, pig
from plyground import new_game

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.extended
def test_perfect_pig_has_its_published_value_and_beats_holding_at_20():
    assert pig.perfect_chances(100)[:, 0, 0, 0].max() == pytest.approx(0.53059, abs=1e-5)
    figures = pig.against_both(
        EXAMPLES / "pig.py", lambda board: "hold" if board.state.pot >= 20 else "roll", 400
    )
    against_perfect, margin, against_itself, own_margin = (it.value for it in figures)
    # Neller and Presser give 58.74% and 47.76% to the player who begins.
    assert against_perfect == pytest.approx((100 - 58.74 + 47.76) / 2, abs=margin)
    assert against_itself == pytest.approx(50, abs=own_margin)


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
