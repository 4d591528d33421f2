import importlib.util

import pytest

from plyground.bench.interfaces.jobs import FEATURES, new_job


def test_each_interface_has_a_function_for_each_of_its_features():
    for name, feature in FEATURES.items():
        for interface in feature.interfaces("reversi"):
            # Importing `http` would start its server.
            spec = importlib.util.find_spec(f"plyground.bench.interfaces.{interface}")
            assert f"def {name}(job" in spec.loader.get_source(spec.name)


def test_inputs_follow_from_the_seed_alone(tmp_path):
    one, again, other = (new_job("solve", "morris", 10, seed, tmp_path) for seed in (1, 1, 2))
    assert one == again
    assert len({*one.boards, *other.boards}) == 20


def test_a_feature_is_timed_through_each_interface(run):
    rows = run("bench", "interfaces", "--features=tree", "--game=tictactoe:5,5,4", "--json").records
    assert [row["interface"] for row in rows] == ["library", "command", "http"]
    assert rows[0]["ratios"] == [1, 1]
    for row in rows:
        assert row["ratios"][1] == pytest.approx(row["seconds"][1] / rows[0]["seconds"][1])
        assert 10 < row["megabytes"][0] <= row["megabytes"][1]
    assert "one of play" in run("bench", "interfaces", "--features=fly").err


@pytest.mark.extended
def test_every_interface_plays_reversi(run):
    status, out, _ = run("bench", "interfaces", "--features=play,analyse", "--game=reversi")
    assert status == 0
    assert [line.split()[2] for line in out.splitlines()].count("nboard") == 2


@pytest.mark.extended
def test_calls_are_timed(run):
    figures = run("bench", "calls", "--game=reversi", "--json").records
    assert {each["name"]: each["value"] for each in figures}["reversi: successors"] > 0
