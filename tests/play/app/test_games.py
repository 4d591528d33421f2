import json
import random
import subprocess
import sys

import pytest

from plyground import Board, new_game
from plyground.play.app import App, Control, MemoryStore
from plyground.play.model import repository
from plyground.play.model.registry import by_name
from tests.play.hosting import Visitor, moves_of, refused
from tests.sample_records import random_record, record_with_a_pass
from tests.toy_games import Nim


@pytest.mark.parametrize("name", ["reversi", "morris:twelve", "morris:lasker", "tictactoe:9,4,4"])
def test_each_frame_follows_from_the_one_before_and_its_last_move(ann, name):
    dice, game, board = random.Random(1), ann.start(name), new_game(name)
    names = [square["name"] for square in game["layout"]["squares"]]
    frames = [game["frame"]]
    while not (frame := game["frame"])["outcome"]:
        assert [each["move"] for each in frame["legal"]] == board.legal_moves
        paths = [tuple(each["path"]) for each in frame["legal"]]
        assert not {path[:length] for path in paths for length in range(len(path))} & set(paths)
        game = ann.play(game, dice.choice(board.legal_moves))
        board.push_all(each["move"] for each in game["moves"][frame["ply"] :])
        last, owners = game["frame"]["last"], dict(zip(names, frame["owners"], strict=True))
        owners |= dict.fromkeys([last["to"], *last["flips"]], str(frame["turn"]))
        owners |= dict.fromkeys(filter(None, [last["from"], last["takes"]]), ".")
        assert game["frame"]["owners"] == "".join(owners.values())
        frames.append(game["frame"])
    assert frame["outcome"]["winner"] == board.outcome().winner
    assert [ann.get(game, "frame", ply=each["ply"]) for each in frames] == frames


def test_a_forced_pass_is_played_and_shown(ann):
    moves = record_with_a_pass().moves
    ply = moves.index("pass")
    game = ann.play(ann.start(moves=" ".join(moves[: ply - 1])), moves[ply - 1])
    assert game["moves"][-1] == {"move": "pass", "side": ply % 2}
    assert (game["frame"]["last"]["pass"], game["frame"]["last"]["to"]) == (True, moves[ply - 1])
    assert ann.do(game, "undo")["ply"] == ply - 1


@pytest.mark.parametrize(
    ("name", "moves", "lines"),
    [
        ("tictactoe", "a3 a1 b2 a2 c1", [["a3", "b2", "c1"]]),
        ("tictactoe", "b1 b2 c1 c2 a2 b3 a3 c3 a1", [["a1", "b1", "c1"], ["a1", "a2", "a3"]]),
        ("gomoku", "k11 a1 l12 a2 m13 a3 n14 a4 o15", [["k11", "l12", "m13", "n14", "o15"]]),
        ("morris", "a1 b2 d1 b4 g1xb2", [["a1", "d1", "g1"]]),
        ("morris", "a1 b2 d1 b4 g4", []),
        ("morris:twelve", "a1 d1 b2 d2 c3xd1", [["a1", "b2", "c3"]]),
    ],
)
def test_mills_and_winning_lines(ann, name, moves, lines):
    found = ann.start(name, moves=moves)["frame"]["lines"]
    assert sorted(map(sorted, found)) == sorted(map(sorted, lines))


def test_a_board_of_stones_names_its_sides_by_colour(ann):
    game = ann.start("tictactoe:10,10,2", moves="a1 c3 a2")
    assert (game["sides"], game["frame"]["outcome"]["text"]) == (["Black", "White"], "Black wins.")


def test_a_move_is_applied_once_and_a_refused_one_changes_nothing(ann):
    game = ann.start()
    after = ann.play(game, "f5")
    refused(409, "moved on", ann.play, game, "f5")
    refused(409, "moved on", ann.do, game, "undo")
    refused(400, "not legal", ann.play, after, "a1")
    refused(400, "not legal", ann.do, after, "move", move="a1", ply=0)
    refused(400, "think_seconds", ann.do, after, "settings", paused=True, think_seconds=31)
    assert ann.get(game) == after


