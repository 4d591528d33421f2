"""The published endgames of the Fédération Française d'Othello."""

import pytest

from plyground import new_game, solve


@pytest.mark.parametrize(
    "number", [*range(1, 20), *(pytest.param(n, marks=pytest.mark.extended) for n in range(20, 45))]
)
def test_published_value_and_move(reversi_data, number):
    files = ("fforum-1-19.obf", "fforum-20-39.obf", "fforum-40-59.obf")
    lines = [
        line
        for name in files
        for line in (reversi_data / name).read_text().split("\n")
        if line.strip()
    ]
    position, *scored = filter(str.strip, lines[number - 1].split(";"))
    scores = {
        move.strip().lower(): int(score) for move, score in (each.split(":") for each in scored)
    }
    solution = solve(new_game("reversi", position=position))
    assert solution.value == max(scores.values()) == scores[solution.best]
