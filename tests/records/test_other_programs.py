"""Files in the shapes that other programs and sites give them."""

import gzip
import json
import struct
from pathlib import Path

import pytest

from plyground import InputError, load_game, new_game, read_games
from plyground.files.position_files import read_openings
from tests.sample_records import entries, random_record, read, record_with_a_pass, write

SAMPLES = Path(__file__).with_name("samples")


@pytest.mark.parametrize(
    ("name", "game", "moves"),
    [
        ("edax-two-dates.pgn", "reversi", "d3 c3 b3 d2 e1 d6 d7 e3 f4"),
        ("edax-board-and-moves.txt", "reversi", "b4"),
        ("board-then-moves.txt", "reversi", "a8 d8"),
        ("xot.pgn", "reversi", "c4 c5 b6 d3 c2 a7 d6 e7 d7 e3 b5 d2"),
        ("othello.sgf", "reversi", "e6 f4 e3"),
        ("quest.json", "reversi", "d3 e3 f2 c4 f3"),
        ("playok-mill.pgn", "morris", "b4 d6 a4 f4 c4xd6 d2"),
        ("custom.pgn", "morris", "b4 f4 d6 d2"),
        ("playok-gomoku.pgn", "gomoku", "h8 j10 f7 g8 g7 h7"),
        ("gomoku-string.txt", "gomoku", "h8 i9 k10 j10 g12"),
        ("gomoku.psq", "gomoku", "h8 i9 g9 i7"),
        ("gomoku.sgf", "gomoku", "h8 i9 g9"),
    ],
)
def test_a_game_is_read_with_or_without_its_name(name, game, moves):
    record = load_game(SAMPLES / name)
    assert (record.game, record.moves) == (game, moves.split())
    assert load_game(SAMPLES / name, game=game) == record


@pytest.mark.parametrize(
    ("name", "game", "count"),
    [
        ("joined-gomoku.txt", "gomoku", 3),
        ("joined-reversi.txt", "reversi", 4),
        ("named-openings.txt", "reversi", 4),
    ],
)
def test_games_and_openings_are_the_same_lines(name, game, count):
    games = [record.moves for record in read_games(SAMPLES / name)]
    assert len(games) == count
    assert [board.moves for board in read_openings(new_game(game), SAMPLES / name)] == games


@pytest.mark.parametrize(
    ("name", "game", "value", "best"),
    [
        ("board-edax-fen.pgn", "reversi", 38, "e1"),
        ("board-ggs.txt", "reversi", -2, "h8"),
        ("board-then-moves.txt", "reversi", 38, "b8"),
        ("ttt-flat.txt", "tictactoe", 1, "c1"),
        ("ttt-o-first.txt", "tictactoe", 0, "c3"),
    ],
)
def test_a_board_is_the_same_as_a_file_a_game_or_an_option(run, name, game, value, best):
    path = SAMPLES / name
    for given in ([path], ["--load", path], ["--position", path.read_text()]):
        (solution,) = run("solve", game, *given, "--json", "--no-compile").records
        assert (solution["value"], solution["best"]) == (value, best)


def test_moves_below_a_drawn_board_go_on_from_it():
    record = random_record(4, plies=6, position=random_record(3, plies=20).board().position())
    assert read(f"{record.board(0)}\nLast move: a1\n{' '.join(record.moves)}\n") == [record]


def test_an_ffo_file_has_its_side_on_the_second_line():
    position = random_record(3, plies=21).board().position()
    (record,) = read(f"{position[:64]}\nWhite\nFFO end-game test position #40\n")
    assert record.position == position


def test_a_table_gives_its_column_of_moves_and_what_else_it_knows():
    assert [record.result for record in read_games(SAMPLES / "columns.csv")] == [-24, 6]
    rows = (SAMPLES / "columns.csv").read_text().partition("\n")[2]
    assert [record.result for record in read(rows)] == [-24, 6]
    (record,) = read('Club games\nWhite;Black;Winner;Move list\nbo;"a;n";-1;f5 d6\n')
    assert (record.moves, record.players, record.result) == (["f5", "d6"], ("a;n", "bo"), -1)


def test_the_sheet_of_a_match_reads_back(run, tmp_path):
    files = ("--csv", tmp_path / "games.csv", "--save", tmp_path / "games.json")
    position = random_record(1, "reversi:6", 3).board().position()
    run("match", "reversi:6", "random", "greedy", "--games", 2, "--position", position, *files)
    sheet, saved = (list(read_games(path)) for path in files[1::2])
    for record in saved:
        record.tags = {}
    assert sheet == saved


