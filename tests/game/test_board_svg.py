"""`board._repr_svg_()` shows what the diagram or the text says."""

import random
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

from plyground import Board, Piece, Squares, game, new_game

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.py"))
WORDS = '<script>&"</svg>'
BLACK, WHITE = "#22211f", "#f7f5ef"


def drawn(board):
    return ElementTree.fromstring(board._repr_svg_())


def texts(svg):
    return [each.text for each in svg.findall(".//{*}text")]


def circles(svg, fill):
    found = svg.findall(f".//{{*}}circle[@fill='{fill}']")
    return {(float(each.get("cx")), float(each.get("cy"))) for each in found}


@game
class Plain(NamedTuple):
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [0]

    def result(self, action):
        return self

    def terminal(self):
        return False

    def utility(self, player):
        return 0

    def player_name(self, player):
        return WORDS

    def __str__(self):
        return f"  {WORDS}\n\x1b[1m"


@game
class Declared(Plain):
    def diagram(self):
        return Squares(2, 1, pieces=[Piece(0, "<"), Piece(count=3)], labels=([WORDS, "b"], "1"))


def test_discs_stand_on_their_squares_and_the_last_is_ringed():
    svg = drawn(new_game("reversi", moves="f5"))
    assert circles(svg, BLACK) == {(4, 3), (3, 4), (4, 4), (5, 4)}
    assert circles(svg, WHITE) == {(3, 3)}
    assert circles(svg, "none") == {(5, 4)}
    assert texts(svg)[-2:] == ["Score: Black 4, White 1", "White to move"]


def test_a_game_for_one_ends_with_a_score():
    board = new_game("tetris:10x6")
    while board.legal_actions:
        board.push(board.legal_actions[0])
    assert texts(drawn(board))[-1] == "The score is 0"


def test_text_stays_text():
    assert texts(drawn(Board(Plain()))) == [f"  {WORDS}", "\\x1b[1m", None, f"{WORDS} to move"]
    assert texts(drawn(Board(Declared()))) == [WORDS, "b", "1", "<", "3", f"{WORDS} to move"]


@pytest.mark.parametrize(
    "name",
    ["reversi:6", "morris", "tictactoe", "gomoku", "tetris:10x6", *EXAMPLES],
    ids=lambda name: Path(name).name,
)
def test_a_game_is_drawn_from_its_start_to_its_end(name):
    board, rng = new_game(name), random.Random(0)
    assert texts(drawn(board))[-1].endswith(" to move")
    while board.legal_actions:
        board.push(rng.choice(board.legal_actions))
    assert not texts(drawn(board))[-1].endswith(" to move")
