import dataclasses
import random
import re
import struct
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import new_game, solve
from plyground.files.saved_games import read_games
from tests.sample_records import entries, random_record, read, record_with_a_pass, write

GAME = dataclasses.replace(record_with_a_pass(), players=("Zoë Müller", "José"))
POSITION = random_record(3, plies=21).board().position()

_AWKWARD = st.sampled_from([*'[]\\"{}();%<>&é名”', ";)", "(;GM[", "];)", " "])
_PIECES = st.lists(_AWKWARD | st.text("ab1.", max_size=3), max_size=6).map("".join)
NAMES = _PIECES.map("x{}".format)
COMMENTS = st.lists(NAMES | st.just('[Event "x"]'), min_size=1, max_size=2).map("\n".join)


@st.composite
def records(draw):
    game, position = draw(
        st.sampled_from([("reversi", None), ("reversi", POSITION), ("reversi:4", None)])
    )
    dice = random.Random(draw(st.integers(0, 1000)))
    record = random_record(dice.random(), game, dice.choice([0, 3, 12, 200]), position)
    for _ in range(draw(st.integers(0, 4))):
        board = record.board(dice.randint(0, len(record.moves)))
        for _ in range(dice.randint(1, 3)):
            if board.legal_actions:
                record.play(len(board.moves), move := dice.choice(board.legal_moves))
                board.push(move)
        record.comments[tuple(board.moves)] = draw(COMMENTS)
    outcome = record.board().outcome()
    record.result = outcome and outcome.utility
    record.players, record.tags = (draw(NAMES), draw(NAMES)), {"Site": draw(NAMES)}
    return record


def _kept_by(kind, record):
    changes = {"variations": sorted(record.variations) if kind in ("json", "pgn", "sgf") else []}
    if kind == "ggf":
        on_main = [path for path in record.comments if record.branch_point(path) == len(path)]
        changes["comments"] = {path: record.comments[path] for path in on_main}
    if kind in ("moves", "transcript"):
        changes |= {"comments": {}, "players": (), "tags": {}}
    return dataclasses.replace(record, **changes)


@settings(max_examples=60)
@given(st.lists(records(), min_size=1, max_size=3))
def test_every_format_reads_back_what_it_wrote(games):
    for kind in ("json", "pgn", "sgf", "ggf", "moves", "transcript"):
        found = read(write(kind, *games))
        for record in found:
            record.variations.sort()
        assert found == [_kept_by(kind, record) for record in games]
    positions = [record.start for record in read(write("obf", *games))]
    assert positions == [record.board().state for record in games]


def test_pgn_as_other_programs_write_it():
    (record,) = read(
        'My games\n\n[event "Open"] [BLACK "A \\"B\\" C"]\n[White "O"Neil"]\n[Result "0-1"]\n'
        "% not a move\n{Before}\n1.f5 D6!? $2 {a\n  thought} (1... f6 2.e6 (2. d3) f4) 2.c3d3 0-1"
    )
    assert record.moves == ["f5", "d6", "c3", "d3"]
    assert record.variations == [("f5", "f6", "e6", "f4"), ("f5", "f6", "d3")]
    assert record.comments == {(): "Before", ("f5", "d6"): "a thought"}
    assert (record.players, record.result) == (('A "B" C', 'O"Neil'), -1)
    assert record.tags == {"Event": "Open"}


def test_ggf_as_a_server_writes_it():
    board = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]"
    game = f"(;GM[Othello]PB[ann;)]PW[bob]TY[s8]RE[-64.00:r]\n{board}B[f5/-1.5/3.2]W[F6//1];)"
    first, second = read(f"2 {game}{game}\n")
    assert first == second
    assert (first.moves, first.players, first.result) == (["f5", "f6"], ("ann;)", "bob"), -64)
    assert "RE[-64.000:r]" in write("ggf", first)
    assert "anti-Reversi" in entries(game.replace("s8", "8a"))[0]
    assert "size '10'" in entries(game.replace("BO[8", "BO[10"))[0]
    assert "'Amazons'" in entries(game.replace("Othello", "Amazons"))[0]