def test_othello_quest_with_a_pass_and_a_resignation():
    moves = record_with_a_pass().moves[:-3]
    played = [{"m": move.replace("pass", "-")} for move in moves]
    game = {"gtype": "reversi", "position": {"moves": [*played, {"s": "LOSE:RESIGN"}]}}
    (record,) = read(json.dumps(game, indent=1))
    assert (record.moves, record.result) == (moves, 1 if len(moves) % 2 else -1)
    assert "'go9'" in entries(json.dumps(game | {"gtype": "go9"}))[0]
    assert "not a game of Othello Quest" in entries('{"gtype": "reversi"}')[0]


def test_what_edax_saves():
    usual, squares = new_game("reversi").state, bytes([37, 43]).ljust(60, b"A")
    discs = [("D4", "white"), ("E4", "black"), ("D5", "black"), ("E5", "white")]
    circle = '<circle cx="{}" cy="{}" {}r="17" fill="{}" />\n'
    files = [
        struct.pack("<2q8x32s32s60sB11x", *usual[:2], b"?", b"?", squares, 0),
        "(;GM[othello]PC[Edax]RE[-127.000]B[F5]W[D6];)",
        "%!PS-Adobe-3.0 EPSF-3.0\n%%Creator: Edax-3.0\n"
        + "".join(f"\t{square} disc_{colour}\n" for square, colour in discs)
        + "\t(1) F5 move_black\n\t(2) D6 move_white\ngrestore\n",
        '<?xml version="1.0"?>\n<svg>\n<desc>Othello Game</desc>\n'
        + "".join(
            circle.format(40 * ord(s[0]) - 2520, 40 * int(s[1]) + 40, " ", c) for s, c in discs
        )
        + f"{circle.format(280, 240, '', 'black')}{circle.format(200, 280, '', 'white')}</svg>\n",
    ]
    for content in files:
        (record,) = read(content)
        assert (record.start, record.moves, record.result) == (usual, ["f5", "d6"], None)
    assert "truncated" in entries(files[2].removesuffix("grestore\n"))[0]


def test_a_game_from_gomocup():
    text = (
        "Piskvorky 20x20, 11:11, 0\r\n20,1,0\r\n1,20,15\r\nA.zip\r\nB.zip\r\n-1\r\n2,Freestyle1\r\n"
    )
    (record,) = read(text)
    assert (record.game, record.moves) == ("gomoku:20", ["t1", "a20"])
    assert (record.players, record.result) == (("A.zip", "B.zip"), -1)
    assert read(text.replace("11, 0", "11, 1"))[0].players == ("B.zip", "A.zip")
    assert "move 2: '1,x,15'" in entries(text.replace("1,20,", "1,x,"))[0]
    assert "'caro'" in entries(text.replace("Freestyle", "Caro"))[0]
    assert read(text.replace("Freestyle", "Caro"), game="gomoku:20") == [record]


def test_sgf_with_stones_branches_and_faults():
    text = "(;GM[4]SZ[15]AB[aa:ab]AW[cc]RE[W+R];W[dd]C[a \\] b](;B[ee])(;B[ff]))"
    (record,) = read(text)
    assert record.start == new_game("gomoku", moves="a1 c3 a2").state
    assert (record.moves, record.variations) == (["d4", "e5"], [("d4", "f6")])
    assert (record.comments, record.result) == ({("d4",): "a ] b"}, -1)
    cut, whole = entries(f"{text[:-3]}]\n{text}")
    assert "truncated" in cut
    assert whole == record
    assert "other colour" in entries("(;GM[4];B[aa];B[bb])")[0]
    assert "shares its node" in entries("(;GM[4];B[aa]W[bb])")[0]


@pytest.mark.parametrize(("name", "plies"), [("morris-clock.txt", 104), ("morris-repeat.txt", 27)])
def test_morris_as_sanmill_plays_on(run, name, plies):
    record = load_game(SAMPLES / name)
    assert len(record.moves) == len(record.board().moves) == plies
    assert read(write("pgn", record)) == read(write("json", record)) == [record]
    assert read((SAMPLES / name).read_text().replace(" 14.", "\n14.")) == [record]


def test_a_draw_by_history_still_ends_a_game_that_is_being_played():
    record = load_game(SAMPLES / "morris-repeat.txt")
    board = record.board()
    last = board.pop()
    assert board.outcome().winner is None
    with pytest.raises(InputError, match="the game is over"):
        board.push(last)


