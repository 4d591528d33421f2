import itertools

import pytest
from hypothesis import given, settings

from plyground import new_game, player
from plyground.games.tetris import Game, start
from plyground.games.tetris.pieces import placements
from plyground.play.app import ApiError, App, Control, MemoryStore, Request
from plyground.play.app import tetris as routes
from plyground.play.tetris import session as sessions
from plyground.play.tetris.reasons import reasons
from plyground.play.tetris.session import Steering, TetrisSession
from tests.games.tetris.oracle import WEIGHTS, Well, pieces, wells

GAME = "tetris:10x10"
TERMS = {"game": GAME, "player": "dt10", "seed": 4}


def sit(chooser="dt10"):
    board = new_game(GAME)
    return board, TetrisSession(board, player(chooser, board), "bag", 1, plays=False)


def ask(path, **fields):
    task = App(MemoryStore({})).handle(Request("POST", f"api/solo/{path}", TERMS | fields))
    *_, last = task.run(Control())
    return last


def test_automatic_mode_keeps_its_speed():
    _, session = sit()
    session.change_speed(2)
    session._clock = lambda: now
    now = 0.0
    session.switch_automatic()
    for now in (frame / 32 for frame in range(65)):  # noqa: B007
        session.tick()
    assert session.game.pieces == 1 + 2 * 50
    assert session.pieces_per_second == pytest.approx(50)


def test_flat_out_keeps_the_colours_true_and_records_the_opening(monkeypatch):
    monkeypatch.setattr(sessions, "RECORDED_PIECES", 50)
    board, session = sit()
    session._clock = (step / 300 for step in itertools.count()).__next__
    session.change_speed(99)
    session.switch_automatic()
    while session.game.pieces < 1000:
        session.tick()
    rows = enumerate(session.painting.rows)
    painted = {(x, y): mark for y, row in rows for x, mark in enumerate(row) if mark != "."}
    assert painted.keys() == Well.of(session.game.state).cells
    session.write_moves()
    opening = Game(start(10, 10), "bag", 1)
    opening.rush(player("dt10", board), 50)
    assert board.state == opening.state


def test_steering_reaches_every_placement_and_no_other():
    reached, frontier = set(), {Steering.centred(piece, 10) for piece in range(7)}
    while frontier:
        reached |= frontier
        steps = ((each.shifted(-1), each.shifted(1), each.turned(1)) for each in frontier)
        frontier = set(itertools.chain(*steps)) - reached
    assert {each.placement for each in reached} == set(placements(10))


@settings(max_examples=15)
@given(wells(10, 10), pieces, pieces)
def test_the_reasons_add_up_to_the_scores_of_the_search(well, piece, later):
    board = well.board(f"{piece} {later}")
    planner = player("dt10,preview=1", board)
    candidates = reasons(planner, board.state)
    assert candidates[0].move == planner(board)
    for each in candidates:
        assert each.cells == well.landing(each.move)
        assert not each.next_cells & (well.cells | each.cells)
        if each.score is not None:
            assert sum(term.points for term in each.terms) == pytest.approx(each.score, abs=1e-5)
    if candidates[0].score is not None:
        worth = well.worth(candidates[0].move, later, WEIGHTS["dt10"], "none")
        assert candidates[0].score == pytest.approx(worth, abs=1e-5)


@pytest.mark.parametrize("dealer", ["uniform", "bag", "hostile"])
def test_batches_join_into_the_librarys_game(dealer):
    game, now = Game(start(10, 10), dealer, 4), {"pieces": 0}
    game.drop(player("dt10", new_game(GAME)), 20)
    while now["pieces"] < 20:
        now = ask("drops", **now, dealer=dealer, count=min(7, 20 - now["pieces"]))["drops"][-1][
            "after"
        ]
    assert now["position"] == game.state.position_text()


@pytest.mark.parametrize("dealer", ["uniform", "hostile"])
def test_the_rival_gets_the_persons_pieces_to_the_end(dealer):
    reply = ask("place", dealer=dealer)
    mine = theirs = reply["before"]
    while reply["hand"]:
        assert (mine["piece"], mine["next"]) == (theirs["piece"], theirs["next"])
        move = reply["hand"]["first"]
        cells = reply["hand"]["holds"][move]["cells"]
        reply = ask("place", **mine, dealer=dealer, move=move, rival=theirs["position"])
        assert reply["drop"]["cells"] == cells
        mine, theirs = reply["drop"]["after"], reply["rival"]["after"]
    assert (mine["over"], theirs["over"]) == (True, False)


def test_the_engine_gives_risks():
    found = ask("why", player="engine", position="#########./" * 7 + " I O")["candidates"]
    assert found[0]["move"] == "I1j"
    assert 0 < found[0]["risk"] < found[-1]["risk"] < 1


@pytest.mark.parametrize(
    ("path", "fields", "words"),
    [
        ("drops", {"player": "mine.py:choose"}, "must be one of"),
        ("drops", {"player": "engine,weights=a.npz"}, "must be one of"),
        ("drops", {"game": "tetris:9x9"}, "must be one of"),
        ("drops", {"count": 251}, "from 0 to 250"),
        ("drops", {"seed": -1}, "seed"),
        ("drops", {"position": "T"}, "two pieces"),
        ("drops", {"position": "T I over"}, "goes on"),
        ("place", {"position": "T I", "move": "I0a"}, "not legal"),
        ("place", {"position": "T I", "move": "T0a", "rival": 3}, "must be text"),
        ("why", {"position": "Q I"}, "nknown piece"),
        ("why", {}, "hance moves next"),
    ],
)
def test_a_bad_request_is_refused(path, fields, words):
    with pytest.raises(ApiError, match=words) as refusal:
        ask(path, **fields)
    assert refusal.value.status == 400


@pytest.mark.extended
def test_every_sample_request_is_answered():
    for _, path, fields in routes.samples():
        assert ask(path.removeprefix("api/solo/"), **fields)["done"]


def test_no_candidate_scores_above_the_one_that_is_chosen():
    terms = {"game": "tetris", "player": "classic", "lookahead": "expected", "seed": 7}
    for drop in ask("drops", **terms, count=25)["drops"]:
        candidates = ask("why", **terms, position=drop["after"]["position"])["candidates"]
        scores = [each["score"] for each in candidates]
        assert scores == sorted(scores, reverse=True)
