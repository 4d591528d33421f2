import itertools
import random

import pytest

from plyground import IllegalMoveError, InvalidMoveError, InvalidPositionError, new_game
from plyground.search.perft import perft

VARIANTS = ["morris", "morris:twelve", "morris:lasker"]
LINES = (
    "a1 d1 g1,b2 d2 f2,c3 d3 e3,a4 b4 c4,e4 f4 g4,c5 d5 e5,b6 d6 f6,a7 d7 g7,"
    "a1 a4 a7,b2 b4 b6,c3 c4 c5,d1 d2 d3,d5 d6 d7,e3 e4 e5,f2 f4 f6,g1 g4 g7"
)
DIAGONALS = ",a1 b2 c3,g1 f2 e3,a7 b6 c5,g7 f6 e5"


@pytest.mark.parametrize(
    ("position", "counts"),
    [
        (None, [24, 552, 12_144, 255_024, 5_140_800, 99_274_176]),
        ("b4,c4,d3,d6,e3,e4,f2/a4,d2,d7,e5,f4,f6,g4/2/2/w", [16, 151, 2_380, 26_065]),
        ("c3,c4,c5,d3,d6,e4,e5/d1,d7,f4/0/0/b", [42, 613, 11_316, 154_972]),
        ("a7,b4,c3,c5,d2,d7,e3,f6,g4/a4,c4,d1,d3,d5,d6,e4,f4,g7/0/0/w", [5, 50, 226, 2_381]),
    ],
)
def test_perft_agrees_with_other_programs(position, counts):
    board = new_game("morris", position=position)
    assert [perft(board, depth + 1).leaves for depth in range(len(counts))] == counts


def moves_by_the_book(variant, position):
    """The legal moves, worked out on sets of names."""
    lines = [line.split() for line in (LINES + DIAGONALS * ("twelve" in variant)).split(",")]
    white, black, *hands, side = position.split("/")
    mine, theirs = (set(men.split(",")) - {""} for men in (white, black))
    mine, theirs = (mine, theirs) if side == "w" else (theirs, mine)
    hand = int(hands[side == "b"])
    if len(mine) + hand < 3:
        return set()
    empty = set(itertools.chain(*lines)) - mine - theirs
    steps = [{*pair} for line in lines for pair in itertools.pairwise(line)]
    tries = [("", point) for point in empty if hand]
    if not hand or "lasker" in variant:
        flies = not hand and len(mine) == 3
        tries += [(man, point) for man in mine for point in empty if flies or {man, point} in steps]

    def in_mill(point, men):
        return any(point in line and men.issuperset(line) for line in lines)

    victims = [man for man in theirs if not in_mill(man, theirs)] or theirs
    moves = set()
    for man, point in tries:
        name = f"{man}-{point}".lstrip("-")
        removes = victims and in_mill(point, mine - {man} | {point})
        moves |= {f"{name}x{victim}" for victim in victims} if removes else {name}
    return moves


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_games_follow_the_rules_and_read_back(variant):
    dice = random.Random(1)
    for _ in range(8):
        board = new_game(variant)
        while not board.draw_by_history:
            assert sorted(board.legal_moves) == sorted(moves_by_the_book(variant, board.position()))
            assert new_game(variant, position=board.position()).state == board.state
            if board.outcome():
                break
            removals = [move for move in board.legal_moves if "x" in move]
            board.push(dice.choice(removals or board.legal_moves))
        assert new_game(variant, moves=" ".join(board.moves)).state == board.state


@pytest.mark.parametrize(
    ("variant", "position", "winner"),
    [
        ("morris", "a1,d1,g1/a4,g4/0/0/b", 0),
        ("morris", "a1,a7,g1,g7/a4,d1,d7,g4/0/0/w", 1),
        (
            "morris:twelve",
            "a1,a7,g1,g7,b4,d2,d6,f4,c3,c5,e3,e5/a4,d1,d7,g4,b2,b6,f2,f6,c4,d3,d5,e4/0/0/w",
            None,
        ),
    ],
)
def test_two_men_or_no_move_loses_and_a_full_board_draws(variant, position, winner):
    assert new_game(variant, position=position).outcome().winner == winner


