"""A declared board: its geometry, its pieces, its names and its text."""

import random
import re
from pathlib import Path

import pytest

from plyground import (
    Board,
    Graph,
    Hexagons,
    IllegalMoveError,
    InvalidPositionError,
    Piece,
    Points,
    RulesError,
    Squares,
    Wall,
    match,
    new_game,
    plain_python,
)
from plyground.game.diagram import MovePath
from plyground.game.diagram.text import plain_text
from plyground.game.picture import Picture, Square
from plyground.game.presentation import diagram_of
from tests.board_games import Fences, Honeycomb, Lines, Triangle
from tests.toy_games import Nim

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("diagram", "places", "links", "symmetries"),
    [
        (Squares(4, 3, symmetries=["mirror", "flip"]), 12, 17, 4),
        (Squares(3, 3, diagonals=True, symmetries=["mirror", "quarter turn"]), 9, 20, 8),
        (Points(3, 3, without=[(1, 1)], symmetries="diagonal"), 8, 8, 2),
        (Hexagons(11, 11, symmetries=["half turn"]), 121, 320, 2),
        (Hexagons(5, symmetries=["sixth turn", "flip"]), 61, 156, 12),
        (Triangle().diagram(), 4, 6, 3),
        (new_game("morris").state.diagram(), 24, 32, 8),
        (Graph({1: (0, 0), 2: (5, 0), 3: (7, 9)}, ["1 2 3"], symmetries=[list("321")]), 3, 2, 2),
    ],
)
def test_a_board_has_the_known_numbers_of_places_neighbours_and_symmetries(
    diagram, places, links, symmetries
):
    assert len(diagram.neighbours) == places
    assert sum(map(len, diagram.neighbours)) == 2 * links
    assert len(diagram.symmetries) == symmetries


def test_the_neighbours_in_hex_are_those_of_its_rules():
    state = new_game(EXAMPLES / "hex.py").state
    own = type(state).terminal.__globals__["NEIGHBOURS"]
    assert list(state.diagram().neighbours) == [tuple(sorted(each)) for each in own]


@pytest.mark.parametrize(
    "options",
    [
        {"pieces": [None, 0, None, None, None, 1]},
        {"pieces": [(None, 0, None), (None, None, 1)]},
        {"pieces": {"b1": 0, (1, 2): Piece(1)}},
        {"pieces": lambda row, column: {(0, 1): False, (1, 2): True}.get((row, column))},
        {"pieces": [".x.", "..o"], "legend": {".": None, "x": 0, "o": 1}},
        {"pieces": (each for each in [0, 1, 0, 0, 0, -1]), "legend": {0: None, 1: 0, -1: 1}},
    ],
)
def test_pieces_may_be_given_in_any_usual_form(options):
    assert plain_text(Squares(3, 2, **options)) == "   a  b  c\n1  -  X  -\n2  -  -  O"


def test_rows_may_count_from_the_bottom():
    diagram = Squares(2, 2, upward=True, pieces=[0, None, None, Piece(1, "knight")])
    assert plain_text(diagram) == "   a  b\n2  -  n\n1  X  -"


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Squares(3, 3, piece=[]), "no option 'piece'; choose pieces"),
        (lambda: Squares(3, 3, style="wood"), "no style 'wood' here; choose discs"),
        (lambda: Squares(3, 3, pieces=[0] * 8).pieces, "8 entries for 9 places"),
        (lambda: Squares(1, 2, pieces=[0, 2]).pieces, "on a2 has 2: .* `legend`"),
        (lambda: Squares(1, 1, pieces="x", legend={".": None}).pieces, "'x', which `legend` lacks"),
        (lambda: Squares(2, 2, pieces=lambda at: 0).pieces, r"called with \(row, column\)"),
        (lambda: Squares(2, 2, touches=lambda at: (2, 0)).path(0), r"\(2, 0\) is not a place"),
        (lambda: Squares(2, 2, touches=lambda at: Wall(0, 3), walls=[]).path(0), "no wall a1:b2"),
        (lambda: Squares(3, 2, symmetries=["quarter turn"]).symmetries, "onto itself"),
        (
            lambda: Squares(3, 1, symmetries=[[1, 0, 2]]).symmetries,
            "parts the neighbours b1 and c1",
        ),
        (lambda: Squares(10**5, 10**5), "2,500 places"),
        (lambda: Graph({"a b": (0, 0)}), "one word"),
        (lambda: Graph({"a": (0, 0), "b": (0, 0)}), "the same point"),
        (lambda: Graph({"a": (0, 0), "b": (1, 0)}, ["a c"]), "'c' is not a place"),
    ],
)
def test_a_bad_declaration_is_explained(make, words):
    with pytest.raises(RulesError, match=words):
        make()


