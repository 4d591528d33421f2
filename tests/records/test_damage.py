"""Files, protocols and typed commands, damaged at random from our own seeds."""

import random
import struct
from pathlib import Path

import pytest

from plyground import InputError, jobs, new_game, player
from plyground.api.contests import new_match
from plyground.files.position_files import read_openings
from plyground.games.reversi import ReversiDeclaration
from plyground.play.commands import COMMANDS, respond
from plyground.play.session import Session
from tests.sample_records import entries, random_record, read, write

ROUNDS = [40, pytest.param(1000, marks=pytest.mark.extended)]
PIECES = [
    *'[]{}()";|*#\\/-,.:\n\r\0é²٣\ufeff',
    *("pass", "PA", "a1", "z9", "-1", "1e999", "nan", "9" * 5000, "null", "[]", "(;", ";)", "1-0"),
    *('[Variant "gomoku:0"]\n', '[FEN ""]\n', "# game: tetris\n", "\\ud800", "[" * 3000),
]


def damaged(text, dice):
    for _ in range(dice.choice([1, 1, 2, 5])):
        start = dice.randint(0, len(text))
        end = start + dice.choice([0, 1, 2, 10, len(text)])
        moved = text[(other := dice.randint(0, len(text))) : other + dice.randint(1, 40)]
        text = text[:start] + dice.choice(["", moved, *dice.choices(PIECES, k=2)]) + text[end:]
    return text


def annotated(game):
    record = random_record(1, game, 12, random_record(2, game, 2).board().position())
    record.play(3, next(move for move in record.board(3).legal_moves if move != record.moves[3]))
    record.follow(record.variations[0])
    record.players, record.comments = ("Zoë", "Al"), {tuple(record.moves[:2]): "so far, so good"}
    return record


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize(
    ("game", "kind"),
    [
        *(("reversi", kind) for kind in ("json", "pgn", "ggf", "sgf", "obf", "transcript")),
        *((game, kind) for game in ("morris", "tictactoe") for kind in ("pgn", "moves")),
    ],
)
def test_a_damaged_file_gives_errors_or_legal_games_that_can_be_saved(game, kind, rounds):
    dice, text = random.Random(rounds), write(kind, annotated(game), random_record(3, game, 14))
    for _ in range(rounds):
        found = entries(damaged(text, dice))
        assert found
        for record in (each for each in found if not isinstance(each, str)):
            assert record.board().moves == record.moves
            assert read(write("json", record)) == [record]
            assert write(kind if record.game == game else "moves", record)


@pytest.mark.parametrize("rounds", ROUNDS)
def test_other_programs_files_when_damaged_give_errors_or_legal_games(rounds):
    dice, samples = random.Random(rounds), sorted(Path(__file__).with_name("samples").iterdir())
    for _ in range(rounds):
        found = entries(damaged(dice.choice(samples).read_text(), dice))
        assert found
        for record in (each for each in found if not isinstance(each, str)):
            assert read(write("json", record)) == [record]


@pytest.mark.parametrize("rounds", ROUNDS)
def test_damaged_openings_are_refused_or_playable(rounds, tmp_path):
    dice, start = random.Random(rounds), new_game("reversi")
    text = f"Book\nf5d6\n1. c4 e3\n{random_record(1, plies=9).board().position()};\n"
    for _ in range(rounds):
        (tmp_path / "book").write_text(damaged(text, dice), "utf-8")
        try:
            boards = read_openings(start, tmp_path / "book")
        except InputError:
            continue
        assert all(board.legal_actions for board in boards)


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize("protocol", ReversiDeclaration.protocols)
def test_a_server_outlasts_damaged_commands(protocol, rounds):
    game = write("ggf", annotated("reversi")).replace("RE[", "TI[1.00:05/2/1]RE[")
    commands, last, answer = {
        "nboard": ([f"set game {game}", "set depth 1", "move F5/1.5/2", "go"], "ping 7", "pong 7"),
        "gtp": (
            ["3 play b f5", "genmove w", "time_settings 9 2 1", "time_left w 3 0", "boardsize 8"],
            "7 protocol_version",
            "=7 2\n",
        ),
    }[protocol]
    dice, answers = random.Random(rounds), []
    lines = [damaged(dice.choice(commands), dice) for _ in range(5 * rounds)]
    mixed = [each for line in lines for each in (line, dice.choice(commands))]
    ReversiDeclaration.protocols[protocol].serve(player("random"), [*mixed, last], answers.append)
    assert answers[-1] == answer


