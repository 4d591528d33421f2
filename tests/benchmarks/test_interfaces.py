import importlib.util

import pytest

import benchmarks
from benchmarks.interfaces.jobs import FEATURES, new_job
from tests.conftest import Run


@pytest.fixture
def run(capsys):
    return lambda *arguments: Run(benchmarks.run(list(arguments)), *capsys.readouterr())


@pytest.mark.parametrize("suite", benchmarks.SUITES)
def test_each_suite_lists_its_options(run, suite):
    status, out, _ = run(suite, "--help")
    assert status == 0
    assert f"python -m benchmarks {suite}" in out


def test_an_unknown_suite_is_answered_with_the_choices(run):
    status, _, err = run("fly")
    assert status == 2
    assert "connect-four" in err


def test_each_interface_has_a_function_for_each_of_its_features():
    for name, feature in FEATURES.items():
        for interface in feature.interfaces("reversi"):
            # Importing `http` would start its server.
            spec = importlib.util.find_spec(f"benchmarks.interfaces.{interface}")
            assert f"def {name}(job" in spec.loader.get_source(spec.name)


def test_inputs_follow_from_the_seed_alone(tmp_path):
    one, again, other = (new_job("solve", "morris", 10, seed, tmp_path) for seed in (1, 1, 2))
    assert one == again
    assert len({*one.boards, *other.boards}) == 20


def test_a_feature_is_timed_through_each_interface(run):
    rows = run("interfaces", "--features=tree", "--game=tictactoe:5,5,4", "--json").records
    assert [row["interface"] for row in rows] == ["library", "command", "http"]
    assert rows[0]["ratios"] == [1, 1]
    for row in rows:
        assert row["ratios"][1] == pytest.approx(row["seconds"][1] / rows[0]["seconds"][1])
        assert 10 < row["megabytes"][0] <= row["megabytes"][1]
    assert "one of play" in run("interfaces", "--features=fly").err


@pytest.mark.extended
def test_every_interface_plays_reversi(run):
    status, out, _ = run("interfaces", "--features=play,analyse", "--game=reversi")
    assert status == 0
    assert [line.split()[2] for line in out.splitlines()].count("nboard") == 2


@pytest.mark.extended
def test_calls_are_timed(run):
    figures = run("calls", "--game=reversi", "--json").records
    assert {each["name"]: each["value"] for each in figures}["reversi: successors"] > 0
