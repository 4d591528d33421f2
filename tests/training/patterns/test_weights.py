"""Compiled code trusts a file's indices, so no file with a wrong one may be accepted."""

import io
import json
import math
import random

import numpy as np
import pytest

from plyground import InputError, new_game, plain_python
from plyground.search.promises import random_game
from plyground.training.patterns.weights import VERSION, WeightsFile
from tests.trained_games import CONNECT_FOUR, race_weights, trained_data, write_race


@pytest.fixture(params=["race", pytest.param("connect four", marks=pytest.mark.extended)])
def stored(request, tmp_path, tmp_path_factory):
    """A first state and its arrays: of rules that ran as plain Python, and of compiled ones."""
    if request.param == "race":
        return new_game(write_race(tmp_path)).state, race_weights()[1]
    with np.load(next(trained_data(tmp_path_factory).glob("weights/*.npz"))) as arrays:
        return new_game(CONNECT_FOUR).state, dict(arrays)


def read(start, arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return WeightsFile("weights.npz", content.getvalue(), type(start)).weights(start).evaluator


def spoiled(array):
    yield array.astype(np.complex128)
    yield array[:0] if len(array) else np.zeros(1, array.dtype)
    yield array[np.newaxis]
    if array.dtype.kind == "f":
        yield from (np.full_like(array, number) for number in (math.nan, math.inf, 1e30))


def test_an_array_that_is_missing_or_has_another_form_is_refused(stored):
    start, arrays = stored
    read(start, arrays)
    for name, array in arrays.items():
        others = {key: it for key, it in arrays.items() if key != name}
        wrong = () if name == "heading" else spoiled(array)
        for changed in (others, *(others | {name: it} for it in wrong)):
            with pytest.raises(InputError, match="is damaged"):
                read(start, changed)


class Bounded:
    """Unlike a memoryview, it does not count a negative index from the end."""

    def __init__(self, view):
        self._view = view

    def __getitem__(self, index):
        assert 0 <= index < len(self._view)
        return self._view[index]


def test_a_file_with_any_one_index_changed_is_refused_or_stays_in_range(stored):
    start, arrays = stored
    names = [name for name, it in arrays.items() if it.dtype in (np.int32, np.int64) and it.size]
    rng, outcomes = random.Random(0), set()
    for name in names * 12:
        array = arrays[name].copy()
        at = rng.randrange(array.size)
        array.flat[at] = rng.choice([-2, -1, array.flat[at] + 1, 64, 300, 2**30, -(2**31)])
        try:
            network = read(start, arrays | {name: array})
        except InputError:
            outcomes.add("refused")
            continue
        outcomes.add("accepted")
        network = network._replace(wiring=network.wiring._make(map(Bounded, network.wiring)))
        with plain_python():
            for step in random_game(start, rng, 8):
                network.reset(step.state)
                assert math.isfinite(network.value(step.state, 0, 0))
                assert min(network.codes[: network.wiring.sizes[0]]) >= 0
                network.action_priority(step.state, 1, 0)
    assert outcomes == {"refused", "accepted"}


def test_a_later_version_is_refused_as_such(tmp_path):
    heading = np.frombuffer(json.dumps({"version": VERSION + 1}).encode(), np.uint8)
    with pytest.raises(InputError, match="another version of Plyground"):
        read(new_game(write_race(tmp_path)).state, race_weights()[1] | {"heading": heading})


def test_a_pickled_object_is_never_loaded(tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "loaded").touch, ()

    with pytest.raises(InputError, match="is damaged"):
        read(new_game(write_race(tmp_path)).state, race_weights()[1] | {"rows": np.array(Marker())})
    assert not (tmp_path / "loaded").exists()
