"""Two visitors do anything at all. What each has seen is kept here, apart from the app's model."""

import json

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from plyground.play.app import ApiError, App, MemoryStore
from tests.play.hosting import Visitor, WallClock, restarted

NAMES = ("ann", "bob")
anyone, choice = st.sampled_from(NAMES), st.integers(0, 99)
# Short games, so that many end. The second has forced passes.
GAMES = ("tictactoe:3,2,2", "reversi:4", "tictactoe")
SEATS = (["human", "invite"], ["invite", "human"], ["human", "human"], ["human", "random"])
SAVED = ("game", "moves", "ply", "frame", "result", "variations", "comments")


def line_of(view):
    return tuple(each["move"] for each in view["moves"])


def path_of(view):
    return line_of(view)[: view["ply"]]


def positions_in(view):
    """Each position that the move list leads to, as the moves that reach it."""
    line = line_of(view)
    lines = [line, *((*line[: other["ply"]], *other["moves"]) for other in view["variations"])]
    return {each[:ply] for each in lines for ply in range(len(each) + 1)}


class Visitors(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.clock = WallClock()
        self.app = App(MemoryStore(), now=self.clock)
        self.id = None  # of the game that both have open
        self.positions, self.results, self.lists = {}, {}, {name: set() for name in NAMES}

    def visitor(self, name):
        return Visitor(self.app, name)

    def view(self, name="ann", game_id=None):
        return self.visitor(name).get({"id": game_id or self.id})

    def adopt(self, game_id, *holders):
        self.id, self.positions[game_id] = game_id, set()
        for name in holders:
            self.lists[name].add(game_id)

    def attempt(self, name, what, **params):
        """The view after the request. One that is refused has to change nothing."""
        before = self.view(name)
        rows = json.dumps(self.app.store.rows)
        try:
            return self.visitor(name).do(before, what, **params)
        except ApiError:
            assert json.dumps(self.app.store.rows) == rows
            assert self.view(name) == before
            return None

    def needs_consent(self, name):
        (other,) = set(NAMES) - {name}
        has_seat = any(seat["mine"] for seat in self.view(other)["seats"])
        return has_seat and (self.id in self.lists[other] or self.id in self.results)

    def go_back(self, name, what, **params):
        before, needs_consent = self.view(name), self.needs_consent(name)
        after = self.attempt(name, what, **params)
        if after and needs_consent:
            assert [after[key] for key in SAVED] == [before[key] for key in SAVED]
        elif after and what == "reset":
            self.note_reset(before)
        elif after and what == "undo" and before["result"] and not after["result"]:
            self.note_reopening(before, after)

    def note_reset(self, before):
        after = self.view()
        assert (after["ply"], after["result"]) == (0, None)
        if before["result"]:
            assert positions_in(after) == {()}
            (archive,) = self.app.store.rows.keys() - self.positions.keys()
            self.positions[archive], self.positions[self.id] = self.positions[self.id], set()
            self.results[archive] = self.results.pop(self.id)
            for held in self.lists.values():
                held |= {archive} if self.id in held else set()

    def note_reopening(self, before, after):
        text, _ = self.results.pop(self.id)
        assert any(word in text for word in ("resigns", "agreement", "time"))
        assert path_of(after) == path_of(before)
        assert text in after["comments"][str(after["ply"])]

    @initialize(game=st.sampled_from(GAMES), seats=st.sampled_from(SEATS), timed=st.booleans())
    def start(self, game, seats, timed):
        clock = {"clock_seconds": 60} if timed and "random" not in seats else {}
        made = self.visitor("ann").start(game, seats, **clock)
        self.adopt(made["id"], "ann")
        if made["invite"]:
            self.visitor("bob").do(made, "join", invite=made["invite"])
            self.lists["bob"].add(self.id)

    @precondition(lambda self: self.id is None)
    @rule(game=st.sampled_from(GAMES), seats=st.sampled_from(SEATS), timed=st.booleans())
    def start_another(self, game, seats, timed):
        self.start(game, seats, timed)

    is_open = precondition(lambda self: self.id is not None)

    @is_open
    @rule(picks=st.lists(choice, min_size=1, max_size=5))
    def play(self, picks):
        for pick in picks:
            view = self.view()
            if not (legal := view["frame"]["legal"]):
                return
            move, seat = legal[pick % len(legal)]["move"], view["seats"][view["frame"]["turn"]]
            if not seat["human"]:
                if not (due := self.app.due(self.id)):
                    return
                self.app.complete(self.id, due.key, {"move": move})
            else:
                mover, other = NAMES if seat["mine"] else NAMES[::-1]
                assert self.attempt(other, "move", move=move) is None
                assert self.attempt(mover, "move", move=move)
            assert path_of(self.view())[: view["ply"] + 1] == (*path_of(view), move)
            self.nothing_is_lost()

    @is_open
    @rule(name=anyone, ply=choice, pick=choice)
    def branch(self, name, ply, pick):
        view = self.view(name)
        ply %= len(view["moves"]) + 1
        legal = self.visitor(name).get(view, "frame", ply=ply)["legal"]
        assert self.view(name) == view  # looking changes nothing
        if legal and ply != view["ply"]:
            needs_consent = self.needs_consent(name)
            after = self.attempt(name, "move", move=legal[pick % len(legal)]["move"], ply=ply)
            assert not (after and needs_consent)

    @is_open
    @rule(name=anyone, what=st.sampled_from(["undo", "undo", "reset"]))
    def undo_or_reset(self, name, what):
        self.go_back(name, what)

    @is_open
    @rule(name=anyone, line=st.none() | choice, ply=choice)
    def go_to(self, name, line, ply):
        view = self.view(name)
        if line is None or not view["variations"]:
            self.go_back(name, "goto", ply=ply % (len(view["moves"]) + 1))
        else:
            other = view["variations"][line := line % len(view["variations"])]
            self.go_back(name, "goto", line=line, ply=other["ply"] + len(other["moves"]))

    @precondition(lambda self: self.id and self.view()["takeback"])
    @rule(name=anyone, accept=st.sampled_from([True, True, False]))
    def answer(self, name, accept):
        before = self.view(name)
        asked = before["takeback"]
        after = self.attempt(name, "takeback", accept=accept, ply=asked["ply"])
        assert (after is None) == (accept and asked["mine"])
        if after and accept:
            shown = asked["frame"]
            if [each["move"] for each in shown["legal"]] != ["pass"]:
                assert after["frame"] == shown
            if asked["kind"] == "reset":
                self.note_reset(before)
            elif asked["kind"] == "reopen":
                self.note_reopening(before, after)
        elif after:
            assert [after[key] for key in SAVED] == [before[key] for key in SAVED]
            assert bool(after["declined"]) == (not asked["mine"])

    @is_open
    @rule(name=anyone)
    def resign(self, name):
        if after := self.attempt(name, "resign"):
            assert after["seats"][1 - after["result"]["winner"]]["mine"]

    @is_open
    @rule(name=anyone)
    def offer_a_draw(self, name):
        before = self.view(name)
        is_agreed = before["draw"] and not before["draw"]["mine"]
        is_alone = all(seat["mine"] for seat in before["seats"])
        if after := self.attempt(name, "draw"):
            assert bool(after["result"]) == bool(is_agreed or is_alone)

    @is_open
    @rule(name=anyone)
    def remove(self, name):
        if self.id in self.lists[name]:
            self.visitor(name).ask("DELETE", f"games/{self.id}")
            self.lists[name].remove(self.id)
        if not any(self.id in held for held in self.lists.values()):
            del self.positions[self.id]
            self.results.pop(self.id, None)
            self.id = None

    @is_open
    @rule(name=anyone, stays=st.booleans())
    def save_and_load(self, name, stays):
        view, old = self.view(name), self.id
        loaded = self.visitor(name).saved_and_loaded(
            view, seats=SEATS[2] if view["result"] else None
        )
        assert [loaded[key] for key in SAVED] == [view[key] for key in SAVED]
        self.adopt(loaded["id"], name)
        self.id = old if stays or name != "ann" else self.id

    @rule(seconds=st.sampled_from([0, 1, 45]))
    def restart(self, seconds):
        before = [self.view(name, game_id) for game_id in self.positions for name in NAMES]
        self.app = App(restarted(self.app.store), now=self.clock)
        assert [self.view(name, game_id) for game_id in self.positions for name in NAMES] == before
        self.clock.now += seconds

    @invariant()
    def nothing_is_lost(self):
        lists = {name: self.visitor(name).listed() for name in NAMES}
        assert {name: set(lines) for name, lines in lists.items()} == self.lists
        for game_id, seen in self.positions.items():
            view = self.view("ann", game_id)
            assert positions_in(view) >= seen
            seen |= positions_in(view)
            saved = json.loads(self.visitor("ann").get(view, "file")["text"])
            result = view["result"] and (view["result"]["text"], (saved["moves"], saved["result"]))
            assert result == self.results.get(game_id, result)
            if result:
                self.results[game_id] = result
            else:
                assert (tuple(saved["moves"]), saved.get("result")) == (path_of(view), None)
            for lines in lists.values():
                if game_id in lines:
                    assert lines[game_id]["outcome"] == (result and result[0])


@pytest.mark.parametrize("stories", [25, pytest.param(300, marks=pytest.mark.extended)])
def test_no_move_or_result_is_lost_and_nothing_changes_without_consent(stories):
    run_state_machine_as_test(
        Visitors, settings=settings(max_examples=stories, stateful_step_count=30)
    )
