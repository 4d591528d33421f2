"""A result, the line in play and the position looked at are three things."""

import json

import pytest

from plyground.play.app import App, MemoryStore, service
from plyground.play.model.registry import by_name
from plyground.play.model.store import PAGE_SIZE
from tests.play.hosting import Visitor, moves_of, refused, restarted
from tests.sample_records import record_with_a_pass

RESIGNED = "Black resigns. White wins."
X_WINS = "a1 a2 b1 b2 c1"
NIM = """
from typing import NamedTuple
from plyground import game

@game
class Nim(NamedTuple):
    stones: int = 9
    turn: int = 0
    def player(self): return self.turn
    def actions(self): return TAKES[: self.stones]
    def result(self, take): return Nim(self.stones - take, 1 - self.turn)
    def terminal(self): return self.stones == 0
    def utility(self, player): return -1 if player == self.turn else 1
"""


def saved(visitor, game):
    return json.loads(visitor.get(game, "file")["text"])


def test_a_resignation_stands_while_a_move_is_tried_again(ann):
    game = ann.do(ann.start(moves="f5 d6 c3 d3"), "resign")
    game = ann.play(ann.do(game, "goto", ply=2), "c5")
    assert (moves_of(game), game["frame"]["outcome"]) == ("f5 d6 c5", None)
    assert game["result"]["text"] == ann.listed()[game["id"]]["outcome"] == RESIGNED
    assert not ann.listed()[game["id"]]["my_turn"]
    assert (saved(ann, game)["moves"], saved(ann, game)["result"]) == (
        ["f5", "d6", "c3", "d3"],
        -64,
    )
    refused(400, "has its result", ann.do, game, "resign")
    game = ann.do(game, "goto", line=game["result"]["line"], ply=game["result"]["ply"])
    assert game["frame"]["outcome"] == {"winner": 1, "text": RESIGNED}


@pytest.mark.parametrize("kind", ["json", "pgn", "ggf"])
def test_a_resignation_is_saved_and_loaded(ann, kind):
    game = ann.saved_and_loaded(ann.do(ann.start(moves="f5 d6"), "resign"), kind)
    assert game["frame"]["outcome"]["text"] == ann.listed()[game["id"]]["outcome"] == RESIGNED
    refused(400, "game is over", ann.play, game, "c3")


def test_a_win_in_a_variation_is_not_the_result(ann):
    game = ann.play(ann.do(ann.start("tictactoe", moves=X_WINS), "undo"), "c3 c2")
    assert (game["frame"]["outcome"]["text"], game["result"]["text"]) == ("O wins.", "X wins.")


def test_undo_takes_a_resignation_back_and_leaves_a_note(ann):
    game = ann.do(ann.do(ann.start(moves="f5 d6"), "resign"), "undo")
    assert (game["result"], game["ply"]) == (None, 2)
    assert game["comments"] == {"2": f"Taken back: {RESIGNED}"}


def test_a_result_keeps_the_names_of_those_who_played(ann):
    game = ann.do(ann.start(seats=["human", "level:1"]), "resign")
    ann.do(game, "settings", seats=[None, "level:7"])
    assert ann.listed()[game["id"]]["names"] == ["You", "Level 1 (Beginner)"]


def test_reset_after_the_end_gives_a_clean_game_and_lists_the_old_one(ann):
    game = ann.do(ann.start("tictactoe", moves=X_WINS), "reset")
    assert (game["moves"], game["variations"], game["result"]) == ([], [], None)
    assert saved(ann, game).keys().isdisjoint({"result", "variations"})
    (old,) = (line for line in ann.listed().values() if line["id"] != game["id"])
    assert (old["outcome"], moves_of(ann.get(old))) == ("X wins.", X_WINS)


@pytest.mark.parametrize("kind", ["json", "pgn", "ggf", "moves", "transcript"])
def test_moves_that_were_taken_back_are_not_played_on_loading(ann, kind):
    game = ann.do(ann.do(ann.start(moves="f5 d6 c3 d3"), "undo"), "undo")
    assert ann.saved_and_loaded(game, kind)["frame"] == game["frame"]