def test_of_two_processes_with_one_store_only_one_moves(ann):
    game = ann.start()
    elsewhere = Visitor(App(ann.app.store))
    save = ann.app.store.save

    def save_too_late(*arguments):
        ann.app.store.save = save
        elsewhere.play(game, "d3")
        return save(*arguments)

    ann.app.store.save = save_too_late
    refused(409, "moved on", ann.play, game, "f5")
    assert moves_of(ann.get(game)) == "d3"


def test_an_invitation_seats_one_person_and_others_only_watch(ann, bob):
    game, cat = ann.start(seats=["human", "invite"], name=" <b>Ann\n"), ann.other("cat")
    assert bob.get(game)["invite"] is None
    refused(403, "not for this game", bob.do, game, "join", invite="é" * 22)
    assert ann.do(game, "join", invite=game["invite"])["seats"][1]["open"]
    seats = bob.do(game, "join", invite=game["invite"])["seats"]
    assert [(seat["name"], seat["mine"]) for seat in seats] == [("<b>Ann", False), ("You", True)]
    refused(403, "taken", cat.do, game, "join", invite=game["invite"])
    refused(403, "Black's turn", bob.play, game, "f5")
    refused(403, "not yours", ann.do, game, "settings", seats=[None, "level:1"])
    game = ann.play(bob.play(ann.play(game, "f5"), "d6"), "c3")
    for what in ("move", "undo", "goto", "step", "reset", "resign", "rematch", "settings"):
        refused(403, "Only a player", cat.do, game, what, move="d3")
    refused(403, "Only a player", cat.ask, "DELETE", f"games/{game['id']}")
    assert "bob" not in json.dumps(cat.get(game))


@pytest.mark.parametrize(
    ("what", "fields", "ply"), [("undo", {}, 1), ("reset", {}, 0), ("goto", {"ply": 2}, 2)]
)
def test_going_back_needs_the_friends_consent(ann, bob, friendly, what, fields, ply):
    game = bob.do(friendly, what, **fields)
    assert game["ply"] == 3
    assert game["takeback"].items() >= {"ply": ply, "side": 1, "mine": True}.items()
    assert not ann.get(game)["takeback"]["mine"]
    refused(403, "other player", bob.do, game, "takeback", accept=True, ply=ply)
    refused(403, "Only a player", ann.other("cat").do, game, "takeback", accept=True, ply=ply)
    refused(409, "Nobody asks", ann.do, game, "takeback", accept=True, ply=ply + 1)
    game = ann.do(game, "takeback", accept=True, ply=ply)
    assert (game["ply"], game["takeback"], moves_of(game)) == (ply, None, "f5 d6 c3")


def test_a_request_to_go_back_can_be_declined_withdrawn_or_played_past(ann, bob, friendly):
    refused(403, "Ask to go back", bob.do, friendly, "move", move="f6", ply=1)
    for visitor in (ann, bob):
        game = visitor.do(bob.do(friendly, "undo"), "takeback", accept=False, ply=1)
        assert (game["ply"], game["takeback"]) == (3, None)
    game = bob.play(ann.do(game, "undo"), "d3")
    refused(409, "Nobody asks", bob.do, game, "takeback", accept=True, ply=2)
    game = ann.do(ann.do(game, "resign"), "undo")
    assert game["frame"]["outcome"]
    assert not bob.do(game, "takeback", accept=True, ply=4)["frame"]["outcome"]
    bob.ask("DELETE", f"games/{game['id']}")
    assert ann.do(game, "reset")["ply"] == 0


