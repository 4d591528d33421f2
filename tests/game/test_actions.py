"""A game plays the same whatever its actions are made of."""

import contextlib
import io
import json
import random
from typing import NamedTuple

import pytest

from plyground import (
    Board,
    Engine,
    IllegalMoveError,
    InvalidMoveError,
    Record,
    analyse,
    match,
    perft,
    plain_python,
    play_game,
    player,
    solve,
)
from plyground.catalog import formats
from plyground.checking.rules import check_rules
from plyground.files import game_files
from plyground.game import hooks
from plyground.native import new_words
from plyground.search.mcts import MonteCarlo
from plyground.search.tablebase.contract import Endings, Table
from plyground.search.tablebase.entries import result_of
from plyground.search.tablebase.store import TablebaseStore
from plyground.search.textbook import AlphaBeta
from tests.action_games import COMPILED, DICE, OTHERS, Middle, Take

GAMES = COMPILED | OTHERS
ROWS = COMPILED["NamedTuples"]
SEARCHERS = ("engine,depth=3", "minimax,depth=3", "alphabeta,depth=3", "negamax,depth=3")


def scores(board, who):
    """Each move's score, in the order of the actions."""
    result = analyse(board, player=who, every_move=True)
    for scored in result.moves:
        Board(board.state, scored.line)
    by_move = {scored.move: scored.score for scored in result.moves}
    return [by_move[move] for move in board.legal_moves]


def results(rules):
    board = Board(rules())
    solution = solve(board, threads=1, hash=1)
    after = Board(board.state, [solution.best])
    sampled = analyse(Board(rules(1, 2, 2)), player="mcts,nodes=2000,seed=1,hash=1")
    return (
        perft(board, 4).leaves,
        solution.value,
        solve(after, threads=1, hash=1).value,
        [scores(board, who) for who in SEARCHERS],
        sampled.proven,
        Board(rules(1, 2, 2), [sampled.best]).state[:],
    )


@pytest.fixture(scope="module")
def numbered():
    with plain_python():
        found = results(COMPILED["numbers"])
    # Rows of 2, 3 and 4 are worth 2 ^ 3 ^ 0 by Grundy's rule, and so are won.
    assert found[1:3] == (1, -1)
    return found


@pytest.mark.parametrize("name", GAMES)
def test_plain_python_searches_agree_with_numbered_moves(name, numbered):
    with plain_python():
        assert results(GAMES[name]) == numbered


@pytest.mark.extended
@pytest.mark.parametrize("name", ["NamedTuples", "paths", "wide"])
def test_compiled_searches_agree_with_numbered_moves(name, numbered, caplog):
    assert results(GAMES[name]) == numbered
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize("name", ["tuples", "NamedTuples", "nested", "paths", "wide"])
def test_tuples_of_integers_compile(name):
    report = check_rules(Board(COMPILED[name]()), games=20)
    assert (report.findings, report.plain_because) == ([], None)


@pytest.mark.parametrize("name", OTHERS)
def test_other_actions_break_no_promise(name):
    with plain_python():
        assert check_rules(Board(OTHERS[name]()), games=10).findings == []


@pytest.mark.extended
@pytest.mark.parametrize("name", OTHERS)
def test_what_does_not_compile_is_left_to_python(name, numbered):
    assert perft(Board(OTHERS[name]()), 4).leaves == numbered[0]


@pytest.mark.parametrize("how", [plain_python, pytest.param(None, marks=pytest.mark.extended)])
@pytest.mark.parametrize("name", ["tuples", "numbers beside tuples"])
def test_chance_is_weighed_by_its_own_outcomes(name, how):
    with plain_python():
        expected = scores(Board(DICE["numbers"]()), "engine,depth=6")
    board = Board(DICE[name]())
    with (how or contextlib.nullcontext)():
        assert scores(board, "engine,depth=6") == pytest.approx(expected, abs=1e-5)
        assert analyse(board, player="mcts,nodes=1000,seed=1").best == "1:0"


@pytest.mark.parametrize("name", GAMES)
def test_moves_survive_text_and_json(name):
    dice = random.Random(name)
    for _ in range(5):
        board = Board(GAMES[name]())
        while board.legal_actions:
            names = list(map(str, board.legal_moves))
            assert len(set(names)) == len(names)
            assert all(each.isprintable() and each.split() == [each] for each in names)
            action = dice.choice(list(board.state.actions()))
            expected = board.state.result(action)
            # Text is read as a name first, and the number 1 has the name of the text "1".
            board.push(board.name_of(action) if action == "1" else action)
            assert board.state == expected
        texts = [joiner.join(map(str, board.moves)) for joiner in (" ", ",", ", ")]
        for moves in (*texts, json.loads(json.dumps(board.moves))):
            assert Board(board.states[0], moves).states == board.states


@pytest.mark.parametrize("kind", ["json", "moves"])
@pytest.mark.parametrize("name", GAMES)
def test_moves_survive_a_file(name, kind):
    start = GAMES[name]()
    with plain_python():
        boards = [play_game(Board(start), "random", "random", seed=seed) for seed in range(12)]
    records = [Record.of(board, "Rows") for board in boards]
    text = "".join(formats.writable_format(kind).write(records))
    entries = list(game_files.read_entries(io.BytesIO(text.encode()), "the file", game=start))
    assert [getattr(entry, "record", entry) for entry in entries] == records


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("tuples", ["0:1", "1:1"]),
        ("NamedTuples", ["0:1", "1:1"]),
        ("nested", ["0:0/1/-1", "-1:0/1/-1"]),
        ("IntEnum members", ["top:1", "middle:1"]),
        ("Enum", ["take_1", "take_5"]),
        ("equal tuples", ["top:1", "middle:1"]),
        ("dataclass", ["0:1", "1:1"]),
        ("objects", ["0:1", "1:1"]),
    ],
)
def test_usual_names(name, moves):
    assert Board(GAMES[name](1, 1, 0)).legal_moves == moves