def test_every_game_can_be_reached(ann, clock):
    made = []
    for clock.now in range(PAGE_SIZE + 7):
        made.append(ann.start("tictactoe")["id"])
    first, rest = ann.ask("GET", "games"), ann.ask("GET", "games", offset=PAGE_SIZE)
    assert first["total"] == len(made)
    assert [line["id"] for line in first["games"] + rest["games"]] == made[::-1]


@pytest.mark.parametrize("name", ["tictactoe", "gomoku"])
def test_a_position_that_is_set_up_has_the_side_to_move_or_a_reason(ann, name):
    def set_up(stones, turn):
        owners = stones.ljust(len(ann.start(name)["frame"]["owners"]), ".")
        position = ann.ask("POST", "setup", game=name, owners=owners, turn=turn)["position"]
        return ann.saved_and_loaded(ann.start(name, position=position))["frame"]["turn"]

    assert [set_up(stones, turn) for stones in ("", "01") for turn in (0, 1)] == [0, 1, 0, 1]
    refused(400, "take turns", set_up, "0", 0)
    refused(400, "take turns", set_up, "1", 1)


@pytest.mark.parametrize(("name", "owners"), [("reversi", "." * 64), ("tictactoe", "00011....")])
def test_a_finished_position_is_not_set_up(ann, name, owners):
    refused(400, "game is over", ann.ask, "POST", "setup", game=name, owners=owners)


@pytest.mark.parametrize("kind", ["position", "moves"])
@pytest.mark.parametrize(
    "name", ["morris", "morris:lasker", "tictactoe:5,5,4", "tictactoe:5,5,3", "reversi:6", "gomoku"]
)
def test_a_saved_position_opens_from_the_first_screen(ann, name, kind):
    game = ann.start(name)
    for _ in range(3):
        game = ann.play(game, game["frame"]["legal"][0]["move"])
    again = ann.saved_and_loaded(game, kind)
    assert (again["game"], again["frame"]["position"]) == (name, game["frame"]["position"])


def test_a_pasted_position_opens_or_lists_the_games_that_it_fits(ann):
    text = "a1,a7,d2,g4/b4,d6,f4,e3/0/0/w"
    games = [line["game"] for line in ann.ask("POST", "files", text=text)["games"]]
    assert games[0] == "morris"
    assert ann.ask("POST", "files", text=text, pick=1)["record"]["game"] == "morris"
    text = "X----/-O---/-----/-----/-----"
    assert ann.ask("POST", "files", text=text)["games"][0]["game"].startswith("tictactoe:5,5")


@pytest.mark.parametrize("kind", ["json", "pgn"])
@pytest.mark.parametrize("player", ["level:3", "adaptive", "rating:200", "corner-greedy", "mcts"])
def test_an_unfinished_game_is_loaded_with_its_ai(ann, player, kind):
    game = ann.saved_and_loaded(ann.start(seats=["human", player], moves="f5 d6"), kind)
    assert [seat["player"] for seat in game["seats"]] == ["human", player]
    assert ann.play(game, "c3")["thinking"]


def test_a_friend_is_shown_what_a_line_leads_to(ann, bob):
    record = {"game": "tictactoe", "moves": ["a1", "c3"]}
    record["variations"] = [{"ply": 1, "moves": X_WINS.split()[1:]}]
    game = ann.ask("POST", "games", record=record, seats=["human", "invite"])
    game = ann.do(bob.do(game, "join", invite=game["invite"]), "goto", line=0, ply=5)
    asked = bob.get(game)["takeback"]
    assert (asked["moves"], asked["frame"]["outcome"]["text"]) == (X_WINS.split()[1:], "X wins.")
    game = bob.do(game, "takeback", accept=False, ply=5)
    assert ann.get(game)["declined"].items() >= {"kind": "goto", "mine": True}.items()
    assert game["result"] is None


