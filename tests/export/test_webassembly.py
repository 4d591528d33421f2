"""An app's engine, under Node.js, against this machine's."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from plyground.export.contents import Contents
from plyground.export.tools import run_in_app
from plyground.play.app import MemoryStore
from plyground.play.model.registry import by_name
from tests.export import searches
from tests.exported import CONNECT_FOUR, export, whole_app

pytestmark = pytest.mark.extended

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
IDIOMS = ROOT / "tests" / "native" / "idioms.py"
INSTALLED = """
from plyground.export.contents import installed_app
from plyground.play.app import MemoryStore
app = installed_app(MemoryStore())
"""


@pytest.fixture
def app(tmp_path_factory):
    return whole_app(tmp_path_factory)


def in_app(folder, expression, setting=""):
    code = f"import json\n{INSTALLED}\n{setting}\nprint(json.dumps({expression}))"
    return json.loads(run_in_app(folder, code))


def search_in_app(folder, opponents):
    return in_app(folder, f"everything(app, {opponents})", Path(searches.__file__).read_text())


def test_every_game_gives_the_same_move_score_and_node_count(app):
    here = Contents(by_name([str(CONNECT_FOUR)]), shipped=True).app(MemoryStore())
    # The other opponents' kernels differ by game only in the rules, which the engine has tried.
    opponents = """lambda offer: ["engine", *(
        ["level:4", "classic", "alphabeta", "mcts"] if offer.name == "reversi" else [])]"""
    expected = searches.everything(here, eval(opponents))
    assert {name.split()[0] for name in expected} > {each.name for each in here.registry.listed()}
    assert search_in_app(app, opponents) == expected


def test_the_app_has_a_kernel_for_every_opponent(app):
    opponents = 'lambda offer: ["level:3", *built_in_players(offer)]'
    setting = Path(searches.__file__).read_text() + "\nPOSITIONS, NODES = 1, 500"
    setting += "\nfrom plyground.play.model.seats import built_in_players"
    found = in_app(app, f"everything(app, {opponents})", setting)
    assert len(found) > 50
    assert [key for key, value in found.items() if value == "a notice"] == []


def test_a_long_file_of_any_game_is_checked_by_compiled_code(app):
    setting = """
from plyground import Board
from plyground.records import replay
for offer in app.registry.listed():
    replay.play_out(offer.start, Board(offer.start).legal_moves[:1])
kernels = {rules.__name__: kernel.code for rules, kernel in replay._kernels.items()}
"""
    found = in_app(
        app, "{name: not isinstance(it, tuple) for name, it in kernels.items()}", setting
    )
    assert found["Reversi"]
    assert all(found.values())


def test_the_clock_ends_a_search_that_has_no_thread_to_watch_it(app):
    setting = """
from plyground import new_game, player
board = new_game("gomoku", moves="h8 h9")
results = [player(f"{name},time=0.2", board).analyse(board) for name in ("engine", "mcts")]
"""
    assert all(seconds >= 0.2 for seconds in in_app(app, "[r.seconds for r in results]", setting))


BUILD_IDIOMS = """
import pathlib, sys
from plyground.native import compiled
from plyground.native.wasm import collecting
collecting.dedicate_process()
sys.path[:0] = [sys.argv[1]]
import idioms, failing
for function in (*idioms.ALL, failing.pick):
    compiled(function, idioms.Position(), 0)
for name, content in map(collecting.build, collecting.wanted_kernels()):
    pathlib.Path(sys.argv[1], "kernels", name).write_bytes(content)
"""
TRY_IDIOMS = """
import random, shutil, sys
from plyground.native import NotCompilableError, compiled
shutil.copytree("/app/extra", "/installed", dirs_exist_ok=True)
import idioms, failing
dice, agreed, refused = random.Random(0), {}, []
cells = lambda count: tuple(dice.randrange(3) for _ in range(count))
for function in idioms.ALL:
    try:
        kernel = compiled(function, idioms.Position(), 0)
    except NotCompilableError:
        refused.append(function.__name__)
        continue
    assert not isinstance(kernel.code, tuple)
    for n in range(45):
        case = idioms.Position(cells(9), (cells(3), cells(3)), n % 2, n % 5 == 0), n % 9
        agreed[function.__name__, n] = kernel(*case) == function(*case)
try:
    compiled(failing.pick, idioms.Position(), 0)(idioms.Position(), 9)
except IndexError as error:
    line = error.compiled_place.line
"""


def test_lists_and_errors_survive_the_change_to_32_bit_pointers(app, tmp_path):
    for name in ("js", "engine", "package.json"):
        (tmp_path / name).symlink_to(app / name)
    (extra := tmp_path / "extra").joinpath("kernels").mkdir(parents=True)
    (extra / "idioms.py").write_bytes(IDIOMS.read_bytes())
    (extra / "failing.py").write_text("def pick(position, n):\n    return position.cells[n]\n")
    subprocess.run([sys.executable, "-c", BUILD_IDIOMS, extra], check=True)
    wrong = "[case for case, agrees in agreed.items() if not agrees]"
    found = in_app(tmp_path, f"[bool(agreed), {wrong}, line, refused]", TRY_IDIOMS)
    assert found == [True, [], 2, []]


def test_a_users_games_come_with_their_modules_and_play_compiled_or_not(tmp_path):
    (tmp_path / "sizes.py").write_text("LONG = 1500\n")
    rules = tmp_path / "odd games.py"
    text = (HERE / "odd_games.py").read_text()
    rules.write_text(text.replace("LONG = 1500", "from sizes import LONG"))
    (tmp_path / "secrets.txt").write_text("not for the app")
    export(folder := tmp_path / "app", f"{rules}:Corridor", f"{rules}:Words", "--only")
    setting = """
import os
from plyground import Board, Limit, player, solve
corridor, words = (Board(offer.start) for offer in app.registry.listed())
deep = player("engine").analyse(corridor, Limit(depth=1600))
plain = player("engine,time=0.1").analyse(words)
"""
    files = "sorted(os.listdir('/installed/rules/0'))"
    facts = f"[deep.depth > 100, plain.best in words.legal_moves, {files}]"
    assert in_app(folder, facts, setting) == [True, True, ["odd games.py", "sizes.py"]]


def test_tuple_actions_and_parameters_mean_the_same_in_an_app(tmp_path):
    rules = f"{ROOT / 'tests' / 'game' / 'pairs.py'},cells=(0,0,-1,1,1,-1,-1,-1,-1)"
    export(folder := tmp_path / "app", rules, "--only")
    setting = """
from plyground import Board, player
from plyground.native.kernel import _loaded
board = Board(app.registry.listed()[0].start)
moves = [player(name)(board) for name in ("engine,depth=3", "rating:600")]
"""
    assert in_app(folder, "[moves, all(map(callable, _loaded.values()))]", setting) == [
        ["0:2"] * 2,
        True,
    ]
