import collections
import json
import math
import random
import subprocess
import sys

import pytest

from plyground import Board, InputError, match, new_game, plain_python, player, tournament
from plyground.arena import pairing
from plyground.arena.batch import Batch, pack_actions
from tests.mazes import Keyed, Maze
from tests.toy_games import Gamble, Nim, RandomTree, Stall


def games_of(*arguments, **options):
    games = []
    return match(*arguments, on_game=games.append, **options), games


def first_move(board):
    return board.legal_moves[0]


def last_move(board):
    return board.legal_moves[-1]


@pytest.mark.parametrize(
    ("a", "b", "reference"),
    [
        ("corner-greedy", "random", (85.3, 12.5, 2.2)),
        pytest.param("corner-greedy", "corner-random", (39, 57.2, 3.8), marks=pytest.mark.extended),
        pytest.param("greedy", "random", (59.2, 37.3, 3.5), marks=pytest.mark.extended),
    ],
)
def test_house_players_score_as_an_independent_program_found(a, b, reference):
    result = match("reversi", a, b, games=20_000, seed=1)
    for count, percent in zip((result.wins, result.losses, result.draws), reference, strict=True):
        error = math.sqrt(percent * (100 - percent) * (1 / 20_000 + 1 / 40_000))
        assert 100 * count / result.games == pytest.approx(percent, abs=3.5 * error)
    assert [each.games for each in result.by_side.values()] == [10_000, 10_000]
    assert all(0 < seconds < 1 for seconds in result.seconds_per_move)


@pytest.mark.parametrize(
    ("game", "a", "options"),
    [
        ("reversi", "corner-greedy", {"random_plies": 3, "openings": ["f5", "d3 c3", "c4"]}),
        pytest.param(Gamble(), "random", {}, marks=pytest.mark.extended),
        (Stall(distance=6, squares=7), "random", {"max_plies": 25}),
        pytest.param(Keyed(Maze(0, 6, 0)), "random", {}, marks=pytest.mark.extended),
    ],
)
def test_compiled_games_are_the_games_that_the_referee_plays(game, a, options, monkeypatch):
    refereed, expected = games_of(game, a, "random", games=61, seed=4, **options)
    monkeypatch.setattr(pairing, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(pairing, "Referee", None)
    compiled, games = games_of(game, a, "random", games=61, seed=4, **options)
    assert games == expected
    assert (compiled.distinct, compiled.pairs) == (refereed.distinct, refereed.pairs)


def test_the_totals_are_those_of_the_games_replayed():
    result, games = games_of("reversi:6", "greedy", "random", games=41, seed=2, random_plies=4)
    counts = collections.Counter()
    for game in games:
        assert (game.winner, game.utility) == new_game("reversi:6", moves=game.moves).outcome()
        side = game.players.index("greedy")
        assert side == (game.number - 1) % 2
        counts[side, {side: "wins", 1 - side: "losses", None: "draws"}[game.winner]] += 1
    for side, record in enumerate(result.by_side.values()):
        assert record._asdict() == {name: counts[side, name] for name in record._fields}
    assert all(a.moves[:4] == b.moves[:4] for a, b in zip(games[:40:2], games[1::2], strict=True))
    assert result.distinct == len({tuple(game.moves) for game in games})
    assert result.elo_low < result.elo < result.elo_high


def test_a_seed_gives_the_same_games_on_any_number_of_workers():
    def erratic(board):
        return random.choice(board.legal_moves)

    runs = [
        games_of("reversi", "classic,depth=1", erratic, games=6, seed=seed, workers=workers)[1]
        for seed, workers in [(7, 0), (7, 1), (7, 3), (8, 1)]
    ]
    assert runs[0] == runs[1] == runs[2] != runs[3]


def test_players_that_never_vary_get_an_opening_for_each_pair(caplog):
    result, games = games_of("reversi:6", first_move, last_move, games=40, seed=1)
    assert result.openings_forced
    assert "Neither player varies" in caplog.text
    assert len({tuple(game.moves[: result.random_plies]) for game in games}) == 20


def test_a_function_that_varies_starts_from_the_first_position():
    result = match("reversi:6", first_move, lambda b: random.choice(b.legal_moves), games=4, seed=1)
    assert result.random_plies == 0


def test_a_repeated_game_is_no_new_evidence():
    once, often = (match(Nim(), first_move, last_move, n, random_plies=0) for n in (2, 200))
    assert often.distinct == 2
    assert (often.elo_low, often.elo_high) == (once.elo_low, once.elo_high)


def test_a_sweep_is_finite_and_ordered():
    def perfect(board):
        return board.state.stones % 4 or 1

    result = match(Nim(101), perfect, "random", games=100, seed=1)
    assert (result.wins, round(result.elo_low), round(result.elo)) == (100, 563, 920)


def test_the_sprt_stops_at_the_same_game_on_any_number_of_workers():
    one, three = (
        match("reversi:6", "corner-greedy", "random", 399, sprt=(0, 50), seed=3, workers=workers)
        for workers in (1, 3)
    )
    assert one.sprt.accepted == "H1"
    assert one.games == three.games < 200


def test_chance_follows_its_probabilities():
    _, games = games_of(Gamble(throws=1), last_move, last_move, games=3000, seed=1)
    faces = collections.Counter(game.moves[1] for game in games)
    assert [faces[face] / 500 for face in (1, 2, 3)] == pytest.approx([1, 2, 3], abs=0.25)


def test_a_side_may_move_twice_running():
    _, games = games_of(RandomTree(), "random", "random", games=20, seed=1)
    assert all(Board(RandomTree(), game.moves).outcome().winner == game.winner for game in games)


def test_a_match_leaves_the_given_player_as_it_was():
    engine = player("engine,depth=1", board := Board(Nim()))
    with plain_python():
        match(board, engine, "random", games=2, workers=0, clock=10)
    assert (engine.threads, engine.limit.time) == (None, None)


def test_a_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import plyground\n"
        "print(plyground.match('reversi', 'greedy', lambda b: b.legal_moves[0], games=4).games)"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "4\n"


@pytest.mark.parametrize("actions", [[], [0, 255], [-1, 300], [2**40], [-(2**63), 3]])
def test_actions_of_any_size_survive_the_journal(actions):
    batch = Batch("1", [0], [0], [len(actions)], pack_actions(actions), [], [], [])
    assert list(Batch(*json.loads(json.dumps(batch))).actions_of_games()) == [actions]


def test_an_older_journal_keeps_its_actions_that_are_wider_than_a_word():
    batch = Batch("1", [0], [0], [2], f" {2**70} -3", [], [], [])
    assert list(batch.actions_of_games()) == [[2**70, -3]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games must be"),
        ({"seed": -1}, "seed must be"),
        ({"increment": 1}, "needs a clock"),
        ({"timeout": float("nan")}, "timeout must be"),
        ({"opener": "x"}, "no option 'opener'"),
        ({"opening": "x"}, "unknown opening 'x'"),
        ({"openings": ["f5", "f5 a1"]}, "opening 2 line 1: move 2"),
        ({"b": "human"}, "without a person"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        match("reversi", "random", **{"b": "random"} | options)


def test_a_gauntlet_meets_only_its_first_player():
    result = tournament(Nim(), ["random", "random", first_move], games=10, gauntlet=True, seed=1)
    pairings = [("random", "random #2"), ("random", "first_move")]
    assert [each.players for each in result.matches] == pairings
    assert result.record("random #2", "first_move") is None