def test_no_request_replays_a_game_that_is_in_memory(ann, monkeypatch):
    game = ann.start(moves=random_record(5, plies=40).moves)
    elsewhere, pushed, push = Visitor(App(ann.app.store)), [], Board.push
    elsewhere.get(game)
    monkeypatch.setattr(Board, "push", lambda *move: pushed.append(move) or push(*move))
    refused(400, "not legal", ann.play, game, "d4")
    game = ann.do(ann.do(ann.do(game, "undo"), "reset"), "goto", ply=40)
    game = ann.play(game, game["frame"]["legal"][0]["move"])
    assert elsewhere.get(game) == game
    assert len(pushed) == 2  # the new move, once in each process


def test_a_rematch_swaps_sides_once_for_both(ann, bob):
    game = ann.start(seats=["human", "invite"])
    bob.do(game, "join", invite=game["invite"])
    over = bob.do(game, "resign")["frame"]["outcome"]
    assert over == {"winner": 0, "text": "White resigns. Black wins."}
    again = bob.do(game, "rematch")
    assert [seat["mine"] for seat in again["seats"]] == [True, False]
    assert ann.do(game, "rematch")["id"] == ann.get(game)["rematch"] == again["id"]


def test_a_game_is_deleted_once_nobody_lists_it(ann, bob):
    game = ann.start(seats=["human", "invite"])
    bob.do(game, "join", invite=game["invite"])
    ann.ask("DELETE", f"games/{game['id']}")
    assert ann.ask("GET", "games") == {"games": [], "total": 0}
    assert [line["names"] for line in bob.ask("GET", "games")["games"]] == [["Guest", "You"]]
    bob.ask("DELETE", f"games/{game['id']}")
    refused(404, "no such game", bob.get, game)


def test_play_goes_on_from_an_earlier_move_and_every_line_outlasts_a_restart(ann):
    game = ann.do(ann.start(moves="f5 d6 c3 d3"), "move", move="f6", ply=1)
    assert (moves_of(game), game["variations"]) == (
        "f5 f6",
        [{"ply": 1, "moves": ["d6", "c3", "d3"]}],
    )
    game = ann.do(game, "goto", line=0, ply=3)
    assert (moves_of(game), game["ply"]) == ("f5 d6 c3 d3", 3)
    game = ann.do(game, "reset")
    assert (moves_of(game), game["ply"]) == ("f5 d6 c3 d3", 0)
    rows = json.loads(json.dumps(ann.app.store.rows))
    assert Visitor(App(MemoryStore(rows))).get(game) == game


def test_the_ai_replies_and_a_reply_to_an_older_position_is_dropped(ann):
    game = ann.play(ann.start(seats=["human", "greedy"]), "f5")
    due = ann.app.due(game["id"])
    game = ann.play(ann.do(game, "undo"), "d3")
    ann.app.complete(game["id"], due.key, {"move": "c3"})
    assert ann.get(game) == game
    game = ann.let_the_ai_move(game)
    assert (game["ply"], game["thinking"]) == (2, False)
    assert ann.do(game, "undo")["ply"] == 0


def test_two_ais_pause_step_and_keep_their_pace(ann, clock):
    game = ann.start("tictactoe", ["random", "random"], paused=True, pace_seconds=2)
    assert ann.app.due(game["id"]) is None
    game = ann.let_the_ai_move(ann.do(game, "step"))
    assert (game["ply"], game["paused"]) == (1, True)
    ann.do(game, "settings", paused=False)
    due = ann.app.due(game["id"])
    assert (due.delay, due.unattended) == (2, False)
    clock.now += 0.5
    assert ann.app.due(game["id"]).delay == 1.5
    ann.do(game, "settings", pace_seconds=0)
    assert ann.app.due(game["id"])[::3] == (due.key, 0)
    assert ann.let_the_ai_move(game)["frame"]["outcome"]


def test_a_new_think_time_reaches_the_search_that_is_under_way(ann):
    class Impatient(Control):
        looks = iter([3600] * 5)
        seconds = property(lambda self: next(self.looks, 0.001), lambda *_: None)

    game = ann.start(seats=["level:7", "human"], moves=random_record(5, plies=20).moves)
    due = ann.app.due(game["id"])
    ann.do(game, "settings", think_seconds=30)
    assert ann.app.due(game["id"])[::2] == (due.key, 30, True)
    (reply,) = due.task.run(Impatient())
    assert reply["move"] in [each["move"] for each in game["frame"]["legal"]]


