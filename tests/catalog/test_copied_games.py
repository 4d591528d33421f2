"""A shipped game's folder, copied out of the package, is a user's game that lacks nothing."""

import logging
import pickle
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import plyground.games
from plyground import analyse, load_game, match, new_game, player, record_of, save_games
from plyground.catalog import formats, ladders
from plyground.game.declaration import declaration_of, presentation_of
from plyground.jobs.bundle import pack
from plyground.play.model.registry import GameRegistry, by_name
from plyground.search.evaluator import best_evaluator

VARIANTS = ["morris:twelve", "reversi", "reversi:6", "gomoku", "tictactoe:5,5,4", "tetris:10x10"]


@pytest.fixture(scope="module")
def copy_of(tmp_path_factory):
    home = tmp_path_factory.mktemp("copies")
    shutil.copytree(Path(plyground.games.__file__).parent, home, dirs_exist_ok=True)

    def reference(variant):
        return f"{home / type(new_game(variant).state).__module__.split('.')[2]}:{variant}"

    return reference


def played(game, plies=8):
    board, rng = new_game(game), random.Random(1)
    for _ in range(plies):
        board.push(rng.choice(board.legal_actions))
    return board


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_copy_has_the_presentation_the_evaluator_and_the_players(copy_of, variant):
    ours, theirs = new_game(variant).state, new_game(copy_of(variant)).state
    shown, copied = presentation_of(ours), presentation_of(theirs)
    assert (copied.title, copied.rules, copied.sides) == (shown.title, shown.rules, shown.sides)
    assert copied.layout_json() == shown.layout_json()
    assert type(best_evaluator(theirs)).__name__ == type(best_evaluator(ours)).__name__
    assert list(declaration_of(theirs).players) == list(declaration_of(ours).players)
    for part in (theirs, copied, declaration_of(theirs)):
        assert not type(part).__module__.startswith("plyground")


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_copy_writes_and_reads_every_format(copy_of, variant, tmp_path):
    game = copy_of(variant)
    ours, theirs = record_of(played(variant), variant), record_of(played(game), game)
    kinds = formats.formats_for(theirs)
    assert [kind.name for kind in kinds] == [kind.name for kind in formats.formats_for(ours)]
    for kind in kinds:
        text = "".join(kind.write([theirs]))
        assert text == "".join(formats.writable_format(kind.name).write([ours]))
        (path := tmp_path / f"game{kind.suffixes[0]}").write_text(text)
        end = load_game(path, game=game).board().state
        assert (type(end), end) == (type(theirs.start), theirs.board().state)


@pytest.mark.extended
@pytest.mark.parametrize(
    ("variant", "options"),
    [
        ("morris", {"depth": 8}),
        ("reversi", {"depth": 10}),
        ("gomoku", {"depth": 6}),
        ("tetris", {}),
    ],
)
def test_a_copy_searches_the_same_nodes_compiled(copy_of, variant, options, caplog):
    with caplog.at_level(logging.WARNING):
        ours, theirs = (analyse(played(game), **options) for game in (variant, copy_of(variant)))
    assert (theirs.nodes, theirs.score, theirs.line) == (ours.nodes, ours.score, ours.line)
    assert "plain Python" not in caplog.text


def test_a_folder_alone_means_its_first_variant_and_opens_a_record_of_any(copy_of, tmp_path):
    folder = copy_of("morris").removesuffix(":morris")
    assert type(new_game(folder).state).__name__ == "Morris"
    save_games([record_of(played("morris:lasker"), "morris:lasker")], tmp_path / "game.pgn")
    start = load_game(tmp_path / "game.pgn", game=folder).start
    assert type(start) is type(new_game(f"{folder}:morris:lasker").state)


def test_a_copy_keeps_its_levels_and_plays_in_workers(copy_of):
    game = copy_of("reversi")
    assert ladders.measured_ladder(new_game(game).state) == ladders.ladder_for(
        new_game("reversi").state
    )
    assert player("greedy", new_game(game))(new_game(game)) in new_game("reversi").legal_moves
    with plyground.plain_python():
        assert match(game, "greedy", "random", 2, seed=1, workers=2).games == 2


def test_a_copy_reaches_a_process_that_has_not_loaded_it(copy_of):
    check = (
        "import pickle, sys; from plyground.jobs.bundle import unpack;"
        "from plyground.search.evaluator import best_evaluator;"
        "print(type(best_evaluator(unpack(pickle.load(sys.stdin.buffer)))).__module__)"
    )
    bundle = pickle.dumps(pack(new_game(copy_of("morris")).state))
    done = subprocess.run([sys.executable, "-c", check], input=bundle, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (
        done.stdout.strip()
        == type(best_evaluator(new_game(copy_of("morris")).state)).__module__.encode()
    )


def test_the_app_offers_every_variant_of_a_copy_beside_the_shipped_game(copy_of):
    registry = GameRegistry(by_name([copy_of("morris").removesuffix(":morris")]))
    assert list(registry.own) == ["my-morris", "my-morris:twelve", "my-morris:lasker"]
    assert registry.game("my-morris:twelve").entry()["title"] == "Twelve Men's Morris"
    assert registry.game("morris").is_shipped
