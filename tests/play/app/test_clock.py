"""The clock and the offer of a draw."""

import json

import pytest

from plyground.play.app import App, Control
from tests.play.hosting import Visitor, refused, restarted


@pytest.fixture
def timed(ann, bob):
    game = ann.start(seats=["human", "invite"], clock_seconds=60, increment_seconds=2)
    return bob.do(game, "join", invite=game["invite"])


def reading(game):
    return game["clock"]["remaining"], game["clock"]["running"]


def test_the_clock_runs_from_the_first_move_and_adds_the_increment(ann, bob, clock, timed):
    clock.now += 100
    assert reading(game := ann.play(timed, "f5")) == ([60, 60], 1)
    clock.now += 10
    assert reading(ann.get(game)) == ([60, 50], 1)
    assert reading(game := bob.play(game, "d6")) == ([60, 52], 0)
    clock.now += 5
    assert reading(ann.do(game, "resign")) == ([55, 52], None)
    assert json.loads(ann.get(game, "file")["text"])["tags"]["TimeControl"] == "60+2"


def test_the_clock_waits_for_the_friend_who_was_invited(ann, bob, clock):
    game = ann.play(ann.start(seats=["human", "invite"], clock_seconds=5), "f5")
    clock.now += 100
    assert reading(bob.do(game, "join", invite=game["invite"])) == ([5, 5], 1)


@pytest.mark.parametrize("noticed_by", ["host", "move", "list"])
def test_a_side_loses_on_time_across_a_restart(ann, clock, timed, noticed_by):
    game = ann.play(timed, "f5")
    clock.now += 45
    bob = Visitor(App(restarted(ann.app.store), now=clock), "bob")
    assert reading(bob.get(game)) == ([60, 15], 1)
    due = bob.app.due(game["id"])
    assert due.delay == 15
    clock.now += 15
    if noticed_by == "host":
        bob.app.complete(game["id"], due.key, *due.task.run(Control()))
    elif noticed_by == "move":
        refused(409, "moved on", bob.play, game, "d6")
    else:
        assert bob.listed()[game["id"]]["outcome"]
    over = bob.app.view(game["id"], "bob")
    assert over["frame"]["outcome"] == {"winner": 0, "text": "White runs out of time. Black wins."}
    assert (reading(over), bob.app.due(game["id"])) == (([60, 0], None), None)
    assert bob.saved_and_loaded(over)["result"]["text"] == over["result"]["text"]


def test_a_takeback_returns_no_time_and_a_rematch_has_a_full_clock(ann, bob, clock, timed):
    game = bob.play(ann.play(timed, "f5"), "d6")
    clock.now += 20
    game = ann.do(bob.do(game, "undo"), "takeback", accept=True, ply=1)
    assert reading(game) == ([40, 62], 1)
    assert reading(ann.do(game, "rematch")) == ([60, 60], None)


def test_only_two_people_have_a_clock(ann):
    refused(400, "two people", ann.start, seats=["human", "level:1"], clock_seconds=60)
    refused(400, "two people", ann.do, ann.start(clock_seconds=9), "settings", seats=[None, "mcts"])
    refused(400, "clock_seconds", ann.start, increment_seconds=2)


def test_a_draw_is_offered_and_accepted(ann, bob, friendly):
    game = bob.play(bob.do(friendly, "draw"), "d3")
    assert (ann.get(game)["draw"]["mine"], game["draw"]["mine"]) == (False, True)
    refused(403, "other player", bob.do, game, "draw", accept=True)
    refused(409, "Nobody asks", ann.do, game, "takeback", accept=True, ply=0)
    game = ann.do(game, "draw", accept=True)
    assert game["frame"]["outcome"] == {"winner": None, "text": "A draw by agreement."}
    assert ann.saved_and_loaded(game)["result"]["text"] == "A draw by agreement."
    refused(400, "has its result", ann.do, game, "draw")


def test_a_draw_is_declined_by_an_answer_or_a_move(ann, bob, friendly):
    for decline in (lambda g: bob.do(g, "draw", accept=False), lambda g: bob.play(g, "d3")):
        game = ann.get(decline(ann.do(friendly, "draw")))
        assert (game["draw"], game["result"], game["declined"]["kind"]) == (None, None, "draw")
    refused(409, "Nobody offers", bob.do, game, "draw", accept=True)
    assert ann.play(game, "c4")["declined"] is None


def test_only_two_people_who_are_there_agree_a_draw(ann, bob, friendly):
    assert ann.do(ann.start(), "draw")["result"]["winner"] is None
    for other in ("level:1", "invite"):
        refused(400, "two people", ann.do, ann.start(seats=["human", other]), "draw")
    bob.ask("DELETE", f"games/{friendly['id']}")
    refused(403, "has left", ann.do, friendly, "draw")
