import dataclasses
import enum
import io
import json
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyground import InputError, RulesError, load_game, new_game, plain_python, read_games
from plyground.catalog import ladders
from plyground.catalog.games import named_game
from plyground.files import game_files
from plyground.game.declaration import presentation_of
from plyground.game.parameters import read_parameters, recorded_name, start_with, written

RACE = """
from typing import NamedTuple
from plyground import game

@game
class Race(NamedTuple):
    total: int = 0
    turn: int = 0
    goal: int = 10
    def player(self): return self.turn
    def actions(self): return [1, 2]
    def result(self, step): return self._replace(total=self.total + step, turn=1 - self.turn)
    def terminal(self): return self.total >= self.goal
    def utility(self, player): return -1 if player == self.turn else 1
    def position_text(self): return f"{self.total}/{self.turn}"
    @classmethod
    def from_text(cls, text): return cls(*map(int, text.split("/")))
"""


class Shape(enum.Enum):
    SQUARE = "square"
    HEX = "hex"


class Point(NamedTuple):
    x: int = 0
    y: int = 0


class Kinds(NamedTuple):
    size: int = 3
    komi: float = 0
    swap: bool = False
    rows: tuple = ((1, 2), (3,))
    word: str = "a"
    shape: Shape = Shape.SQUARE
    home: Point = Point()
    limit: int | None = None


@pytest.fixture(autouse=True)
def race(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "race.py").write_text(RACE)
    with plain_python():
        yield


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("size=-05", -5),
        (" size = 7 ,", 7),
        ("komi=6.5", 6.5),
        ("komi=7", 7.0),
        ("swap=true", True),
        ("swap=1", True),
        ("rows=[[4], (5, 6), ()]", ((4,), (5, 6), ())),
        ("word=X-O/---", "X-O/---"),
        ("word='a, (b'", "a, (b"),
        ("shape=hex", Shape.HEX),
        ("home=(1,2)", Point(1, 2)),
        ("limit=9", 9),
    ],
)
def test_a_value_takes_the_type_of_its_field(text, value):
    assert repr(list(read_parameters(Kinds, text).values())) == repr([value])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seize=3", "no parameter 'seize'; choose size, komi, swap"),
        ("size", "size must be a whole number, not ''"),
        ("size=2.5", "a whole number"),
        ("size=True", "a whole number"),
        ("size=1,size=2", "given twice"),
        ("komi=1e999", "must be a number"),
        ("swap=2", "true or false"),
        ("rows=(1,2)", r"written like \(\(1,2\),\(3,\)\)"),
        ("shape=round", "one of SQUARE, HEX"),
        ("home=(1,2,3)", r"written like \(0,0\)"),
        ("limit=print(1)", "a number, a tuple or quoted text"),
        ("rows=" + "(" * 5000, "written like"),
        ("word=" + "a" * 10_000, "10,000 characters"),
    ],
)
def test_a_bad_parameter_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_parameters(Kinds, text)


NUMBERS = st.integers(-(2**70), 2**70)
KINDS = st.builds(
    Kinds,
    NUMBERS,
    st.floats(allow_nan=False, allow_infinity=False),
    st.booleans(),
    st.lists(st.lists(NUMBERS, max_size=3).map(tuple), max_size=3).map(tuple),
    st.text(max_size=8),
    st.sampled_from(Shape),
    st.builds(Point, NUMBERS, NUMBERS),
    st.none() | NUMBERS,
)


@given(KINDS)
def test_parameters_are_written_as_one_word_that_reads_back(state):
    text = written(state._asdict())
    assert text.split() == [text]
    assert repr(Kinds(**read_parameters(Kinds, text))) == repr(state)


