import collections
import json
import random
import statistics
from pathlib import Path

import pytest

from plyground import Board, InputError, match, new_game, plain_python, play_game, player
from plyground.arena.statistics import score_of
from plyground.catalog import ladders
from plyground.folders import data_folder
from plyground.players.levels.adaptive import Profile
from plyground.players.levels.effort import EffortPlayer, measure_spread
from tests.toy_games import GOOD, TRAP, Gamble, Nim, RandomTree, Tug, expectimax, rank

REVERSI = new_game("reversi")


def test_with_effort_to_spare_it_plays_a_minimax_move():
    for seed in range(1, 60):
        board = Board(RandomTree(seed, height=4))
        with plain_python():
            chosen = board.state.result(EffortPlayer(20, spread=1e-9, seed=seed)(board))
        assert rank(chosen, board.turn, 9, 1)[:2] == rank(board.state, board.turn, 9)[:2]


def test_with_chance_it_plays_for_the_best_average():
    for pot in (-9, 1, 9):
        state = Gamble(pot)
        with plain_python():
            chosen = state.result(EffortPlayer(14, spread=1e-9, seed=1)(Board(state)))
        assert expectimax(chosen, 0) == expectimax(state, 0)


def test_with_no_effort_it_plays_at_random():
    idle = EffortPlayer(0, spread=1, seed=1)
    with plain_python():
        counts = collections.Counter(idle(Board(Nim(3))) for _ in range(600))
    assert all(160 < counts[take] < 240 for take in (1, 2, 3))


@pytest.mark.parametrize(("has_trap", "best"), [(False, TRAP), (True, GOOD)])
def test_with_no_evaluation_it_takes_the_best_sampled_move_that_is_not_refuted(has_trap, best):
    level = EffortPlayer(11, spread=1, seed=1)
    with plain_python():
        assert [level(Board(Tug(has_trap))) for _ in range(3)] == [best] * 3


@pytest.mark.extended
def test_levels_rise_at_pig():
    pig = Path(__file__).parents[2] / "examples" / "pig.py"
    for upper, lower in (("level:2", "random"), ("level:3", "level:1"), ("level:5", "level:3")):
        assert match(pig, upper, lower, games=200, seed=1, workers=0).score > 0.6


def test_a_level_plays_the_same_game_compiled_and_plain(caplog):
    def moves():
        games = []
        match("reversi", "level:2", "level:3", games=1, seed=5, on_game=games.append)
        return games[0].moves

    compiled = moves()
    assert "plain Python" not in caplog.text
    with plain_python():
        assert moves() == compiled


def test_games_vary():
    assert match("reversi", "level:3", "level:3", games=20, seed=1).distinct == 20


@pytest.mark.extended
def test_reversis_ladder_keeps_its_promises(run):
    first, *rest = run(
        "calibrate", "reversi", "--check", "--games", 300, "--seed", 9, "--json"
    ).records
    assert 0.45 <= 1 - first["score"] <= 0.60
    assert all(0.72 <= level["score"] <= 0.90 for level in rest)
    assert match("reversi", "level:5", "classic,depth=4", games=100, seed=9).score >= 0.6


def test_a_rating_between_two_levels_plays_between_them():
    ladder = ladders.ladder_for(REVERSI.state)
    between = player(f"rating:{(ladder.rating_of(2) + ladder.rating_of(3)) / 2}", REVERSI)
    assert (
        player("level:2", REVERSI).effort < between.effort < player("level:casual", REVERSI).effort
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("level:0", "from 1 .* to 7"),
        ("level:8", "from 1 .* to 7"),
        ("level", "from 1 .* to 7"),
        ("rating:-1", r"from 0 to \d+"),
        ("rating:99999", r"from 0 to \d+"),
        ("rating:nan", r"from 0 to \d+"),
        ("adaptive,profile=../x", "letters and digits"),
    ],
)
def test_what_is_out_of_range_names_the_range(name, message):
    with pytest.raises(InputError, match=message):
        player(name, REVERSI)


@pytest.mark.parametrize("truth", [0, 250, 600, 1000, 1400])
def test_the_estimate_finds_an_opponent_within_ten_games(truth):
    ladder, luck, scores = ladders.ladder_for(REVERSI.state), random.Random(1), []
    for _ in range(200):
        profile = Profile(ladder.rating_of(1))
        for number in range(30):
            has_won = luck.random() < score_of(max(0, profile.rating) - truth)
            profile = profile.after(-1 if has_won else 1, ladder)
            scores += [has_won] * (number >= 10)
    assert 0.44 < statistics.mean(scores) < 0.58


def lose_a_game(adaptive):
    adaptive.game_over(Board(Nim(1), [1]), side=1)


def test_adaptive_starts_at_level_1_and_remembers():
    board = Board(Nim())
    adaptive = player("adaptive", board)
    assert adaptive.effort == pytest.approx(player("level:1", board).effort)
    lose_a_game(adaptive)
    assert player("adaptive", board).rating == adaptive.rating > adaptive.ladder.rating_of(1)
    assert player("adaptive,profile=guest", board).profile.games == 0
    assert player("adaptive", REVERSI).profile.games == 0


def test_a_played_game_counts_and_a_match_does_not():
    play_game(new_game("reversi"), "adaptive", "random")
    (file,) = data_folder().rglob("reversi.json")
    before = file.read_text()
    result = match("reversi", "adaptive", "level:3", games=30, seed=1, workers=0)
    assert json.loads(before)["games"] == 1
    assert file.read_text() == before
    assert result.wins > 8


@pytest.mark.parametrize("content", ["", "[1]", '{"rating": NaN}', '{"rating": 1, "run": "x"}'])
def test_a_damaged_profile_is_named_kept_and_not_used(content, caplog):
    lose_a_game(player("adaptive", Board(Nim())))
    (file,) = data_folder().rglob("*.json")
    file.write_text(content)
    lose_a_game(adaptive := player("adaptive", Board(Nim())))
    (kept,) = data_folder().rglob("*.damaged")
    assert (adaptive.profile.games, kept.read_text()) == (1, content)
    assert str(kept) in caplog.text


def test_a_profile_from_before_its_game_had_a_ladder_is_still_found():
    (folder := data_folder() / "profiles" / "default").mkdir(parents=True)
    (folder / "Reversi6-d26d16a9a213.json").write_text('{"rating": 500}')
    assert player("adaptive", new_game("reversi:6")).rating == 500


CONNECT_FOUR = Path(__file__).parents[2] / "examples" / "connect_four.py"
MEASURED = ["reversi:6", "morris", "tictactoe", "tictactoe:5,5,4", "gomoku", CONNECT_FOUR]


@pytest.mark.parametrize("game", ["reversi", *MEASURED], ids=lambda game: Path(game).name)
def test_a_shipped_ladder_rises_and_is_in_its_evaluators_units(game):
    start = new_game(game).state
    ladder = ladders.measured_ladder(start)
    assert ladder.spread == pytest.approx(measure_spread(start), rel=0.3)
    assert all(ladder.rating_of(level) + 80 < ladder.rating_of(level + 1) for level in range(1, 6))


@pytest.mark.extended
@pytest.mark.parametrize("game", MEASURED, ids=lambda game: Path(game).name)
def test_each_level_beats_the_one_below_and_random_can_beat_the_first(run, game):
    first, *rest = run("calibrate", game, "--check", "--games", 60, "--seed", 9, "--json").records
    assert first["losses"] >= 10
    assert all(level["wins"] > level["losses"] for level in rest)
