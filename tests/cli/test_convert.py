import dataclasses

import pytest

from tests.sample_records import random_record, read, write

NAMES = [("Zoë Müller", "Ann Lee"), ("Bob Ray", "Zoë Müller"), ("Ann Lee", "Bob Ray")]
GAMES = [dataclasses.replace(random_record(n), players=each) for n, each in enumerate(NAMES)]


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(write("pgn", *GAMES))
    return path


def test_json_lines_are_the_default(run, archive):
    for arguments in ((), ("--json",), ("--to", "json", "--json")):
        found = run("convert", archive, *arguments).records
        assert [(each["game"], each["moves"]) for each in found] == [
            ("reversi", game.moves) for game in GAMES
        ]


def test_standard_input(spawn):
    assert spawn("convert", "-", "--to", "transcript", typed="1. F5 D6\n2. C3").out == "f5d6c3\n"


@pytest.mark.parametrize(
    ("pick", "numbers"),
    [("2", [1]), ("zoe muller", [0, 1]), ("Lee, Ann", [0, 2]), ("ray lee", [2])],
)
def test_games_are_picked_by_number_or_by_name(run, archive, pick, numbers):
    assert read(run("convert", archive, "--pick", pick).out) == [GAMES[n] for n in numbers]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--pick", 9), "no game '9'; choose from 1 to 3"),
        (("--pick", "Eve"), "no game by 'Eve'"),
        (("--to", "wthor"), "not a format to write"),
        (("--to", "pgn", "--list"), "give one of"),
        (("--encoding", "runes"), "unknown encoding"),
        (("-o", "/no/such/folder/games.pgn"), "cannot be written"),
    ],
)
def test_wrong_options_get_one_message(run, archive, arguments, message):
    result = run("convert", archive, *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_the_output_takes_its_format_from_its_name_and_replaces_nothing(run, archive, tmp_path):
    output = tmp_path / "games.ggf"
    assert run("convert", archive, "-o", output).status == 0
    assert "give --force" in run("convert", archive, "--pick", 1, "-o", output).err
    assert output.read_text() == write("ggf", *GAMES)
    assert run("convert", archive, "--pick", 1, "-o", output, "--force").status == 0
    assert output.read_text() == write("ggf", GAMES[0])


def test_a_bad_game_is_named_and_shows_in_the_status(run, archive):
    archive.write_text(text := f'[Event "x"]\n1. F5 A1\n\n{archive.read_text()}')
    result = run("convert", archive)
    assert (result.status, read(result.out)) == (1, GAMES)
    assert f"{archive}, game 1: move 2: 'a1' is not legal" in result.err
    assert "games would be lost" in run("convert", archive, "-o", archive, "--force").err
    assert archive.read_text() == text
