"""`check` passes the diagrams that fit their rules, and names the line of one that does not."""

import re
from pathlib import Path

import pytest

from plyground import new_game, plain_python
from plyground.checking.rules import check_rules

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
OTHERS = [
    f"{ROOT}/tests/board_games.py:{name}" for name in ("Honeycomb", "Triangle", "Lines", "Fences")
]


def findings(game, games=2):
    with plain_python():
        return check_rules(new_game(game), games=games).findings


@pytest.mark.parametrize(
    "game",
    [*sorted(EXAMPLES.glob("*.py")), *OTHERS, "reversi:6", "tictactoe:4,3,3", "morris:twelve"],
    ids=lambda game: Path(game).name,
)
def test_a_true_diagram_passes(game):
    assert findings(game, games=1) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("hex.py", "RED: 0, BLUE: 1}", "RED: 0}", "has 2, which `legend` lacks"),
        ("hex.py", "edges=(0, 1)", "edges=1", "not iterable"),
        ("hex.py", "edges=(0, 1)", "touches=lambda at: at + 1", "49 is not a place"),
        ("hex.py", "edges=(0, 1)", "touches=lambda at: (at % 7, at // 7)", "most moves change"),
        ("hex.py", "return Hexagons(", "Hexagons(", "must return a board"),
        ("hex.py", "setup=Hex", "setup=lambda cells, turn: Hex()", "other pieces"),
        ("hex.py", "edges=(0, 1)", "upward=bool(self.turn)", "must stay the same"),
        ("hex.py", '"half turn"', '"mirror"', "does not map the board onto itself"),
        # This maps the board onto itself, but gives each side the other's edges.
        ("hex.py", '"half turn"', "[at % 7 * 7 + at // 7 for at in range(49)]", "is over"),
        ("connect_four.py", '"mirror"', '"flip"', "'flip' is no symmetry.* other moves"),
        ("draughts.py", "legend=PIECES", "legend=PIECES, symmetries=['half turn']", "the start"),
    ],
)
def test_a_diagram_that_does_not_fit_is_named_at_its_line(tmp_path, name, old, new, words):
    text = (EXAMPLES / name).read_text()
    assert old in text
    (rules := tmp_path / name).write_text(text.replace(old, new))
    line = text.splitlines().index("    def diagram(self):") + 1
    (finding,) = findings(rules)
    assert finding.place == f"{rules} line {line}"
    assert re.search(words, f"{finding.problem} {finding.detail}")
