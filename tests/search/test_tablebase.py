"""Tables for a game that is nothing like Morris: a token on a random graph with cycles."""

import random
from pathlib import Path
from typing import NamedTuple

import pytest

from plyground import Board, Engine, RulesError, game, solve
from plyground.native import plain_python
from plyground.search.tablebase import builder
from plyground.search.tablebase.contract import Endings, Table
from plyground.search.tablebase.entries import DRAWN, result_of
from plyground.search.tablebase.lookup import use_tables
from plyground.search.tablebase.store import TablebaseStore, _write_file
from tests import mazes

LEVEL = 211  # a prime, so that each step along a level can be undone
FACTORS = (2, 5)


@game
class Token(NamedTuple):
    place: int = 0  # on level 0 or 1; action 2 drops a level
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        yield 0
        if self.place % 3:
            yield 1
        if self.place >= LEVEL and self.place % 2:
            yield 2

    def result(self, action):
        level, point = divmod(self.place, LEVEL)
        if action == 2:
            return Token(point, 1 - self.turn)
        return Token(level * LEVEL + (point * FACTORS[action] + 1) % LEVEL, 1 - self.turn)

    def terminal(self):
        return self.place % 13 == 0

    def utility(self, player):
        if self.place % 5 == 0:
            return 0
        return -1 if player == self.turn else 1


class Places(NamedTuple):
    def slot_of(self, state):
        return state.place

    def state_at(self, slot):
        return Token(slot, 0)

    def parents(self, state):
        first = state.place - state.place % LEVEL
        for place in range(first, first + LEVEL):
            parent = Token(place, 1 - state.turn)
            if not parent.terminal() and any(parent.result(a) == state for a in parent.actions()):
                yield parent

    def leaves_table(self, state, action):
        return action == 2


LOW = Table("low", {"low": range(LEVEL)})
HIGH = Table("high", {"high": range(LEVEL, 2 * LEVEL)}, ("low",))
ENDINGS = Endings("token", Places(), (LOW, HIGH))


@pytest.fixture(autouse=True)
def small_and_plain(monkeypatch):
    monkeypatch.setattr(builder, "_CHUNK", 50)
    with plain_python():
        yield


def build_all(report=id, threads=3):
    store = TablebaseStore(ENDINGS, threads)
    for table in store.missing(HIGH):
        store.build(table, report)
    return store


def by_deepening():
    """(utility, plies) for each place that a search of ever more plies decides."""
    states = [Token(place) for place in range(2 * LEVEL)]
    known = {s.place: (-1, 0) for s in states if s.terminal() and s.utility(0)}
    for plies in range(1, 100):
        before = known.copy()
        for state in states:
            if not state.terminal() and state.place not in before:
                replies = [before.get(state.result(a).place, (0, 0))[0] for a in state.actions()]
                if min(replies) != 0:
                    known[state.place] = (-min(replies), plies)
    return [(True, *known.get(state.place, (0, 0))) for state in states]


def results(store):
    return [result_of(store.values, slot) for slot in range(2 * LEVEL)]


def test_values_and_distances_are_those_of_a_search():
    expected = by_deepening()
    assert {utility for _, utility, _ in expected} == {-1, 0, 1}
    assert max(plies for *_, plies in expected) > 6
    store = build_all()
    assert results(store) == results(TablebaseStore(ENDINGS)) == expected
    assert store.count_wrong(LOW) == store.count_wrong(HIGH) == 0


def test_a_build_interrupted_at_every_step_resumes_and_is_not_used_meanwhile():
    whole, stages = [], []
    store = build_all(whole.append)
    for path in store.folder.iterdir():
        path.unlink()

    def interrupt(stage):
        stages.append(stage)
        raise KeyboardInterrupt

    for _ in whole:
        with pytest.raises(KeyboardInterrupt):
            build_all(interrupt)
        store = TablebaseStore(ENDINGS)
        for name in store.unfinished:
            assert not any(result_of(store.values, slot)[0] for slot in ENDINGS.table(name).slots)
    assert [stage[:2] for stage in stages] == [stage[:2] for stage in whole]
    assert results(store) == by_deepening()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-1],
        lambda content: content + b"\n",
        lambda content: bytes(len(content)),
        *(
            lambda content, at=at: content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]
            for at in (0, 10, 25, 100, -2)
        ),
    ],
)
def test_a_damaged_file_is_never_used(damage, caplog):
    path = build_all().folder / "low.table"
    path.write_bytes(damage(path.read_bytes()))
    store = TablebaseStore(ENDINGS)
    assert (list(store.damaged), store.missing(HIGH)) == (["low"], [LOW])
    assert not any(found for found, *_ in results(store)[:LEVEL])
    assert "low.table is not used" in caplog.text


