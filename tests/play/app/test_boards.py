"""Declared boards as a page is sent them."""

from pathlib import Path

import pytest

from plyground import InputError
from plyground.play.app import App, MemoryStore
from plyground.play.model.registry import by_name
from tests.play.hosting import Visitor, refused

EXAMPLES = Path(__file__).parents[3] / "examples"
PEOPLE = ["human", "human"]


@pytest.fixture
def ann():
    return Visitor(App(MemoryStore(), by_name([str(EXAMPLES)])))


def test_a_folder_offers_each_of_its_games_with_a_cover(ann):
    own = [each for each in ann.ask("GET", "catalog")["games"] if each["family"] == "custom"]
    names = ["connectfour", "draughts", "hex", "kalah", "pig", "ultimate"]
    assert [each["name"] for each in own] == names
    assert all(each["cover"]["position"]["owners"].strip(".") for each in own)


def test_a_folders_scripts_are_not_run(tmp_path):
    (tmp_path / "script.py").write_text("raise SystemExit")
    with pytest.raises(InputError, match="no file in the folder"):
        by_name([str(tmp_path)])


def test_a_set_up_position_keeps_its_kings_and_is_stored(ann):
    names = [each["name"] for each in ann.ask("GET", "catalog/draughts")["layout"]["squares"]]
    owners = "".join({"10": "0", "14": "1", "23": "1"}.get(name, ".") for name in names)
    made = ann.ask("POST", "setup", game="draughts", owners=owners, kinds={"10": "king"}, turn=0)
    assert made["position"] == "10=king/14,23//1"
    game = ann.ask("POST", "games", game="draughts", position=made["position"], seats=PEOPLE)
    assert [each["path"] for each in game["frame"]["legal"]] == [["10", "17"]]
    record = ann.ask("POST", "files", text=ann.get(game, "file")["text"])["record"]
    assert ann.ask("POST", "games", record=record)["frame"]["kinds"] == {"10": "king"}


@pytest.mark.parametrize(
    ("game", "fields", "words"),
    [
        ("tictactoe", {"owners": "*........"}, "no piece of this game"),
        ("tictactoe", {"owners": "0........", "kinds": {"a1": "king"}}, "no piece of this game"),
        ("tictactoe", {"owners": "0........", "kinds": ["king"]}, "must be objects"),
        ("kalah", {"owners": "*" * 14, "counts": {"S1": -1}}, "counts"),
        ("ultimate", {"owners": "." * 81}, "cannot be set up"),
    ],
)
def test_set_up_refuses_what_the_game_cannot_hold(ann, game, fields, words):
    refused(400, words, ann.ask, "POST", "setup", game=game, **fields)


def test_a_die_shows_the_last_throw(ann):
    game = ann.play(ann.start("pig", PEOPLE), "roll")
    assert game["frame"]["throw"] == int(game["moves"][1]["move"])
    assert game["frame"]["kinds"] == {"roll": "die"}


def test_a_subclass_whose_result_returns_its_parent_gets_the_message_of_check(tmp_path):
    text = (EXAMPLES / "hex.py").read_text()
    (rules := tmp_path / "variant.py").write_text(f"{text}\n@game\nclass Variant(Hex):\n    pass\n")
    ann = Visitor(App(MemoryStore(), by_name([f"{rules}:Variant"])))
    game = ann.start("variant", PEOPLE)
    line = text.splitlines().index("    def result(self, cell):") + 1
    words = f"^variant.py line {line}: `result` must return a new Variant on every path"
    refused(400, words, ann.play, game, "a1")
