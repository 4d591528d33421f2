import inspect
import itertools

import pytest

from plyground import new_game, plain_python, player
from plyground.folders import data_folder
from tests.toy_games import Nim

RULES = "from typing import NamedTuple\nfrom plyground import game\n" + inspect.getsource(Nim)


def ladder_of(path):
    with plain_python():
        return player("adaptive", new_game(path)).ladder


@pytest.mark.extended
def test_a_users_game_is_calibrated_for_as_long_as_its_rules_stand(run, tmp_path, caplog):
    (rules := tmp_path / "nim.py").write_text(RULES)
    assert not ladder_of(rules).is_measured
    options = ("--games", 60, "--nodes", 512, "--seed", 1, "--plot", tmp_path / "ladder.svg")
    levels = run("calibrate", rules, *options, "--json").records
    assert all(a["rating"] < b["rating"] for a, b in itertools.pairwise(levels))
    assert "Expert" in (tmp_path / "ladder.svg").read_text()
    checks = run("calibrate", rules, "--check", "--games", 100, "--seed", 2, "--json").records
    assert sum(level["score"] for level in checks) / len(checks) > 0.6

    rules.write_text(f"# A comment changes nothing.\n{RULES}")
    assert round(ladder_of(rules).rating_of(6)) == levels[-1]["rating"]
    (file,) = data_folder().rglob("*.json")

    rules.write_text(RULES.replace("min(3,", "min(4,"))
    assert not ladder_of(rules).is_measured
    assert f"{file} is a calibration for other rules" in caplog.text

    rules.write_text(RULES)
    file.write_text(damaged := file.read_text().replace('"efforts": [0', '"efforts": [9'))
    assert not ladder_of(rules).is_measured
    assert f"{file} is damaged" in caplog.text
    assert file.read_text() == damaged

    file.unlink()
    run("calibrate", rules, *options[:-2], "--out", tmp_path / "nim.ladder.json")
    assert round(ladder_of(rules).rating_of(6)) == levels[-1]["rating"]
    rules.write_text(RULES.replace("min(3,", "min(4,"))
    assert not ladder_of(rules).is_measured
    assert "nim.ladder.json is a calibration for other rules" in caplog.text