@pytest.mark.parametrize("rounds", ROUNDS)
def test_whatever_is_typed_the_board_follows_the_record(rounds):
    dice, session = random.Random(rounds), Session(new_game("reversi"), ["human", "human"])
    words = [f"{name} {dice.randint(0, 3)}" for name in 3 * list(COMMANDS) if name != "hint"]
    for _ in range(5 * rounds):
        respond(session, dice.choice(session.board.legal_moves or ["back 9"]))
        respond(session, damaged(dice.choice(words), dice))
        assert tuple(session.board.moves) == session.tree.line[: session.ply]


@pytest.mark.parametrize("rounds", ROUNDS)
def test_a_damaged_name_is_refused_or_is_a_player(rounds):
    dice, board = random.Random(rounds), new_game("reversi")
    names = [
        "gtp:sh -c 'a,b',time=1,name=x",
        "level:3,seed=1",
        "rating:250.5",
        "adaptive,profile=a",
        "engine,clock=5,increment=1",
    ]
    for _ in range(5 * rounds):
        try:
            found = player(damaged(dice.choice([*names, "classic,depth=2"]), dice), board)
        except InputError:
            continue
        assert callable(found)


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize("game", ["reversi", "reversi:6", "tictactoe:5,5,4", "morris", "tetris"])
def test_a_damaged_position_or_list_of_moves_is_refused_or_reads_back(game, rounds):
    dice, board = random.Random(rounds), random_record(rounds, game, 9).board()
    for _ in range(rounds):
        for option, text in ("position", board.position()), ("moves", " ".join(board.moves)):
            try:
                found = new_game(game, **{option: damaged(text, dice)})
            except InputError:
                continue
            (again,) = read(found.position(), game=game, wanted="positions")
            assert again.board().position() == found.position()
            assert bool(found.legal_moves) == (found.outcome() is None)


@pytest.mark.parametrize("rounds", ROUNDS)
def test_a_damaged_archive_gives_errors_or_legal_games(rounds):
    dice, moves = random.Random(rounds), random_record(1).moves
    codes = bytes(10 * int(move[1]) + ord(move[0]) - 96 for move in moves if move != "pass")
    header = struct.pack("<4BIHHBBBx", 20, 25, 1, 2, 2, 0, 2025, 8, 0, 0)
    whole = header + 2 * struct.pack("<3H2B60s", 0, 1, 0, 40, 30, codes)
    for _ in range(rounds):
        content = bytearray(whole[: dice.choice([None, dice.randint(1, len(whole))])])
        content[dice.randrange(len(content))] = dice.randrange(256)
        found = entries(bytes(content), beside=lambda _: dice.randbytes(dice.randrange(60)))
        assert found
        assert all(isinstance(each, str) or each.board().moves == each.moves for each in found)


@pytest.mark.parametrize("rounds", ROUNDS)
def test_a_damaged_journal_is_refused_or_gives_only_true_results(rounds, tmp_path):
    def squares():
        with jobs.Journal(tmp_path / "log", {"seed": 1}) as journal:
            return list(jobs.run(lambda number: number**2, range(4), workers=0, journal=journal))

    dice, expected, text = random.Random(rounds), squares(), (tmp_path / "log").read_text()
    for _ in range(rounds):
        (tmp_path / "log").write_text(damaged(text, dice), "utf-8")
        try:
            found = squares()
        except InputError:
            continue
        assert found == expected


@pytest.mark.parametrize("rounds", ROUNDS)
def test_damaged_terms_of_a_match_are_refused_or_sound(rounds):
    dice = random.Random(rounds)
    for _ in range(rounds):
        clock, sprt = "10+0.1", "-2,5,0.05,0.1"
        for terms in ((damaged(clock, dice), sprt), (clock, damaged(sprt, dice))):
            try:
                plan = new_match("tictactoe", "random", "random", 2, terms[1], clock=terms[0]).plan
            except InputError:
                continue
            assert 0 < plan.limits.clock.seconds < float("inf")
            assert plan.sprt.bounds[0] < 0 < plan.sprt.bounds[1]