def test_a_third_repetition_draws():
    shuffle = ["a1-a4", "g7-g4", "a4-a1", "g4-g7"] * 2
    board = new_game("morris", position="a1,b2,c3,d5/g7,f6,e5,d3/0/0/w", moves=shuffle[:-1])
    assert board.outcome() is None
    board.push(shuffle[-1])
    assert board.outcome().winner is None


def test_a_hundred_plies_without_a_removal_draw():
    board, dice = new_game("morris", position="a1,b2,c3/g7,f6,e5/0/0/w"), random.Random(0)
    while not board.outcome():
        board.push(dice.choice([move for move in board.legal_moves if "x" not in move]))
    assert (len(board.moves), board.outcome().winner) == (100, None)


@pytest.mark.parametrize(
    "text",
    [
        "a1 d6 d1 b2 g1 xb2 f4",
        "position startpos moves a1 d6 d1 b2 g1 xb2 f4",
        "1. A1 D6 2. D1 B2 3. G1XB2 F4",
        "1.a1, d6; 2.d1, b2; 3.g1 \N{MULTIPLICATION SIGN} b2,\r\nf4",
    ],
)
def test_move_lists_as_people_and_programs_write_them(text):
    assert new_game("morris", moves=text).moves == ["a1", "d6", "d1", "b2", "g1xb2", "f4"]


@pytest.mark.parametrize("text", ["g4g1xb2", "G4 - G1 x B2", "g4\N{EN DASH}g1xb2", "g4-g1 xb2"])
def test_spellings_of_a_slide(text):
    board = new_game("morris", position="a1,d1,g4,c3/b2,d6,f4,e5/0/0/w")
    assert new_game("morris", position=board.position(), moves=text).moves == ["g4-g1xb2"]
    board.push(text)
    assert board.position() == "a1,c3,d1,g1/d6,e5,f4/0/0/b"


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        ("d4", InvalidMoveError, "'d4' is not a point"),
        ("xb2", InvalidMoveError, "not a move such as"),
        ("a1-a7", IllegalMoveError, "not legal here"),
        ("a1-a4xe5", IllegalMoveError, "not legal here"),
        ("g4-g1", IllegalMoveError, "must remove a man; choose g4-g1xe5$"),
        ("g4-g1xb2", IllegalMoveError, "cannot remove that man"),
    ],
)
def test_a_wrong_move_is_refused_with_its_cause(move, error, cause):
    with pytest.raises(error, match=cause):
        new_game("morris", position="a1,d1,g4,c3/b2,b4,b6,e5/0/0/w").push(move)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("", "five parts"),
        ("a1,a7,d1/a4,g1,g4/0/0", "five parts"),
        ("a1,a7,d4/a4,g1,g4/0/0/w", "'d4' is not a point"),
        ("a1,a7,a1/a4,g1,g4/0/0/w", "a1 is listed twice"),
        ("a1,a7,a4/a4,g1,g4/0/0/w", "both sides have a man on a4"),
        ("a1/a4/-1/0/w", "White's hand is '-1'"),
        ("a1/a4/9/9/w", "White has 10 men"),
        ("a1,a7,d1/a4,g1/0/0/w", "Black has 2 men .* would have ended"),
        ("a1/a4,g1,g4/0/0/w", "White has 1 man"),
        ("a1/a4/8/5/w", "the sides place in turn"),
        ("a1/a4/8/8/x", "side to move is 'x'"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(position, cause):
    with pytest.raises(InvalidPositionError, match=cause):
        new_game("morris", position=position)


def test_a_position_may_be_typed_loosely():
    board = new_game("morris", position=' "D1, a7 A1 / g4,g1,a4 / 0 / 0 / White" ; a long win')
    assert board.position() == "a1,a7,d1/a4,g1,g4/0/0/w"
    assert new_game("morris:lasker", position="a1/-/9/10/b").position() == "a1//9/10/b"


def test_the_board_shows_the_men_the_hands_and_the_turn():
    lines = str(new_game("morris", moves="a7 g1 d6")).splitlines()
    assert lines[0].startswith("7 (W)────────────")
    assert lines[0].endswith("White: 2 on the board, 7 in hand")
    assert lines[2].endswith("Black: 1 on the board, 8 in hand, to move")
    assert lines[-2].endswith("─[B]")
    assert lines[2].index("(W)") + 1 == lines[-1].index("d")
