import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from plyground.native import compiled, constant_words, load_shared, new_words
from plyground.native.vectors import load_row
from tests.native.ours import as_ours

TABLE = constant_words([5, 6, 7, 8])


@as_ours
def touch(words, rows, way, index):
    if way == 0:
        return words[index]
    if way == 1:
        words[index] = 1
        return 1
    if way == 2:
        return load_shared(words, index)
    if way == 3:
        return TABLE[index]
    if way == 4:
        return load_row(words, index - 3, 4)[3]
    return load_row(rows, index, 2)[0]


def test_each_way_into_memory_refuses_an_index_outside_it():
    environment = os.environ | {"PLYGROUND_CHECK_BOUNDS": "1"}
    command = [sys.executable, "-m", "tests.native.test_checked_build"]
    output = subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[2])
    assert output.split() == [b"refused", b"fine", b"refused"] * 6


if __name__ == "__main__":
    arguments = (new_words(8)[2:6], np.zeros((4, 2), np.int64))
    kernel = compiled(touch, *arguments, 0, 0)
    for way in range(6):
        for index in (-1, 3, 4):
            try:
                found = kernel(*arguments, way, index)
            except IndexError:
                print("refused")
            else:
                print("fine" if found == touch(*arguments, way, index) else "wrong")
