import random

import pytest

from tests.sample_records import entries, random_record, read, record_with_a_pass, write
from tests.toy_games import Nim

GAME = record_with_a_pass()
SQUARES = [move for move in GAME.moves if move != "pass"]
PAIRS = [" ".join(SQUARES[at : at + 2]) for at in range(0, len(SQUARES), 2)]
TRANSCRIPT = "".join(SQUARES)

SPELLINGS = {
    "capitals": TRANSCRIPT.upper(),
    "commas": ", ".join(SQUARES),
    "semicolons": ";".join(SQUARES) + ";",
    "dashes": "-".join(SQUARES),
    "tabs": "\t".join(SQUARES),
    "passes": " ".join(GAME.moves),
    "short passes": "".join(GAME.moves).replace("pass", "PA"),
    "dashed passes": " ".join(GAME.moves).replace("pass", "--"),
    "numbers": " ".join(f"{n}.{move}" for n, move in enumerate(GAME.moves, 1)),
    "numbered rows": "\r\n".join(f"{n}. {pair}" for n, pair in enumerate(PAIRS, 1)),
    "a move a line": "\r".join(GAME.moves),
    "blank lines": "\n\n".join(PAIRS),
    "wrapped": f"{TRANSCRIPT[:40]}\n{TRANSCRIPT[40:80]}\n{TRANSCRIPT[80:]}\n",
    "title": f"\ufeffZoë v José, round 3 (2024)\n=====\n\n{TRANSCRIPT}\nExported by a program\n",
    "label": f"Moves: {TRANSCRIPT}",
    "score": f"{TRANSCRIPT} 33-31",
    "score below": f"{TRANSCRIPT}\n33-31\n",
    "comment": f"# f5 is usual\n{TRANSCRIPT}",
    "quoted": f'"{TRANSCRIPT}"',
    "full width": "".join(chr(ord(symbol) + 0xFEE0) for symbol in TRANSCRIPT),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_game_as_people_write_it(spelling):
    assert read(SPELLINGS[spelling]) == [GAME]
    assert read(f"{SPELLINGS[spelling]}\n{SPELLINGS[spelling].lstrip(chr(0xFEFF))}") == [GAME] * 2


@pytest.mark.parametrize("game", ["reversi", "morris", "tictactoe"])
@pytest.mark.parametrize(
    ("form", "separator"),
    [
        *[("{move}", each) for each in ("/", " | ", "!? ", " {so far, 1-0} ")],
        *[(f"{{number}}{each}{{move}}", "\n") for each in (" ", ",", "\t", ": ")],
        ("{number} {move}", " "),
        ("| {number} | {move} |", "\n"),
        ("'{move}'", ", "),
        ("+{move}", ""),
    ],
)
def test_numbers_and_marks_between_the_moves(game, form, separator):
    moves = random_record(1, game, 30).moves
    text = separator.join(form.format(number=at, move=move) for at, move in enumerate(moves, 1))
    assert [record.moves for record in read(text)] == [moves]


def test_a_square_that_lost_its_letter_is_not_a_move_number():
    assert "move 4: '3'" in entries("f5 d6 c3 3 c4")[0]


@pytest.mark.parametrize("kind", ["json", "pgn", "ggf", "transcript"])
def test_files_that_were_joined_or_pasted_into_a_message(kind):
    games = [random_record(seed) for seed in range(2)]
    first, second = (write(kind, game) for game in games)
    text = f"Club night, round 3\n```\n{first}\ufeff{second}```\nSent from my phone\n\x1a"
    assert read(text) == games


def test_openings_on_lines_of_their_own_stay_apart():
    found = read("f5d6c3\nf5f6e6\nc4c3d3\nd3c5\n")
    assert ["".join(record.moves) for record in found] == ["f5d6c3", "f5f6e6", "c4c3d3", "d3c5"]


@pytest.mark.parametrize("length", [10, len(TRANSCRIPT)])
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("damage", ["a1", "zz", "oops"])
def test_a_bad_line_costs_only_its_own_game(length, place, damage):
    lines = [TRANSCRIPT[:length]] * 3
    lines[place] = f"{TRANSCRIPT[:6]} {damage} {TRANSCRIPT[8:length]}"
    found = entries("\n".join(lines))
    assert found.pop(place).startswith(f"games, game {place + 1}: move 4:")
    assert found == read(TRANSCRIPT[:length]) * 2


def test_a_slip_in_a_game_of_many_lines_is_one_error_with_its_move_number():
    (error,) = entries("\n".join([*PAIRS[:5], "d4 d5", *PAIRS[6:]]))
    assert error.startswith("games, game 1: move 11: 'd4' is not legal")


def test_games_of_several_kinds_and_lengths_are_written_so_that_they_read_back():
    records = [
        random_record(seed, game, plies)
        for game in ("reversi", "reversi:6", "reversi")
        for seed, plies in enumerate([2, 1, 0, 200, 0, 3, 3, 1, 200, 200, 2, 2, 2])
    ]
    for kind in ("moves", "transcript"):
        assert read(write(kind, *records)) == records


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "games has no game in it"),
        (b"Dear Ann,\nhow are you?\n", "games has no game in it"),
        ("f5d6".encode("utf-16"), "games: it is not text in UTF-8"),
        (b"f5" * (9 << 20), "more than 16,777,216 characters"),
    ],
    ids=["empty", "prose", "utf-16", "huge"],
)
def test_a_file_with_no_game_says_why(content, message):
    (error,) = entries(content, game="reversi")
    assert message in error