def test_an_ai_that_fails_pauses_the_game_and_says_why(ann):
    game = ann.start(seats=["greedy", "human"])
    ann.app.complete(game["id"], ann.app.due(game["id"]).key, {"move": "a1"})
    game = ann.get(game)
    assert game["paused"]
    assert "not legal" in game["problem"]
    assert ann.let_the_ai_move(ann.do(game, "settings", paused=False))["problem"] is None


def test_adaptive_remembers_each_browser_and_counts_a_game_once(ann, bob):
    def standing(visitor):
        return visitor.ask("GET", "catalog/tictactoe")["adaptive"]

    first = standing(ann)
    game = ann.start("tictactoe", ["human", "adaptive"])
    for mine, theirs in (("a1", "b1"), ("a2", "b2")):
        game = ann.play(game, mine)
        ann.app.complete(game["id"], ann.app.due(game["id"]).key, {"move": theirs})
        game = ann.get(game)
    game = ann.play(ann.do(ann.play(game, "a3"), "undo"), "a3")
    assert game["rating"] == {"before": first["rating"], "after": standing(ann)["rating"]}
    assert standing(ann)["rating"] > first["rating"]
    assert (standing(ann)["games"], standing(bob)) == (1, first)
    again = ann.do(game, "rematch")
    assert again["seats"][0]["name"] == f"Adaptive ({game['rating']['after']})"
    assert ann.do(again, "resign")["rating"]["after"] < game["rating"]["after"]


def test_no_request_names_a_file_a_program_or_an_option(ann, tmp_path):
    trap = tmp_path / "trap.py"
    trap.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for name in (str(trap), f"{trap}:Game", f"tictactoe:{trap}", f" {trap} "):
        refused(400, "no game", ann.start, name)
        refused(400, "no game", ann.ask, "POST", "files", text="f5", game=name)
        refused(400, "game", ann.ask, "POST", "games", record={"game": name, "moves": []})
        refused(400, "game", ann.ask, "POST", "files", text=json.dumps({"game": name, "moves": []}))
    programs = [f"{kind}:touch {tmp_path / 'ran'}" for kind in ("gtp", "nboard")]
    for player in (f"{trap}:f", f"engine,evaluate={trap}:f", "engine,hash=9999", [], *programs):
        refused(400, "no player", ann.start, seats=["human", player])
    assert not (tmp_path / "ran").exists()


def test_a_visitor_has_only_so_many_games(ann, bob, monkeypatch):
    monkeypatch.setattr(repository, "GAMES_PER_VISITOR", 2)
    for visitor in (ann, ann, bob):
        visitor.start()
    refused(429, "Delete some", ann.start)


def test_a_users_game_is_text_and_buttons_and_its_dice_roll_by_themselves():
    games = by_name(["tests/toy_games.py:Nim", "tests/toy_games.py:Gamble"])
    ann = Visitor(App(MemoryStore(), games))
    assert [each["name"] for each in ann.ask("GET", "catalog")["games"][:2]] == list(games)
    game = ann.play(ann.start("nim"), "2")
    assert game["frame"]["text"] == str(Nim().result(2))
    assert {each["move"]: each["path"] for each in game["frame"]["legal"]} == {c: [] for c in "123"}
    record = ann.ask("POST", "files", text=ann.get(game, "file")["text"], game="reversi")["record"]
    assert ann.ask("POST", "games", record=record)["frame"] == game["frame"]
    assert [each["side"] for each in ann.play(ann.start("gamble"), "2")["moves"]] == [0, None]


def test_the_app_needs_nothing_that_a_browser_lacks():
    code = "import sys, plyground.play.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "plyground.play.app.lobby" in loaded.split()
    assert not {"numba", "llvmlite", "pydantic", "sqlalchemy", "typer"} & set(loaded.split())