def test_consent_is_for_the_request_that_was_seen(ann, bob, friendly):
    seen = ann.do(friendly, "goto", ply=0)["takeback"]
    ann.do(friendly, "reset")
    answer = {"accept": True, "ply": 0, "number": seen["number"]}
    refused(409, "replaced", bob.do, friendly, "takeback", **answer)


def test_a_result_stands_once_the_winner_has_removed_the_game(ann, bob, friendly):
    game = bob.do(friendly, "resign")
    ann.ask("DELETE", f"games/{game['id']}")
    for what in ("undo", "reset", "goto"):
        refused(403, "result stands", bob.do, game, what, ply=1)
    refused(403, "Ask to go back", bob.do, game, "move", move="f6", ply=1)
    assert bob.get(game)["frame"]["outcome"]["text"] == "White resigns. Black wins."


def test_nobody_seats_an_ai_in_a_friends_game(ann, friendly):
    refused(403, "not yours", ann.do, friendly, "settings", seats=["level:7", None])


def test_adaptive_rises_with_the_first_win_after_many_losses(ann):
    for _ in range(3):
        ann.do(ann.start("tictactoe", ["human", "adaptive"]), "resign")
    for _ in range(2):
        game = ann.start("tictactoe", ["human", "adaptive"])
        for mine, theirs in (("a1", "b1"), ("a2", "b2")):
            ann.play(game, mine)
            ann.app.complete(game["id"], ann.app.due(game["id"]).key, {"move": theirs})
            game = ann.get(game)
        rating = ann.play(game, "a3")["rating"]
        assert rating["after"] > rating["before"]


def test_after_a_persons_pass_the_ai_waits_to_be_seen(ann):
    moves = record_with_a_pass().moves
    ply = moves.index("pass")
    seats = ["greedy", "greedy"]
    seats[ply % 2] = "human"
    game = ann.start(seats=seats, moves=moves[: ply - 1])
    due = ann.app.due(game["id"])
    assert due.delay == 0
    ann.app.complete(game["id"], due.key, {"move": moves[ply - 1]})
    assert ann.app.due(game["id"]).delay == service.PASS_SECONDS


def test_a_game_of_a_newer_format_is_listed_and_removed_but_not_opened(ann):
    game = ann.start()
    ann.app.store.rows[game["id"]][0]["format"] += 1
    ann = Visitor(App(restarted(ann.app.store)))
    refused(410, "newer Plyground", ann.get, game)
    assert list(ann.listed()) == [game["id"]]
    assert ann.ask("DELETE", f"games/{game['id']}") == {}


def test_a_game_whose_rules_have_changed_is_opened_saved_and_removed(tmp_path):
    def host(store, name, takes):
        (rules := tmp_path / name).write_text(f"TAKES = {takes}\n{NIM}")
        return Visitor(App(store, by_name([str(rules)])))

    ann = host(MemoryStore(), "old.py", (1, 2, 3))
    game = ann.do(ann.play(ann.start("nim"), "1 2 3 1"), "resign")
    before, rows = saved(ann, game), json.dumps(ann.app.store.rows)
    ann = host(restarted(ann.app.store), "new.py", (1, 2))
    opened = ann.get(game)
    assert (moves_of(opened), opened["can_control"]) == ("1 2", False)
    assert "rules have changed" in opened["problem"]
    assert (opened["result"]["text"], saved(ann, game)) == (game["result"]["text"], before)
    for what in ("move", "reset", "rematch"):
        refused(400, "rules have changed", ann.do, game, what, move="1")
    assert json.dumps(ann.app.store.rows) == rows
    for visitor in (Visitor(App(restarted(ann.app.store))), ann):
        assert visitor.listed()[game["id"]]["outcome"] == game["result"]["text"]
        visitor.ask("DELETE", f"games/{game['id']}")
        assert visitor.app.store.rows == {}