def test_a_name_holds_only_what_makes_a_difference():
    @dataclasses.dataclass
    class Sized:
        size: int = 3
        cells: list = dataclasses.field(default_factory=list)

        def __post_init__(self):
            self.cells = self.cells or [0] * self.size

    assert [recorded_name(Sized(size)) for size in (3, 5)] == ["Sized", "Sized,size=5"]
    for name in ("race.py,goal=7,total=1", "race.py:Race, total=+1, turn=0, goal=07"):
        assert named_game(name)[0] == "Race,total=1,goal=7"
    assert named_game("race.py,goal=10")[0] == "Race"


def test_a_field_with_no_default_needs_a_parameter():
    class Open(NamedTuple):
        size: int

    assert start_with(Open, read_parameters(Open, "size=4")) == (4,)
    with pytest.raises(RulesError, match="Give one to size"):
        start_with(Open, {})


def test_a_search_plays_the_variant(run):
    # Whoever must start from a multiple of three below the goal loses.
    values = [run("solve", f"race.py,goal={goal}", "--json").records[0]["value"] for goal in (5, 6)]
    assert values == [1, -1]
    assert "choose total, turn, goal" in run("perft", "race.py,gaol=6", 1).err


def test_a_position_keeps_what_its_text_lacks():
    assert new_game("race.py,total=2,goal=7", position="0/1").state == (0, 1, 7)


def test_a_record_keeps_its_parameters(run, tmp_path):
    play = ("play", "race.py,goal=3", "random", "random", "--position", "0/1", "--save", "a.json")
    assert run(*play).status == 0
    assert json.loads((tmp_path / "a.json").read_text())["game"] == "Race,goal=3"
    assert run("convert", "a.json", "--game", "race.py", "--to", "moves", "-o", "a.txt").status == 0
    for file in ("a.json", "a.txt"):
        for game in ("race.py", "race.py,goal=3"):
            record = load_game(file, game=game)
            assert record.start == (0, 1, 3)
            assert record.board().outcome() is not None
        with pytest.raises(InputError, match="'Race,goal=3', not of Race,goal=4"):
            load_game(file, game="race.py,goal=4")


def test_a_file_of_a_variant_is_explored_from_its_own_start(run, tmp_path):
    (tmp_path / "a.txt").write_text("# game: Race,goal=3\n2 1\n")
    (found,) = run("explore", "a.txt", "--game", "race.py", "--json").records
    assert (str(found["move"]), found["games"]) == ("2", 1)


def test_an_upload_cannot_choose_parameters():
    text = io.BytesIO(b'{"game": "Race,goal=3", "moves": []}')
    (refusal,) = game_files.read_entries(text, "it", game="race.py")
    assert "'Race,goal=3', not of Race" in str(refusal)


def test_the_games_of_a_match_are_openings_for_the_same_variant(run):
    match = ("match", "race.py,goal=7", "random", "level:1", "--games", 2, "--workers", 0)
    assert run(*match, "--save", "a.jsonl").status == 0
    assert {each.game for each in read_games("a.jsonl", game="race.py")} == {"Race,goal=7"}
    assert run(*match, "--openings", "a.jsonl", "--opening-plies", 1).status == 0


def test_a_variant_has_its_own_title_and_levels():
    boards = [new_game(name, moves="1") for name in ("race.py", "race.py,goal=7")]
    assert [presentation_of(board.states[0]).title for board in boards] == ["Race", "Race (goal=7)"]
    assert [ladders.start_of(board) for board in boards] == [(0, 0, 10), (0, 0, 7)]


def test_a_parameter_that_result_drops_is_pointed_out(tmp_path, caplog):
    new_game("race.py,total=3,turn=1,goal=7")
    assert not caplog.text
    (tmp_path / "lossy.py").write_text(RACE.replace("self._replace(", "Race("))
    new_game("lossy.py,goal=7")
    assert "The first move puts goal back to 10" in caplog.text


def test_a_comma_in_a_path_is_no_parameter(tmp_path):
    (folder := tmp_path / "old.py,new").mkdir()
    (folder / "a,b.py").write_text(RACE)
    assert new_game(f"{folder}/a,b.py,goal=4").state.goal == 4
