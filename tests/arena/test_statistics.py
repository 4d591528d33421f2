import collections
import math
import random
import statistics

import numpy as np
import pytest

from plyground import InputError
from plyground.arena.results import EXACT_UP_TO, DistinctCounter
from plyground.arena.statistics import Pentanomial, Sprt, elo_of, score_of


def pair_chances(score, draws, bias):
    """Of 0 to 4 half points, where the opening is worth `bias` to whoever has side 0."""
    first, second = (
        (1 - mean - draws / 2, draws, mean - draws / 2) for mean in (score + bias, score - bias)
    )
    assert min(*first, *second) >= 0
    chances = [0.0] * 5
    for one in range(3):
        for other in range(3):
            chances[one + other] += first[one] * second[other]
    return chances


def coverage(score, draws, bias, pairs, trials):
    drawn = np.random.default_rng(1).multinomial(pairs, pair_chances(score, draws, bias), trials)
    matches = collections.Counter(map(tuple, drawn.tolist()))
    covering = (each for each in matches if 2 * Pentanomial.of(each).against(score) < 1.96**2)
    return sum(matches[each] for each in covering) / trials


def sprt_errors(true_elo, draws, bias, trials):
    """How often a test of 0 against 50 Elo accepts the hypothesis that is false."""
    luck, chances = random.Random(2), pair_chances(score_of(true_elo), draws, bias)
    test, wrong = Sprt(0, 50), 0
    for _ in range(trials):
        counts, accepted = [0] * 5, None
        while accepted is None:
            counts[luck.choices(range(5), chances)[0]] += 1
            accepted = test.accepted(Pentanomial.of(counts))
        wrong += accepted == ("H0" if true_elo else "H1")
    return wrong / trials


def test_elo_follows_the_logistic_curve():
    assert elo_of(10 / 11) == pytest.approx(400)
    assert score_of(-400) == pytest.approx(1 / 11)


def test_a_long_match_agrees_with_the_normal_approximation():
    counts = [500, 2000, 4000, 2600, 900]
    scores = [points / 4 for points, count in enumerate(counts) for _ in range(count)]
    mean, margin = statistics.mean(scores), 1.96 * statistics.stdev(scores) / 100
    assert Pentanomial.of(counts).interval() == pytest.approx(
        (mean - margin, mean + margin), abs=1e-4
    )


def test_a_sweep_has_a_lower_bound_in_closed_form():
    low, high = Pentanomial.of([0, 0, 0, 0, 50]).interval()
    assert (low, high) == (pytest.approx(math.exp(-(1.96**2) / 2 / 50), abs=1e-5), 1)


def test_nothing_but_draws_still_leaves_doubt():
    low, high = Pentanomial.of([0, 0, 50, 0, 0]).interval()
    assert 0.47 < low < 0.49
    assert high == pytest.approx(1 - low)


@pytest.mark.parametrize(
    ("score", "draws", "bias", "pairs"),
    [(0.5, 0.0, 0.0, 50), (0.6, 0.1, 0.3, 50), (0.5, 0.7, 0.1, 100), (0.9, 0.04, 0.0, 100)],
)
def test_intervals_cover_the_truth_95_times_in_100(score, draws, bias, pairs):
    assert 0.94 < coverage(score, draws, bias, pairs, trials=10_000) < 0.96


@pytest.mark.extended
@pytest.mark.parametrize("true_elo", [0, 50])
@pytest.mark.parametrize(("draws", "bias"), [(0.04, 0.0), (0.4, 0.2)])
def test_the_sprt_keeps_its_error_rates(true_elo, draws, bias):
    assert 0.02 < sprt_errors(true_elo, draws, bias, trials=1000) < 0.065


@pytest.mark.parametrize("text", ["", "5", "a,b", "10,0", "0,nan", "0,5,0.5,0.1", "0,5,0.1"])
def test_a_malformed_sprt_is_refused(text):
    with pytest.raises(InputError, match="SPRT"):
        Sprt.read(text)


def test_distinct_games_are_counted_exactly_and_then_closely():
    luck, counter = random.Random(3), DistinctCounter()
    digests = [luck.getrandbits(53) for _ in range(4 * EXACT_UP_TO)]
    counter.add(2 * digests[:EXACT_UP_TO])
    assert len(counter) == EXACT_UP_TO
    counter.add(digests)
    assert len(counter) == pytest.approx(len(digests), rel=0.015)


def test_superiority_is_where_the_interval_leaves_a_half():
    assert Pentanomial.of([1, 5, 9, 5, 1]).superiority == pytest.approx(0.5)
    for counts in ([5, 20, 40, 30, 12], [5, 20, 40, 30, 9], [0, 0, 0, 0, 2], [0, 0, 0, 0, 3]):
        evidence = Pentanomial.of(counts)
        assert (evidence.superiority > 0.975) == (evidence.interval()[0] > 0.5)
        assert Pentanomial.of(counts[::-1]).superiority == pytest.approx(1 - evidence.superiority)
