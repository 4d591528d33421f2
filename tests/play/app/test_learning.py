import pytest

from plyground.play.app import ApiError, Control, Request

# X threatens a3, and O has nothing better than to block it.
THREAT = "a1 b2 a2"


def test_a_hint_and_an_analysis_of_any_ply(ann, bob):
    game = ann.start("tictactoe", moves=THREAT)
    assert [each["move"] for each in ann.get(game, "hint")["moves"]] == ["a3"]
    found = bob.get(game, "analysis")
    scores = {each["move"]: (each["short"][0], each["chance"]) for each in found["moves"]}
    assert scores == {"a3": ("=", 0.5)} | dict.fromkeys(["b1", "c1", "c2", "b3", "c3"], ("L", 0))
    assert {each["text"] for each in ann.get(game, "analysis", ply=0)["moves"]} == {"draw"}


def test_a_review_finds_the_move_that_lost(ann):
    found = ann.get(ann.start("tictactoe", moves=f"{THREAT} c3 a3"), "review")
    assert found["turning_points"] == [4]
    assert (found["moves"][3]["best"], found["moves"][3]["verdict"]) == ("a3", "blunder")


@pytest.mark.parametrize("what", ["analysis", "review"])
def test_a_stopped_task_ends(ann, what):
    game, control = ann.start(moves="f5 d6 c3 d3 c4 f4"), Control()
    messages = ann.app.handle(Request("GET", f"api/games/{game['id']}/{what}")).run(control)
    next(messages)
    control.stopped = True
    assert len(list(messages)) <= 2


def test_the_search_view_has_both_searches(ann):
    found = ann.get(ann.start("tictactoe", moves=THREAT), "tree", depth=2)
    children = found["root"]["children"]
    leaves = [leaf for child in children for leaf in child["children"]]
    assert (found["best"], len(children), len(leaves)) == ("a3", 6, 30)
    assert found["root"]["windows"][0] == ["-∞", "+∞"]
    assert 30 > found["alphabeta"]["leaves"] == sum(not leaf["cut"] for leaf in leaves)


@pytest.mark.parametrize("what", ["hint", "analysis", "tree"])
def test_a_finished_game_has_nothing_to_search(ann, what):
    with pytest.raises(ApiError, match="game is over"):
        ann.get(ann.start("tictactoe", moves=f"{THREAT} c3 a3"), what)
