import numpy as np
import pytest
from scipy import stats

from evenhand import Estimate, Tally
from evenhand.stats.comparisons import describe, estimates_differ, holm, means_differ, ranks_differ
from evenhand.stats.ratings import POINTS_PER_LOGIT, Elo, bradley_terry


@pytest.mark.parametrize(("hits", "count"), [(0, 20), (7, 20), (20, 20), (5031, 10_000)])
def test_a_share_gets_wilsons_interval(hits, count):
    found = Tally.of(np.arange(count) < hits).estimate(0)
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("count", [2, 30, 1000, 5000])
def test_a_mean_gets_students_interval_however_it_was_split(count):
    values = np.random.default_rng(count).normal(5, 2, count)
    found = Tally.total([Tally.of(values[:1]), Tally.of(values[1:])]).estimate(0)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected, rel=1e-6)


def test_one_value_has_no_interval():
    assert Tally.of(np.array([2.5])).estimate(0).json() == {"mean": 2.5, "low": None, "high": None}


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_ratios_and_other_functions_of_means_are_covered_95_times_in_100():
    rng, hits = np.random.default_rng(1), []
    for _ in range(1500):
        chances = rng.poisson(4, 300)
        taken = rng.binomial(chances, rng.beta(1, 3, 300))
        tally = Tally.of(np.column_stack([taken, chances, taken + chances]))
        found = tally.ratio(0, 1, 2), tally.estimate_of(lambda m: m[:, 0] / m[:, 1])
        hits.append([covers(estimate, 0.25) for estimate in found])
    assert np.mean(hits, axis=0) == pytest.approx(0.95, abs=0.02)


def test_the_rank_test_is_scipys():
    rng = np.random.default_rng(2)
    groups = [rng.integers(0, 6 + n, 12 + n).astype(float) for n in range(4)]
    found, expected = ranks_differ(groups), stats.kruskal(*groups)
    assert found.p == pytest.approx(expected.pvalue)
    assert found.effect == pytest.approx(expected.statistic / (sum(map(len, groups)) - 1))


def test_the_analysis_of_variance_is_scipys():
    groups = [np.random.default_rng(n).normal(n / 2, 1, 3 + n) for n in range(3)]
    assert means_differ(groups).p == pytest.approx(stats.f_oneway(*groups).pvalue)


def test_two_estimates_differ_as_by_a_z_test():
    found = estimates_differ(np.array([1.0, 2.0]), np.array([0.3, 0.4]))
    assert found.p == pytest.approx(2 * stats.norm.sf(2))


def test_holms_correction():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_descriptive_table():
    found = describe(np.array([1.0, 2, 3, 4, 10]))
    assert list(found.values()) == pytest.approx([5, 1, 2, 3, 4, 4, 12.5**0.5, 10])


def test_elo_moves_the_right_players_by_a_k_that_falls_from_55_to_25():
    elo = Elo.of(2)
    elo.update([1, 0], [1, 0])
    assert elo.ratings == [1472.5, 1527.5]
    elo = Elo([1900, 1500], [10, 99])
    elo.update([0, 1], [0, 0])
    assert elo.ratings == pytest.approx([1900 - 45 * (10 / 11 - 0.5), 1500 + 25 * (0.5 - 1 / 11)])


def test_bradley_terry_intervals_cover_the_true_ratings():
    rng, truth = np.random.default_rng(3), np.array([1300, 1450, 1550, 1700])
    pairs = [(a, b) for a in range(4) for b in range(a + 1, 4)]
    chance = [1 / (1 + np.exp((truth[b] - truth[a]) / POINTS_PER_LOGIT)) for a, b in pairs]
    hits = []
    for _ in range(400):
        tally = Tally.of(rng.binomial(2, chance, (150, 6)) / 2)
        hits += map(covers, bradley_terry(4, pairs, np.full(6, 2.0), tally), truth)
    assert np.mean(hits) == pytest.approx(0.95, abs=0.02)


def test_a_bot_that_never_loses_has_a_finite_rating_and_an_interval():
    best, _ = bradley_terry(2, [(0, 1)], np.ones(1), Tally.of(np.ones(100)))
    assert isinstance(best, Estimate) and 1500 < best.low < best.mean < best.high < 3000
