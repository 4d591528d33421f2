"""A game finds its weights unasked, and says so. Any others are named, kept and not used."""

import dataclasses
import os
import pickle
import subprocess
import sys

import pytest

from plyground import Engine, InputError, analyse, new_game, plain_python, solve
from plyground.catalog import ladders
from plyground.catalog.players import for_board
from plyground.jobs import bundle
from plyground.players.levels.ladder import unmeasured
from plyground.search import trained
from tests.trained_games import race_weights, save_race_weights, write_race


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    monkeypatch.setattr(trained, "_said", set())
    monkeypatch.setattr(trained, "_held", {})
    monkeypatch.setattr(trained, "_SECONDS_BETWEEN_LOOKS", -1)
    with plain_python():
        yield


@pytest.fixture
def rules(tmp_path):
    return write_race(tmp_path)


def score(game, player="engine", **options):
    board = new_game(game, **options)
    return for_board(f"{player},depth=1", board).analyse(board).score


def path_for(game, **options):
    weights = trained.weights_for(new_game(game, **options).state)
    return weights and weights.path


def said(caplog, words):
    return [message for message in caplog.messages if words in message]


@pytest.mark.parametrize("is_beside", [False, True])
def test_the_engine_takes_up_new_weights_and_says_so_once(rules, caplog, is_beside):
    board, engine = new_game(rules), Engine(depth=1)
    untrained = engine.analyse(board).score
    path = save_race_weights(rules.parent if is_beside else None)
    network = trained.weights_in(path, board.state).evaluator
    values = []
    for child in map(board.state.result, board.legal_actions):
        network.reset(child)
        values.append(network.value(child, 0, 0))
    assert engine.analyse(board).score == pytest.approx(max(values), abs=1e-5)
    assert analyse(board, depth=1).score == engine.analyse(board).score != untrained
    assert len(said(caplog, f"Race plays with the trained weights in {path}.")) == 1


def test_ones_own_weights_go_before_those_beside_the_rules(rules):
    save_race_weights(rules.parent)
    own = save_race_weights()
    assert path_for(rules) == own


def test_the_weights_can_be_left_out_or_named(rules, tmp_path, monkeypatch):
    untrained = score(rules)
    named = score(rules, f"engine,evaluate={save_race_weights(tmp_path / 'elsewhere')}")
    assert score(rules) == untrained != named
    save_race_weights()
    assert score(rules) == named
    assert score(rules, "engine,evaluate=rules") == untrained
    assert score(rules, "alphabeta") == 0
    monkeypatch.setenv("PLYGROUND_WEIGHTS", "off")
    assert score(rules) == untrained


def test_each_variant_has_its_own_weights_in_every_position(rules, caplog):
    usual = save_race_weights()
    assert path_for(f"{rules},goal=30") is path_for(f"{rules},goal=30", moves="1 2") is None
    assert said(caplog, f"{usual} holds weights for Race, and is not used.")
    with pytest.raises(InputError, match="holds weights for Race, and this game differs"):
        score(f"{rules},goal=30", f"engine,evaluate={usual}")
    longer = save_race_weights(parameters=",goal=30")
    for moves in ("", "1 2"):
        assert path_for(rules, moves=moves) == usual
        assert path_for(f"{rules},goal=30", moves=moves) == longer


def test_a_new_comment_keeps_the_weights_and_a_new_rule_does_not(tmp_path, caplog):
    content = (path := save_race_weights()).read_bytes()
    assert path_for(write_race(tmp_path, "[1, 2, 3]", "[1, 2, 3]  # steps")) == path
    changed = write_race(tmp_path, "[1, 2, 3]", "[1, 2]")
    assert path_for(changed) is None
    assert said(caplog, f"{path} holds weights for other rules, and is not used.")
    with pytest.raises(InputError, match="holds weights for other rules"):
        score(changed, f"engine,evaluate={path}")
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "damage", [lambda it: b"", lambda it: it[:-99], lambda it: it[:999] + bytes(9) + it[1008:]]
)
def test_a_damaged_file_is_named_and_kept_and_a_sound_one_is_used(rules, caplog, damage):
    untrained, path = score(rules), save_race_weights()
    path.write_bytes(content := damage(path.read_bytes()))
    assert score(rules) == untrained
    beside = save_race_weights(rules.parent)
    assert path_for(rules) == beside
    assert len(said(caplog, f"{path} is damaged")) == 1
    assert path.read_bytes() == content


def test_random_weights_leave_a_solution_exact(rules):
    save_race_weights()
    for total in range(8, 21):
        board = new_game(rules, moves=" ".join("1" * total))
        assert solve(board, threads=1).value == (-1 if (21 - total) % 4 == 0 else 1)


def test_a_ladder_holds_only_for_the_weights_that_it_was_measured_with(rules, caplog):
    start, ladder = new_game(rules).state, unmeasured(spread=7)
    ladders.save_ladder(start, "race", ladder)
    save_race_weights()
    assert ladders.measured_ladder(start) is None
    path = ladders.save_ladder(start, "race", dataclasses.replace(ladder, spread=3))
    assert ladders.measured_ladder(start).spread == 3
    save_race_weights(errors=race_weights()[1]["errors"] * 2)
    assert ladders.measured_ladder(start) is None
    assert said(caplog, f"{path} is a calibration for other weights")
    next(path.parent.glob("*.npz")).unlink()
    assert ladders.measured_ladder(start).spread == 7


@pytest.mark.parametrize("is_trained", [False, True])
def test_a_cluster_plays_with_the_senders_weights_and_not_its_own(rules, tmp_path, is_trained):
    save_race_weights(rules.parent if is_trained else tmp_path / "weights")
    packed = bundle.pack(new_game(rules))
    expected = trained.checksum_for(new_game(rules).state)
    for file in rules.parent.glob("*.npz"):
        file.unlink()
    (tmp_path / "job").write_bytes(pickle.dumps(packed))
    code = (
        "import pathlib, pickle; from plyground.jobs import bundle; from plyground.search import "
        "trained; board = bundle.unpack(pickle.loads(pathlib.Path('job').read_bytes())); "
        "print(trained.checksum_for(board.state))"
    )
    environment = os.environ | {"PLYGROUND_DATA": str(tmp_path)}
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert found.decode().strip() == str(expected)
    assert (expected is not None) == is_trained


def test_an_untrained_game_imports_no_reader_of_weights(rules):
    code = (
        "import sys; from plyground import analyse, new_game, plain_python\n"
        f"with plain_python(): analyse(new_game({str(rules)!r}), depth=1)\n"
        "print([name for name in ('numpy', 'plyground.training') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