@pytest.mark.parametrize(
    ("moment", "tags", "written"),
    [
        ("2004.09.18_05:54:38.MDT", ("2004.09.18", "05:54:38", "MDT"), "2004.09.18_05:54:38.MDT"),
        ("2014-02-21 20:52:27 GMT", ("2014.02.21", "20:52:27", "GMT"), "2014.02.21_20:52:27.GMT"),
        ("946684861", ("2000.01.01", "00:01:01", "UTC"), "2000.01.01_00:01:01.UTC"),
        ("2025", ("2025",), "2025"),
    ],
)
def test_each_kind_of_date_in_ggf_becomes_pgns(moment, tags, written):
    (record,) = read(f"(;GM[Othello]DT[{moment}]B[F5];)")
    assert record.tags == dict(zip(("Date", "Time", "TimeZone"), tags, strict=False))
    assert f"DT[{written}]" in write("ggf", record)


def test_a_move_in_ggf_has_to_be_of_its_colour():
    assert "move 2: B[D6] is the other colour's turn" in entries("(;GM[Othello]B[F5]B[D6];)")[0]
    text = write("ggf", GAME)
    assert read(text.replace("B[PA]", "").replace("W[PA]", "")) == [GAME]


@pytest.mark.parametrize(
    ("reason", "result", "flag"),
    [
        ("new ran out of time on its clock", -1, "-1.000:t"),
        ("engine,time=1 crashed (exit status 3)", 1, "+1.000:r"),
        ("drawn after 9 plies", 0, "+0.000"),
    ],
)
def test_a_game_that_was_not_played_out_has_a_flag_in_ggf(reason, result, flag):
    record = random_record(1, plies=9)
    record.result, record.tags = result, {"Termination": reason}
    assert f"RE[{flag}]" in write("ggf", record)


def test_ggf_has_nothing_that_nboard_refuses():
    record = random_record(1, plies=2)
    record.players = ("A [x]", "back\\")
    record.tags = {"BlackElo": "-", "WhiteElo": "1500", "Clock": "5 min"}
    # NBoard ends a value at the first bracket, and knows only numbers and clocks in these.
    found = dict(re.findall(r"([A-Z]+)\[([^\]]*)\]", text := write("ggf", record)))
    assert found.keys() == {"GM", "PB", "PW", "RW", "TY", "RE", "BO", "B", "W"}
    assert text.count("]") == len(found)
    assert read(text)[0].players == record.players


def test_pgn_starts_with_the_seven_tags_of_its_standard():
    tags = [line[1:].split()[0] for line in write("pgn", GAME).splitlines()[:7]]
    assert tags == ["Event", "Site", "Date", "Round", "Black", "White", "Result"]


