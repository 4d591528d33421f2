import itertools
import random
import statistics
from types import SimpleNamespace

import pytest

from plyground.arena.ratings import rate
from plyground.arena.statistics import Pentanomial, elo_of, score_of


def played(a, b, counts):
    evidence = Pentanomial.of(counts)
    wins = counts[2] + 2 * counts[4]
    record = {"wins": wins, "losses": 2 * sum(counts) - wins, "draws": 0}
    return SimpleNamespace(players=(a, b), evidence=evidence, score=evidence.score, **record)


def test_two_players_differ_by_the_elo_of_their_match():
    match = played("a", "b", [100, 0, 400, 0, 500])
    a, b = rate([match], anchor="b").standings
    low, high = map(elo_of, match.evidence.interval())
    assert (b.elo, b.margin) == (0, 0)
    assert (a.elo, a.margin) == pytest.approx((elo_of(0.7), (high - low) / 2), abs=0.2)
    assert a.record == (1400, 600, 0)


def test_sweeps_give_finite_ratings_in_order():
    sweep = [0, 0, 0, 0, 50]
    standings = rate([played(*pair, sweep) for pair in ("ab", "bc", "ac")]).standings
    assert [each.name for each in standings] == ["a", "b", "c"]
    assert 500 < standings[0].elo < 2000
    assert all(50 < each.margin < 2000 for each in standings)


def test_margins_cover_the_true_ratings():
    luck, truth, covered = random.Random(1), {"a": 200, "b": 50, "c": -50, "d": -200}, []
    for _ in range(25):
        matches = []
        for a, b in itertools.combinations(truth, 2):
            chance = score_of(truth[a] - truth[b])
            pairs = [2 * (luck.random() < chance) + 2 * (luck.random() < chance) for _ in range(50)]
            matches.append(played(a, b, [pairs.count(points) for points in range(5)]))
        covered += [abs(one.elo - truth[one.name]) < one.margin for one in rate(matches).standings]
    assert 0.89 < statistics.mean(covered) < 1