def test_sanmills_clipboard_wherever_a_position_or_a_game_is_taken(run):
    fen, position = (SAMPLES / "sanmill-fen.txt").read_text(), "a1,b6,d1,g4/c5,e3,f6/0/0/w"
    tags = f'[FEN "{fen.strip()}"]\r\n[SetUp "1"]\r\n\r\n'
    for text in (fen, tags, f"position fen {fen}"):
        assert new_game("morris", position=text).position() == read(text)[0].position == position
    for text in (f"{tags} 1. a1-a4 *", f"position fen {fen.strip()} moves a1-a4"):
        assert read(text)[0].moves == ["a1-a4"]
    texts = ("1. b4 d6 (1... f4 {safer})\n2. a4 f4 3. c4!xd6 d2 *", "1. 11 5 2. 10 14 3. 12x5 20")
    for text in (*texts, "1. b4 d6\n2. a4 f4\n3. c4xd6 d2 1/2-1/2"):
        assert read(text)[0].moves == ["b4", "d6", "a4", "f4", "c4xd6", "d2"]
        assert (
            run("perft", "morris", 1, "--moves", text, "--json", "--no-compile").records[-1][
                "leaves"
            ]
            == 19
        )


@pytest.mark.parametrize(
    "text",
    [
        "XX.OO....",
        "xx_/oo_/___",
        "X X .\nO O .\n. . .",
        " X | X |   \n---+---+---\n O | O |   \n---+---+---\n   |   |   ",
        "X|X|3\n-----\nO|O|6\n-----\n7|8|9",
        "[['X', 'X', ''], ['O', 'O', ' '], ['', '', '']]",
        "X,X,.,O,O,.,.,.,.",
        "  a b c\n1 X X -\n2 O O -\n3 - - -\nX to move",
    ],
)
def test_tic_tac_toe_as_learners_type_it(text):
    assert new_game("tictactoe", position=text).position() == "XX-/OO-/---"
    assert [record.position for record in read(text)] == ["XX-/OO-/---"]


def test_a_game_that_o_began_keeps_its_turn():
    board = new_game("tictactoe", position="O-X/-O-/---", moves="c3")
    assert (board.turn, board.position()) == (1, "O-X/-O-/--X O")
    assert new_game("tictactoe", position=board.position()).state == board.state


@pytest.mark.parametrize(
    "text",
    [
        (SAMPLES / "tetris-commas.txt").read_text(),
        "[[1, 2, 3, 4, 5, 6, 7, 1, 0, 0],\n [1, 1, 1, 1, 1, 1, 1, 1, 0, 0]] O T",
        "1 1 1 1 1 1 1 1 0 0\n7 7 7 7 7 7 7 7 0 0\nO T",
    ],
)
def test_a_tetris_field_of_numbers(text):
    position = "########../########.. O T"
    assert new_game("tetris", position=text).position() == read(text)[0].position == position


@pytest.mark.parametrize(
    "game", ["reversi", "reversi:6", "morris", "tictactoe", "gomoku", "tetris"]
)
def test_a_saved_position_reads_back_with_no_option(game):
    for plies in (3, 6):
        board = random_record(1, game, plies).board()
        (record,) = read(board.position() + "\n")
        assert (record.game, record.board().state) == (game, board.state)


def test_a_named_game_stands_in_for_an_unknown_variant():
    text = '[Variant "El Filja"]\n\n1. d2 d6 ½-½\n'
    assert "El Filja" in entries(text)[0]
    (record,) = read(text, game="morris")
    assert (record.moves, record.result) == (["d2", "d6"], 0)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (gzip.compress(b"f5d6"), "gzip"),
        (b"PK\x03\x04\x14\0", "zip archive"),
        (b"\xffRenLib\xff\x03\0", "RenLib"),
        ('<?xml version="1.0"?>\n<database><move>h8 i9</move></database>', "XML"),
        ("<!DOCTYPE html>\n<p>f5d6</p>", "web page"),
        ("(;FF[4]GM[1]SZ[19];B[pd])", "'Go'"),
        ('[Event "?"]\n\n1. e4 e5 2. Nf3 *', "chess"),
        ("A\nB\n10,10,7\n9,9,3\n10,9,6\n10,8,3\n", ".rec"),
    ],
)
def test_a_format_that_is_not_read_is_named(content, words):
    (error,) = entries(content)
    assert words in error


@pytest.mark.parametrize("kind", ["json", "pgn", "sgf", "ggf", "psq"])
def test_no_control_character_of_a_file_reaches_a_terminal(run, tmp_path, kind):
    record, nasty = (
        random_record(1, "gomoku" if kind == "psq" else "reversi", 3),
        "a\x1b[2J\x9b\x07",
    )
    record.players, record.tags = (nasty, nasty), {"Site": nasty, "Date": nasty}
    record.comments = {(): nasty, tuple(record.moves): f"{nasty}\n{nasty}"}
    (tmp_path / "games").write_text(write("json", record) + f'{{"game": {json.dumps(nasty)}}}')
    for option in (["--to", kind], ["--list"]):
        done = run("convert", tmp_path / "games", *option)
        assert (done.out + done.err).replace("\n", "").isprintable()