@pytest.mark.parametrize("kind", ["pgn", "ggf", "json"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_one_bad_game_costs_no_other(kind, end):
    text, square = write(kind, GAME), GAME.moves[2]
    bad = text.replace(square.upper(), "A1").replace(square, "a1")
    first, error, last = entries(f"\ufeff{text}{bad}{text}".replace("\n", end))
    assert first == last == GAME
    assert error.startswith("games, game 2: move 3: 'a1' is not legal")


@pytest.mark.parametrize("kind", ["pgn", "ggf"])
def test_a_file_that_is_cut_short_never_passes_for_a_whole_one(kind):
    text = write(kind, GAME)
    for end in range(1, text.rindex(GAME.moves[-1].upper()), 3):
        *games, error = entries(text + text[:end].rstrip())
        assert games == [GAME]
        assert "truncated" in error, end


ROWS = [POSITION[at : at + 8] for at in range(0, 64, 8)]
BOARDS = {
    "ours": str(new_game("reversi", position=POSITION)),
    "bare": "\n".join([*ROWS, "O"]),
    "side first": "\n".join(["Next move: White", *ROWS]).replace("-", "."),
    "labels on both sides": "  A B C D E F G H\n"
    + "".join(f"{n} {' '.join(row)} {n}\n" for n, row in enumerate(ROWS, 1)).replace("X", "*")
    + "White's turn",
    "ruled": "".join(f"+-+-+-+-+-+-+-+-+\n|{'|'.join(row)}|\n" for row in ROWS) + "O to play",
    "no-break spaces": str(new_game("reversi", position=POSITION)).replace(" ", "\xa0"),
    "OBF with scores": f"% a test\n{POSITION}; G8:+18; H1:+12;",
    "OBF in small letters": f"Puzzle of the week\n{POSITION.lower()}",
    "OBF in rows on one line": " ".join([*ROWS, "O"]),
}


@pytest.mark.parametrize("drawing", BOARDS)
def test_a_pasted_board(drawing):
    text = BOARDS[drawing]
    assert [record.position for record in read(f"{text}\n\n{text}")] == [POSITION] * 2


def test_a_damaged_board_is_never_guessed_or_skipped():
    assert "whose turn" in entries("\n".join(ROWS))[0]
    assert "symbols" in entries("\n".join([*ROWS[:7], "O to move"]))[0]
    assert "'?'" in entries(f"{POSITION}\n{POSITION.replace('-', '?', 1)}\n{POSITION}")[1]


def _wthor(count, *games, size=8):
    header = struct.pack("<4BIHHBBBx", 20, 25, 1, 2, count, 0, 2025, size, 0, 0)
    return header + b"".join(struct.pack("<3H2B60s", 0, 1, 0, 40, 30, game) for game in games)


def test_wthor_by_its_specification():
    codes = bytes(int(m[1]) * 10 + ord(m[0]) - 96 for m in GAME.moves if m != "pass")
    lists = {
        "WTHOR.JOU": bytes(16) + b"Ann".ljust(20, b"\0") + b"Ren\xe9".ljust(20, b"\0"),
        "WTHOR.TRN": bytes(16) + b"Open".ljust(26, b"\0"),
    }
    content = _wthor(4, codes, b"\x38\x63", b"\x38\x0b", codes)[:-1]
    game, no_square, illegal, cut = entries(content, beside=lists.get)
    assert (game.moves, game.players, game.result) == (GAME.moves, ("René", "Ann"), 16)
    assert game.title == "René v Ann, Open, 2025"
    assert game.tags["TheoreticalDepth"] == "22"
    assert no_square.startswith("games, game 2: move 2: 'code 99'")
    assert illegal.startswith("games, game 3: move 2: 'a1' is not legal")
    assert cut == "games: it is truncated after 3 of its 4 games"
    impossible = _wthor(1, codes).replace(bytes([40, 30]), bytes([40, 65]))
    assert "65 discs is impossible" in entries(impossible)[0]
    assert "size 10" in entries(_wthor(0, size=10))[0]


@pytest.mark.parametrize(("year", "count"), [(2025, 2010), (1977, 12)])
def test_the_public_archives_agree_in_both_formats(reversi_data, year, count):
    binary, text = (
        [(game.moves, game.players, game.result) for game in read_games(path)]
        for path in (reversi_data / f"WTH_{year}.wtb", reversi_data / f"WTH_{year}.pgn")
    )
    assert len(binary) == count
    assert binary == text


def test_the_public_ggf_and_obf_files_load(reversi_data):
    counts = {"ntest-TestGames.ggf": 12, "nboard-test.ggf": 1, "nboard-test2.ggf": 3}
    for name, count in counts.items():
        games = list(read_games(reversi_data / name))
        assert len(games) == count
        for game in games:
            margin = game.board().outcome().utility - float(game.tags.get("Komi", 0))
            assert game.result == pytest.approx(margin, abs=0.01)
    assert sum(len(list(read_games(path))) for path in reversi_data.glob("*.obf")) == 79


@pytest.mark.extended
@pytest.mark.parametrize("kind", ["wthor", "pgn", "ggf", "json", "transcript"])
def test_memory_stays_flat_at_ten_times_the_size(reversi_data, tmp_path, kind):
    archive, peaks = reversi_data / "WTH_2025.wtb", []
    content = archive.read_bytes()[16:]
    if kind != "wthor":
        content = write(kind, *read_games(archive)).encode()
    for times in (1, 1, 10):
        path = tmp_path / "games"
        path.write_bytes((_wthor(2010 * times) if kind == "wthor" else b"") + content * times)
        tracemalloc.start()
        assert sum(1 for _ in read_games(path)) == 2010 * times
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


@pytest.mark.extended
def test_the_solver_agrees_with_wthors_theoretical_scores(reversi_data):
    for record in list(read_games(reversi_data / "WTH_2025.wtb"))[:30:10]:
        board = record.board()
        while board.state.moves_left() < int(record.tags["TheoreticalDepth"]):
            board.pop()
        black, white = map(int, record.tags["TheoreticalResult"].split("-"))
        assert solve(board).value == (white - black if board.turn else black - white)