@pytest.mark.parametrize(
    "move", [(1, 2), Take(1, 2), [1, 2], "1:2", "1,2", "1 2", " (1, 2)", "Take(row=1, stones=2)"]
)
def test_a_tuple_is_taken_however_it_is_written(move):
    board = Board(COMPILED["NamedTuples"]())
    assert repr(board.action_of(move)) == "Take(row=1, stones=2)"
    board.push(move)
    assert board.pop() == "1:2"


@pytest.mark.parametrize("text", ["1:2 0:1", "1:2,0:1", "1,2 0,1", "(1, 2), (0, 1)", "[1,2][0,1]"])
def test_a_list_of_tuples_is_taken_however_it_is_written(text):
    assert Board(COMPILED["tuples"](), text).moves == ["1:2", "0:1"]


@pytest.mark.parametrize(
    ("move", "error"),
    [
        ((0, 3), IllegalMoveError),
        ("0:3", IllegalMoveError),
        ((0, 1, 0), IllegalMoveError),
        (1, IllegalMoveError),
        (hooks.encode(None, (0, 1)), IllegalMoveError),
        ("hello", InvalidMoveError),
        ({0: 1}, InvalidMoveError),
        (None, InvalidMoveError),
    ],
)
def test_a_refused_tuple_names_the_legal_ones(move, error):
    with pytest.raises(error, match="0:1, 0:2, 1:1"):
        Board(COMPILED["tuples"]()).push(move)


def test_equal_tuples_are_told_apart_by_their_classes():
    board = Board(OTHERS["equal tuples"]())
    with pytest.raises(IllegalMoveError):
        board.push((1,))
    board.push(Middle(1))
    assert board.state == (2, 2, 4, 1)


def games_of(start, opponent, games):
    records = []
    match(Board(start), "random", opponent, games, seed=1, workers=1, on_game=records.append)
    return records


def first_action(board):
    return board.legal_actions[0]


@pytest.mark.parametrize("name", ["NamedTuples", "IntEnum", "equal tuples", "mixed", "objects"])
def test_the_games_of_a_match_can_be_replayed(name):
    start = GAMES[name]()
    with plain_python():
        records = games_of(start, first_action, 6)
        assert player("level:3")(Board(start)) in Board(start).legal_moves
    for record in records:
        assert (Board(start, record.moves).outcome().winner, record.ending) == (record.winner, "")


@pytest.mark.extended
@pytest.mark.parametrize("rules", [COMPILED["wide"], DICE["tuples"]])
def test_a_compiled_match_plays_the_games_of_a_plain_one(rules, caplog):
    compiled = games_of(rules(), "random", 400)
    assert "plain Python" not in caplog.text
    with plain_python():
        plain = games_of(rules(), "random", 400)
    assert compiled == plain


class Heaps(NamedTuple):
    """Numbers the positions of `Rows` for a table. Taking from the top row leaves it."""

    def slot_of(self, state):
        return state.top * 20 + state.middle * 5 + state.bottom

    def state_at(self, slot):
        return ROWS(slot // 20, slot // 5 % 4, slot % 5, 0)

    def parents(self, state):
        for stones in range(1, 4):
            if state.middle + stones < 4:
                yield ROWS(state.top, state.middle + stones, state.bottom, 1 - state.turn)
            if state.bottom + stones < 5:
                yield ROWS(state.top, state.middle, state.bottom + stones, 1 - state.turn)

    def leaves_table(self, state, take):
        return take.row == 0


@pytest.mark.parametrize("how", [plain_python, pytest.param(None, marks=pytest.mark.extended)])
def test_a_table_is_built_from_tuples(how):
    empty = Table("empty", {"empty": range(20)})
    one = Table("one", {"one": range(20, 40)}, ("empty",))
    store = TablebaseStore(Endings("rows", Heaps(), (empty, one)))
    with (how or contextlib.nullcontext)():
        for table in (empty, one):
            store.build(table, id)
    for slot in range(40):
        top, middle, bottom, _ = Heaps().state_at(slot)
        assert result_of(store.values, slot)[1] == (1 if top ^ middle ^ bottom % 4 else -1)


class Follower(NamedTuple):
    """An evaluator that reads the fields of each action that it is told of."""

    taken: memoryview

    def reset(self, state):
        self.taken[0] = 0

    def push(self, state, take, ply):
        self.taken[ply + 1] = self.taken[ply] + take.stones

    def action_priority(self, state, take, ply):
        return take.row

    def value(self, state, player, ply):
        return self.taken[ply] + state.top + state.middle + state.bottom


@pytest.mark.parametrize("searcher", [Engine(depth=2), AlphaBeta(depth=2), MonteCarlo(nodes=9)])
def test_an_evaluator_is_told_the_games_own_actions(searcher):
    searcher.evaluator = Follower(new_words(10))
    with plain_python():
        score = searcher.analyse(Board(ROWS())).score
    # Taken or not, there are nine stones. A Monte Carlo search scales its usual estimate to a half.
    assert score == (0.5 if isinstance(searcher, MonteCarlo) else 9)