def test_another_encoding_is_read_on_request():
    assert read("f5d6".encode("utf-16"), encoding="utf-16")[0].moves == ["f5", "d6"]


def test_a_game_over_many_lines_is_not_replayed_for_each(monkeypatch):
    played, result = [], Nim.result
    monkeypatch.setattr(Nim, "result", lambda *move: played.append(move) or result(*move))
    (record,) = read("1\n" * 500, game=Nim(500))
    assert (record.moves, record.result) == ([1] * 500, -1)
    (error,) = entries("1\n" * 400 + "7\n" + "1\n" * 99, game=Nim(500))
    assert "move 401" in error
    assert len(played) < 10 * 500


def test_a_position_with_empty_fields_is_no_comment():
    record = random_record(1, "morris", 4, position="//5/5/w")
    assert read("// a comment\n" + write("moves", record)) == [record]


def spelled(text, **options):
    return [" ".join(map(str, record.moves)) for record in read(text, **options)]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("h8i9j8\ng7h6f8", ["h8 i9 j8", "g7 h6 f8"]),
        ("h8 i9 j8\nh8 h6 f8", ["h8 i9 j8", "h8 h6 f8"]),
        ("h8 i9 j8\n\ng7 h6 f8", ["h8 i9 j8", "g7 h6 f8"]),
        ("h8 i9 *\ng7 h6 *", ["h8 i9", "g7 h6"]),
        ("1. h8 i9\n1. g7 h6", ["h8 i9", "g7 h6"]),
        ("1. h8i9j8\n2. g7h6f8", ["h8 i9 j8", "g7 h6 f8"]),
        ("h8\ni9\nj8", ["h8 i9 j8"]),
        ("1. h8 i9\n2. g7 h6", ["h8 i9 g7 h6"]),
        ("h8 i9\ng7 h6 ½-½", ["h8 i9 g7 h6"]),
        ("h8 a1 i8 a2 j8\na3 k8 a4 l8", ["h8 a1 i8 a2 j8 a3 k8 a4 l8"]),
        ("h8 i9\ng7 h6 *\n\nj9 j10\nk4 0-1", ["h8 i9 g7 h6", "j9 j10 k4"]),
    ],
)
def test_where_a_game_of_gomoku_ends(text, games):
    assert spelled(text) == games


def test_two_legal_readings_are_both_named():
    (error,) = entries("h8 i9 j8\ng7 h6 f8\n")
    assert "one game of 6 moves, or 2 games" in error
    assert error.endswith("(lines 1 to 2)")
    assert spelled("h8 i9 j8\ng7 h6 f8\n", wanted="openings") == ["h8 i9 j8", "g7 h6 f8"]


@pytest.mark.parametrize(
    ("form", "name"),
    [
        *[(form, "Tiger") for form in ("{} Tiger", "{}Tiger", "Tiger: {}", "Tiger = {}")],
        *[(form, "Tiger") for form in ("{},Tiger", "Tiger\t{}", '"Tiger","{}"', "{} - Tiger")],
        ("{} X-square", "X-square"),
        ("{} Bat (Piau Continuation 2)", "Bat (Piau Continuation 2)"),
        ("{} Parallel", "Parallel"),
        ("{} 虎定石", "虎定石"),
    ],
)
def test_an_opening_keeps_its_name(form, name):
    found = read("\n".join(form.format(moves) for moves in ("f5f6", "e6f4", "f5d6c3")))
    assert ["".join(record.moves) for record in found] == ["f5f6", "e6f4", "f5d6c3"]
    assert {record.tags["Opening"] for record in found} == {name}


@pytest.mark.parametrize("seed", range(8))
def test_any_list_of_unfinished_transcripts_is_read_line_by_line_for_every_purpose(seed):
    dice = random.Random(seed)
    game = dice.choice(["reversi", "gomoku"])
    games = [random_record(dice.random(), game, dice.randint(2, 7)) for _ in range(6)]
    text = "\n".join("".join(record.moves) for record in games)
    for wanted in ("games", "openings", "positions"):
        assert read(text, game=game, wanted=wanted) == games


def test_a_line_with_a_square_is_not_skipped_in_silence(caplog):
    assert spelled("Games at table B2\nf5d6") == ["f5 d6"]
    assert "Line 1 is taken for a title" in caplog.text


@pytest.mark.parametrize(
    "text",
    ["player1 v player2: f5d6c3", "1. f5 {a long\nremark} d6 2. c3", "No,Moves\n1,f5 d6\n2,c3"],
)
def test_no_move_is_lost_among_words(text):
    assert spelled(text) == ["f5 d6 c3"]


def test_a_damaged_game_of_reversi_is_not_taken_for_gomoku():
    assert "move 3: 'i3'" in entries("f5d6i3d3c4")[0]
    assert read("q3o5o7")[0].game == "gomoku:20"


def test_a_stated_result_counts_for_a_game_that_the_board_does_not_end():
    results = [record.result for record in read("f5d6 ½-½\nf5f6 0-1\nf5f4 40-24\nf5d6 *")]
    assert results == [0, -1, 16, None]


def test_a_users_game_may_have_names_and_titles_too():
    assert spelled("My games\n1 2 3 The slow start\n3 3 Rush", game=Nim()) == ["1 2 3", "3 3"]


def test_a_file_without_the_mark_that_its_encoding_needs_is_named():
    (error,) = entries("f5d6".encode("utf-16-le"), encoding="utf-16")
    assert error.endswith("try utf-16-le")
