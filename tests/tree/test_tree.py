import math
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import Board, analyse, new_game, plain_python
from plyground.search import textbook
from plyground.tree import as_svg, as_text, trace_search, trace_typed
from tests.toy_games import Nim

EXERCISE = "[[3,12,8],[2,4,6],[14,5,2]]"
TREES = st.lists(
    st.recursive(st.integers(-4, 4), lambda tree: st.lists(tree, min_size=1, max_size=3)),
    min_size=1,
    max_size=4,
)


def test_the_textbook_exercise(run):
    (record,) = run("tree", EXERCISE, "--json").records
    assert (record["value"], record["best"]) == (3, "1")
    assert record["minimax"] == {"nodes": 13, "leaves": 9}
    assert record["alphabeta"] == {"nodes": 11, "leaves": 7}
    _, second, third = record["root"]["children"]
    assert (second["kind"], second["label"]) == ("MIN", "≤2")
    assert [leaf["cut"] for leaf in second["children"]] == [False, True, True]
    assert third["windows"] == [["3", "+∞"], ["3", "14"], ["3", "5"], ["3", "2"]]


def by_hand(tree, maximising, alpha, beta, seen):
    if isinstance(tree, int):
        seen.append(tree)
        return tree
    values = []
    for child in tree:
        values.append(by_hand(child, not maximising, alpha, beta, seen))
        alpha, beta = (max(alpha, *values), beta) if maximising else (alpha, min(beta, *values))
        if alpha >= beta:
            break
    return max(values) if maximising else min(values)


@settings(max_examples=60)
@given(TREES, st.booleans())
def test_ragged_trees_are_cut_as_by_hand(tree, min_first):
    seen = []
    value = by_hand(tree, not min_first, -math.inf, math.inf, seen)
    trace = trace_typed(str(tree), min_first=min_first)
    leaves = [node for node in trace.root.walk() if not (node.children or node.is_cut)]
    assert (trace.root.label, [int(leaf.label) for leaf in leaves]) == (str(value), seen)
    assert ElementTree.fromstring(as_svg(trace)).tag.endswith("svg")


def test_the_counts_are_those_of_the_players():
    board = new_game("reversi", moves="f5 d6")
    trace = trace_search(board, 3)
    with plain_python():
        whole, pruned = (analyse(board, player=f"{p},depth=3") for p in ("minimax", "alphabeta"))
    assert (trace.minimax.nodes, trace.alphabeta.nodes) == (whole.nodes, pruned.nodes)
    assert trace.best == pruned.best


def first_only(tree, state, ply, alpha, beta):
    if tree.is_leaf(state, ply):
        return tree.leaf_score(state, ply)
    return first_only(tree, tree.child(state, 1, ply), ply + 1, alpha, beta)


def test_it_watches_the_real_function(monkeypatch):
    monkeypatch.setattr(textbook, "alphabeta", first_only)
    assert trace_typed(EXERCISE).alphabeta.nodes == 3


def test_a_wide_game_is_drawn_one_ply_deep_unless_told(run):
    assert run("tree", "tictactoe", "--json").records[0]["minimax"]["leaves"] == 9 * 8
    assert run("tree", "tictactoe:9,9,5", "--json").records[0]["minimax"]["leaves"] == 81


class Marked(Nim):
    def action_name(self, take):
        return f"<b>&\x1b{take}"


def test_a_moves_name_stays_text():
    trace = trace_search(Board(Marked(2)), 2)
    assert "<b>&" in "".join(ElementTree.fromstring(as_svg(trace)).itertext())
    assert "\x1b" not in as_text(trace)


def test_typeset_and_spaced_numbers_are_read():
    assert (
        trace_typed(" [ [\N{MINUS SIGN}3, 1.5,],\n (\N{NO-BREAK SPACE}-2.25,) ]").root.label
        == "-2.25"
    )


@pytest.mark.parametrize(
    "text", ["(((3 -12)) (2 4.5))", "{{{3,-12}},{2,4.5}}", "\ufeff[[[3, -12]][2 4.5]]"]
)
def test_any_brackets_and_spaces_for_commas_give_the_same_tree(text):
    assert trace_typed(text).to_json() == trace_typed("[[[3,-12]],[2,4.5]]").to_json()


def test_the_picture_never_replaces_a_file_unasked(run, tmp_path):
    path = tmp_path / "tree.svg"
    assert "cut the rest" in run("tree", EXERCISE, "--svg", path).out
    marks = [e for e in ElementTree.parse(path).iter() if e.get("class") == "mark"]
    assert len(marks) == 2
    assert "--force" in run("tree", EXERCISE, "--svg", path).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["[[1,2],[3"], "never closed"),
        (["[[1,2],[]]"], "empty list"),
        (["[1,'a']"], "not a number"),
        (["[1,__import__('os')]"], "not a tree"),
        (["[1e999]"], "out of range"),
        (["[" * 60 + "1" + "]" * 60], "50 levels"),
        (["[" * 9000], "not a tree"),
        ([str([1] * 6000)], "5,000 nodes"),
        (["[1,2]", "--depth", 1], "searched whole"),
        (["reversi", "--depth", 0], "from 1 to 50"),
        (["reversi", "--min"], "typed tree"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    result = run("tree", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


@pytest.mark.parametrize("name", ["morris", "reversi", "tictactoe:5,5,4"])
def test_the_numbers_that_are_drawn_agree_with_the_cuts(name):
    def check(node):
        searched = [child for child in node["children"] if not child["cut"]]
        for number, window in enumerate(node["windows"][: len(node["children"])]):
            alpha, beta = (float(text.replace("∞", "inf")) for text in window)
            assert (alpha >= beta) == (number == len(searched))
        for child in searched:
            check(child)

    with plain_python():
        check(trace_search(new_game(name), 2).to_json()["root"])


def test_values_that_differ_in_a_late_decimal_are_drawn_apart():
    text = as_text(trace_typed("[[0.3701], [0.37012, 0.5]]"))
    assert "α=0.3701 β=0.37012" in text  # noqa: RUF001