def test_a_moves_places_have_their_parts():
    def step(*path):
        return Squares(4, 1, pieces=[0, None, None, 1], touches=list).step(path, None, 0)[1:]

    assert step(1) == (None, "b1", None)
    assert step(0, 1, 2) == ("a1", "c1", None)
    assert step(0, 3) == ("a1", "d1", None)
    assert step(1, 3) == (None, "b1", "d1")
    assert step(0, 1, 3) == ("a1", "b1", "d1")


def test_moves_are_named_by_their_places_and_still_read_by_their_numbers():
    board = Board(Lines(), "A1:B1 1")
    assert board.moves == ["a1:b1", "b1:c1"]
    with pytest.raises(IllegalMoveError):
        board.push("a1:b1")
    assert (
        str(board) == "   a     b     c\n1  - ━━━ - ━━━ -\n\n2  -     -     -\n\n3  -     -     -"
    )
    assert Fences().diagram().step(20, "wait", 0) == MovePath()


@pytest.mark.parametrize("name", ["draughts.py", "hex.py", "kalah.py"])
def test_a_position_comes_back_from_its_text(name):
    board, dice = new_game(EXAMPLES / name), random.Random(1)
    while board.legal_actions and len(board.actions) < 80:
        assert new_game(EXAMPLES / name, position=board.position()).state == board.state
        board.push(dice.choice(board.legal_actions))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("hex.py", "a1/b2", "is not a position: write"),
        ("hex.py", "z9///1", "'z9' is not a place"),
        ("hex.py", "a1/a1//1", "a1 is listed twice"),
        ("hex.py", "a1=king///1", "no piece of this game"),
        ("draughts.py", "//1/1", "no piece of this game"),
        ("kalah.py", "//S1=4/1", "S2 needs a count"),
    ],
)
def test_a_bad_position_is_refused(name, text, words):
    with pytest.raises(InvalidPositionError, match=words):
        new_game(EXAMPLES / name, position=text)


def test_a_method_of_the_same_name_may_serve_another_purpose():
    class Drawn(Honeycomb):
        def diagram(self):
            return "a string"

    assert (diagram_of(Drawn()), Board(Drawn()).legal_moves[:2]) == (None, [0, 1])


def test_a_picture_whose_squares_share_names_is_pressed_where_it_changes():
    class Pictured(Nim):
        def picture(self):
            rows = [[Square("1", 0 if at < self.stones else None)] for at in range(3)]
            return Picture(rows, list("abc"), ["1"])

        def result(self, take):
            return Pictured(self.stones - take, 1 - self.turn)

    assert diagram_of(Pictured(3)).path(1) == (2,)


@pytest.mark.parametrize("name", ["hex.py", "ultimate.py"])
def test_a_match_names_its_moves_as_a_board_does(name):
    games = []
    with plain_python():
        match(EXAMPLES / name, "random", "random", 6, seed=1, workers=0, on_game=games.append)
    assert len(games) == 6
    for each in games:
        assert new_game(EXAMPLES / name, moves=each.moves).moves == each.moves
        assert re.fullmatch("[a-i][1-9]", each.moves[-1])
