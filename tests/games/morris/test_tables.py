import os
import random
import shutil

import pytest

from plyground import Board, InputError, analyse, new_game, solve
from plyground.games.morris import Morris, TwelveMens
from plyground.games.morris.numbering import SYMMETRIES, image
from plyground.search.engine import Engine
from plyground.search.evaluator import OwnEstimate
from plyground.search.tablebase.contract import endings_of
from plyground.search.tablebase.entries import result_of
from plyground.search.tablebase.store import TablebaseStore, folder_of

LONGEST_WIN = "a1,a7,d1/a4,g1,g4/0/0/w"
# From an independent program: positions, won, drawn, lost and the longest win.
KNOWN = {
    "3v3": [169_626, 140_621, 269, 28_736, 25],
    "4v3": [760_398, 75_397, 681_906, 3_095],
    "3v4": [760_398, 102_281, 658_117, 0, 33],
    "4v4": [3_225_597, 159, 3_225_409, 29, 9],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    store = TablebaseStore(endings_of(Morris()), folder=tmp_path_factory.mktemp("tables"))
    for table in store.missing(store.endings.table("4v4")):
        store.build(table)
    return store


@pytest.fixture
def installed(built):
    return shutil.copytree(built.folder, folder_of("morris"))


def random_ending(dice, mine, theirs):
    points = [1 << point for point in dice.sample(range(24), mine + theirs)]
    return Morris(sum(points[:mine]), sum(points[mine:]), 0, 0, dice.randrange(2))


def test_the_counts_are_the_known_ones(installed, run):
    records = run("tables", "list", "morris:lasker", "--json").records
    columns = ("positions", "won", "drawn", "lost", "longest_win")
    for record, (name, counts) in zip(records, KNOWN.items(), strict=False):
        assert [record[key] for key in ("table", *columns[: len(counts)])] == [name, *counts]
    assert (records[4]["table"], records[4]["status"]) == ("5v3", "missing")


def test_a_slot_stands_for_one_class_of_positions():
    endings, dice = endings_of(Morris()), random.Random(0)
    for _ in range(200):
        counts = dice.randint(3, 6), dice.randint(3, 6)
        state = random_ending(dice, *counts)
        images = {(image(state.mine, at), image(state.theirs, at)) for at in range(SYMMETRIES)}
        (slot,) = {endings.numbering.slot_of(Morris(*men, 0, 0)) for men in images}
        assert endings.numbering.state_at(slot)[:2] in images
        name = "{}v{}".format(*counts)
        assert slot in endings.table(name).parts[name]


def test_tables_agree_with_a_search_that_has_none(built):
    dice, engine, decided = random.Random(1), Engine(depth=4, evaluate=OwnEstimate()), 0
    for _ in range(60):
        state = random_ending(dice, 3, dice.choice([3, 4]))
        _, utility, plies = result_of(built.values, built.endings.numbering.slot_of(state))
        result = engine.analyse(Board(state))
        decided += bool(result.proven)
        expected = (utility, plies) if utility and plies <= 4 else None
        assert ((result.score, result.plies) if result.proven else None) == expected
    assert decided > 10


def test_solve_builds_a_small_table_and_the_engine_then_wins_by_the_shortest_way(run):
    (record,) = run("solve", "morris", "--position", LONGEST_WIN, "--json").records
    assert (record["value"], record["plies"]) == (1, 25)
    assert [path.name for path in folder_of("morris").iterdir()] == ["3v3.table"]
    board = new_game("morris", position=LONGEST_WIN)
    while not board.outcome():
        board.push(analyse(board, depth=1).best)
    assert (board.outcome().winner, len(board.moves)) == (0, 25)


def test_solve_does_without_a_data_folder(spawn, tmp_path):
    (tmp_path / "file").touch()
    done = spawn("solve", "morris", "--position", LONGEST_WIN, PLYGROUND_DATA=tmp_path / "file")
    assert (done.status, "25 plies" in done.out) == (0, True)
    assert "3v3.table cannot be kept" in done.err


def test_solve_proves_a_draw(installed):
    assert solve(new_game("morris", position="a1,b4,d5,f2/a7,c3,d6,g4/0/0/w")).value == 0


@pytest.mark.extended
@pytest.mark.parametrize(
    ("position", "cost"),
    [
        ("a1,b4,d5,f2,e3/a7,c3,d6,g4,d2/0/0/w", r"`plyground tables build morris 5v5` .* 68 MB"),
        (
            "a1,b4,d5,f2,e3,c5,g7/a7,c3,d6,g4,d2,f6,e4/0/0/w",
            "stop at 6 men a side, and those to 7v7",
        ),
    ],
)
def test_solve_says_what_a_large_table_would_cost(position, cost):
    with pytest.raises(InputError, match=cost):
        solve(new_game("morris", position=position))
    assert not folder_of("morris").exists()


def test_a_near_win_needs_no_table():
    solution = solve(new_game("morris", position="a1,d1,g4,b2,c3,e5,f6/a7,d6,e3/0/0/w"))
    assert (solution.value, solution.plies) == (1, 1)


def test_a_damaged_table_is_reported_and_built_again(installed, run):
    for name in ("4v3", "4v4"):
        (installed / f"{name}.table").unlink()
    path = installed / "3v3.table"
    sound = path.read_bytes()
    path.write_bytes(sound[:9000] + bytes([sound[9000] ^ 1]) + sound[9001:])
    done = run("tables", "check", "morris")
    assert done.status == 2
    assert "checksum" in done.out
    assert "plyground tables build morris 3v3" in done.err
    assert not analyse(new_game("morris", position=LONGEST_WIN), depth=2).proven
    assert run("tables", "build", "morris", "3V3").status == 0
    assert path.read_bytes() == sound
    assert run("tables", "check", "morris").out == "3v3  sound\n"


@pytest.mark.extended
def test_twelve_mens_has_tables_of_its_own(installed, run):
    os.renames(installed / "3v3.table", folder_of("morris:twelve") / "3v3.table")
    assert "other rules" in TablebaseStore(endings_of(TwelveMens())).damaged["3v3"]
    assert run("tables", "build", "morris:twelve", "4v4").status == 0
    assert all(each["sound"] for each in run("tables", "check", "morris:12", "--json").records)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("build morris 9v9", "no table '9v9'; choose 3v3, 4v3"),
        ("build morris 3v3 --threads 0", "threads must be"),
        ("list reversi", "Reversi has no endgame tables"),
        ("check morris", "no finished table"),
    ],
)
def test_wrong_requests_name_their_cause(run, arguments, cause):
    done = run("tables", *arguments.split())
    assert done.status == 2
    assert cause in done.err