def test_the_draft_that_a_killed_build_left_is_removed():
    folder = TablebaseStore(ENDINGS).folder
    folder.mkdir(parents=True)
    (folder / "low.0123456789abcdef.part").write_bytes(b"half a table")
    build_all()
    assert sorted(path.name for path in folder.iterdir()) == ["high.table", "low.table"]


def test_a_table_of_other_rules_is_never_used(monkeypatch):
    build_all()
    monkeypatch.setitem(globals(), "FACTORS", (2, 7))
    assert set(TablebaseStore(ENDINGS).damaged) == {"low", "high"}


def test_a_table_with_another_digest_is_kept_if_it_follows_from_the_rules():
    store = build_all()
    sound = (path := store.folder / "low.table").read_bytes()
    stage, entries = store._read(LOW)
    _write_file(path, store._digest(LOW) ^ 1, stage, bytes(entries))
    assert (TablebaseStore(ENDINGS).built, path.read_bytes()) == ({"low", "high"}, sound)


def test_a_wrong_entry_under_a_right_checksum_fails_the_proof():
    store = build_all()
    stage, entries = store._read(LOW)
    entries = bytearray(entries)
    entries[entries.index(max(entries))] = DRAWN
    _write_file(store.folder / "low.table", store._digest(LOW), stage, entries)
    store = TablebaseStore(ENDINGS)
    assert store.count_wrong(LOW) > 0
    store.set_aside(LOW)
    assert TablebaseStore(ENDINGS).missing(HIGH) == store.missing(HIGH) == [LOW]


def test_rules_that_tables_cannot_hold_are_refused(monkeypatch):
    monkeypatch.setattr(Token, "utility", lambda self, player: 1 if player == self.turn else -1)
    with pytest.raises(RulesError, match="lost or drawn for the side to move"):
        build_all()


def test_an_edit_that_changes_one_position_outdates_the_table(monkeypatch):
    build_all()
    monkeypatch.setattr(Token, "terminal", lambda self: self.place % 13 == 0 or self.place == 1)
    assert "low" in TablebaseStore(ENDINGS).damaged


def test_solve_builds_a_users_tables_and_the_engine_then_has_them():
    use_tables(Token, ENDINGS)
    expected = by_deepening()
    place = max(range(LEVEL, 2 * LEVEL), key=lambda place: expected[place][2])
    board, (_, utility, plies) = Board(Token(place)), expected[place]
    assert not Engine(depth=1).analyse(board).proven
    assert (solve(board).value, solve(board).plies) == (utility, plies)
    assert Engine(depth=1).analyse(board).plies == plies


@game(repetitions=2, quiet_plies=5)
class RuledToken(Token):
    def result(self, action):
        return RuledToken(*Token.result(self, action))

    def resets_clock(self, action):
        return action == 2


class RuledPlaces(Places):
    def state_at(self, slot):
        return RuledToken(slot, 0)


def test_a_table_proves_nothing_that_the_history_would_draw():
    use_tables(RuledToken, ENDINGS._replace(name="ruled token", numbering=RuledPlaces()))
    tabled, cursed = by_deepening(), []
    solve(Board(RuledToken(LEVEL)))
    for place in range(2 * LEVEL):
        if tabled[place][2] < 2:
            continue
        board = mazes.wander(Board(RuledToken(place)), random.Random(place), place % 4)
        known, solution = {}, solve(board, threads=1, hash=1)
        utility, plies = mazes.played_out(board, known)
        assert solution.value == mazes.sign_of(board) * utility
        assert mazes.after(board, solution.best, known)[0] == utility
        assert solution.plies in (None, plies)
        by_table = {1: "win", 0: None, -1: "loss"}[tabled[board.state.place][1]]
        assert solution.cursed == (None if utility else by_table)
        analysis = Engine(depth=1, hash=1).analyse(board, every_move=True)
        mazes.check_claims(board, analysis, known, every_move=True)
        cursed.append((solution.cursed, analysis.cursed))
    assert {("win", "win"), ("loss", "loss"), (None, None)} <= {*cursed}


def test_the_commands_say_where_a_tables_win_outlasts_the_clock(run, tmp_path):
    text = (Path(__file__).with_name("rules") / "trap.py").read_text()
    (rules := tmp_path / "slow.py").write_text(text.replace("@game", "@game(quiet_plies=4)"))
    assert "may outlast the rule" in run("tables", "build", rules, "all").out
    assert "(table win?)" in run("analyse", rules, "--depth", 2).out
    out = run("solve", rules).out
    assert out.startswith("value 0,")
    assert "the table has a win, but a draw by 4 quiet plies comes first" in out


@pytest.mark.extended
def test_rules_that_do_not_compile_have_tables_all_the_same(spawn):
    done = spawn("solve", Path(__file__).with_name("rules") / "trap.py", "--json")
    assert (done.records[0]["value"], done.records[0]["plies"]) == (1, 47)
