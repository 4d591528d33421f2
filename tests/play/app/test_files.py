import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground.play.app import ApiError, Request, Task, limits
from plyground.play.app.application import routes
from tests.play.hosting import Visitor
from tests.sample_records import random_record, write


def upload(visitor, content, **params):
    return visitor.ask("POST", "files", data=base64.b64encode(content).decode(), **params)


@pytest.mark.parametrize("name", ["reversi", "reversi:6", "morris", "tictactoe:5,5,4"])
def test_a_game_and_its_position_come_back_from_every_format(ann, name):
    game = ann.start(name, moves=" ".join(random_record(3, name, plies=9).moves))
    for kind in [
        "position",
        *(each["name"] for each in ann.ask("GET", f"catalog/{name}")["formats"]),
    ]:
        text = ann.get(game, "file", format=kind)["text"]
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            found = upload(
                ann,
                text.replace("\n", "\r\n").encode(encoding),
                game=name,
                encoding=encoding.removesuffix("-sig"),
            )
            again = ann.ask("POST", "games", record=found["record"])
            assert (again["game"], again["frame"]["position"]) == (name, game["frame"]["position"])
            assert again["moves"] == ([] if kind in ("position", "obf") else game["moves"])


def test_a_file_of_many_games_is_listed_with_its_faults_and_then_picked_from(ann):
    records = [random_record(seed) for seed in range(3)]
    records[2].players = ("Zoë", "Åke")
    text = write("pgn", *records).replace(records[0].moves[20].upper(), "Z9", 1)
    found = ann.ask("POST", "files", text=text, name="club.pgn", game="morris")
    assert [(each["number"], each["game"]) for each in found["games"]] == [
        (2, "reversi"),
        (3, "reversi"),
    ]
    assert found["games"][1]["title"] == "Zoë v Åke"
    assert found["record"] is None
    assert found["problems"][0].startswith("club.pgn, game 1")
    assert ann.ask("POST", "files", text=text, pick=3)["record"]["moves"] == records[2].moves


def test_one_good_game_among_bad_ones_is_not_opened_in_silence(ann):
    found = ann.ask(
        "POST", "files", text='{"game":"reversi","moves":["a1"]}\n{"game":"reversi","moves":[]}'
    )
    assert (found["count"], len(found["problems"]), found["record"]) == (1, 1, None)


def test_a_resignation_is_saved_as_a_loss(ann):
    game = ann.do(ann.start(moves="f5 d6"), "resign")
    assert json.loads(ann.get(game, "file")["text"])["result"] == -64


def test_half_a_character_in_a_file_is_replaced(ann):
    found = ann.ask("POST", "files", text='{"game":"reversi","moves":[],"tags":{"a":"\\ud800"}}')
    assert found["record"]["tags"] == {"a": "?"}


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"text": ""}, "no game"),
        ({"text": "f5 f5", "game": "reversi"}, "not legal"),
        ({"text": "XXX/XXX/XXX", "game": "tictactoe"}, "X has 9 stones"),
        ({"data": "not base64"}, "base64"),
        ({"text": "x" * (limits.UPLOAD_BYTES + 1)}, "over 2,000,000 bytes"),
        ({"text": "f5", "game": "reversi", "pick": 2}, "no game '2'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(ann, params, words):
    with pytest.raises(ApiError, match=words):
        ann.ask("POST", "files", **params)


def test_setting_up_by_hand(ann):
    def position(game, owners, **params):
        return ann.ask("POST", "setup", game=game, owners=owners, **params)["position"]

    assert position("tictactoe", "0.1.0....") == "X-O/-X-/---"
    assert position("reversi:4", "01" + "." * 14, turn=1) == "XO" + "-" * 14 + " O"
    assert position("morris", "01" + "." * 22, hands=[8, 8]) == "d7/g7/8/8/w"
    with pytest.raises(ApiError, match="or one fewer"):
        position("tictactoe", "11.......")
    with pytest.raises(ApiError, match="9 squares"):
        position("tictactoe", "0...x....")


FIELDS = (
    "game seats position moves record name think_seconds pace_seconds paused invite move step ply "
    "line format text data encoding pick beside owners turn hands depth seconds accept "
    "number offset clock_seconds increment_seconds"
)
WORDS = "reversi tictactoe morris tetris gomoku:0 human invite adaptive rating:5 f5 pgn 1 nan 1e999"
VALUES = st.recursive(
    st.sampled_from([*WORDS.split(), 10**400, 0, 1, 2, -1, None, True]) | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["game", "moves"]), inner)
    ),
    max_leaves=4,
)
USUAL = {"game": "reversi", "step": 1, "move": "c3", "text": "f5", "owners": "." * 64}


@settings(max_examples=300)
@given(
    st.sampled_from(list(routes())),
    st.dictionaries(st.sampled_from(FIELDS.split()), VALUES, max_size=3),
)
def test_any_request_is_answered_or_refused_and_a_refusal_stores_nothing(route, params):
    ann = Visitor()
    game = ann.start(moves="f5 d6")
    before = json.dumps(ann.app.store.rows)
    path = route.path.replace("{id}", game["id"]).replace("{game}", "reversi")
    try:
        reply = ann.app.handle(Request(route.method, path, USUAL | params, ann.name))
        if isinstance(reply, Task) and route.takes_a_file:
            ann.ask("POST", "files", **USUAL | params)
    except ApiError:
        assert json.dumps(ann.app.store.rows) == before
        assert ann.get(game) == game
