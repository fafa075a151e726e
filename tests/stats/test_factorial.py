import numpy as np
import pytest
from scipy import stats

from evenhand.protocol.estimates import Batched
from evenhand.stats.factorial import effect_of_estimates, effect_over_runs, paired_effect
from evenhand.stats.readings import Readings, batch_values

TRIALS = 1000
FALSE_ALARMS = 0.05 + 4 * (0.05 * 0.95 / TRIALS) ** 0.5  # four standard errors of the trials


def test_a_batchs_value_is_its_own_mean():
    means = np.array([1.0, 4, 2, 9])
    without = tuple(np.delete(means, n).mean() for n in range(4))
    assert batch_values(Batched(4, 0, 8, 40, without)) == pytest.approx(means)


def test_two_values_get_scipys_paired_t_test_and_its_interval():
    rng = np.random.default_rng(1)
    samples = rng.normal(size=40) + rng.normal([[0], [0.1]], 0.2, (2, 40))
    found, expected = paired_effect(samples), stats.ttest_rel(*samples)
    assert found.p == pytest.approx(expected.pvalue)
    assert found.at_most == pytest.approx(np.abs(expected.confidence_interval()).max())


def test_a_two_by_two_interaction_is_a_t_test_of_the_difference_of_differences():
    samples = np.random.default_rng(2).normal(size=(2, 2, 40))
    (a, b), (c, d) = samples
    assert paired_effect(samples).p == pytest.approx(stats.ttest_rel(a - b, c - d).pvalue)


@pytest.mark.parametrize("levels", [4, 30])
def test_more_values_get_the_textbooks_corrected_repeated_measures_test(levels):
    samples = np.random.default_rng(3).normal(size=(levels, 12)).cumsum(axis=0)
    own = samples - samples.mean(axis=0)
    between = 12 * np.sum(own.mean(axis=1) ** 2) / (levels - 1)
    error = np.sum((own - own.mean(axis=1, keepdims=True)) ** 2) / (levels - 1) / 11
    roots = np.linalg.eigvalsh(np.cov(own))
    freedom = roots.sum() ** 2 / np.sum(roots**2)
    expected = stats.f.sf(between / error, freedom, 11 * freedom)
    assert paired_effect(samples).p == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(2,), (8,), (60,), (3, 3)])
def test_settings_that_share_their_luck_unevenly_raise_few_false_alarms(shape):
    trials = np.random.default_rng(4).normal(size=(TRIALS, *shape, 40)).cumsum(axis=1)
    assert np.mean([paired_effect(trial).p < 0.05 for trial in trials]) < FALSE_ALARMS


def test_the_bound_on_an_effect_holds():
    truth = np.array([0, 0.1, 0.3, 0.2])[:, None]
    trials = truth + np.random.default_rng(5).normal(size=(TRIALS, 4, 40))
    assert np.mean([paired_effect(trial).at_most < 0.3 for trial in trials]) < FALSE_ALARMS


def test_a_difference_in_every_batch_takes_enough_batches():
    assert paired_effect(np.array([[3.0] * 2, [4.0] * 2])).p == 0.5
    assert paired_effect(np.array([[3.0] * 40, [4.0] * 40])).p < 1e-9


def test_effects_that_only_add_up_are_no_interaction_even_with_no_noise():
    means = np.add.outer([0.1, 0.2, 0.7], [0.3, 1.1])
    alike = np.repeat(means[..., None], 40, axis=-1)
    assert paired_effect(alike).p == effect_over_runs(alike).p == 1
    assert effect_of_estimates(means, np.zeros((3, 2))).p == 1


def test_plain_estimates_interact_as_by_a_z_test():
    means, errors = np.array([[1.0, 2], [2, 5]]), np.array([[0.1, 0.7], [0.7, 0.1]])
    assert effect_of_estimates(means, errors).p == pytest.approx(2 * stats.norm.sf(2))


def test_plain_estimates_with_unequal_errors_raise_few_false_alarms():
    errors = np.array([[3.0, 1, 1], [1, 1, 1], [1, 1, 0.2]])
    trials = np.random.default_rng(6).normal(0, errors, (TRIALS, 3, 3))
    assert np.mean([effect_of_estimates(each, errors).p < 0.05 for each in trials]) < FALSE_ALARMS


@pytest.mark.parametrize(("runs", "matters"), [(2, False), (3, False), (4, True), (6, True)])
def test_runs_that_tie_show_a_difference_only_when_there_are_enough(runs, matters):
    found = effect_over_runs(np.array([[3.0] * runs, [4.0] * runs]))
    assert (found.p < 0.05) == matters and found.at_most > 1


def test_runs_interact_as_by_a_contrast_with_their_pooled_variance():
    runs = np.random.default_rng(7).normal(size=(2, 2, 5))
    (a, b), (c, d) = runs.mean(axis=-1)
    t = (a - b - c + d) / np.sqrt(4 * runs.var(axis=-1, ddof=1).mean() / 5)
    assert effect_over_runs(runs).p == pytest.approx(2 * stats.t.sf(abs(t), 16))


def test_a_line_that_changes_nothing_gives_a_search_no_more_runs():
    runs = np.array([[1.0, 2, 4], [2, 3, 5]])
    repeated = np.repeat(runs[:, None, :, None], 10, axis=1)
    found = Readings(repeated, np.zeros_like(repeated), searched=True).effect([0])
    assert found.p == pytest.approx(stats.f_oneway(*runs).pvalue)


def test_a_swept_seed_gives_a_search_its_runs():
    runs = np.array([[1.0, 2, 4], [2, 3, 5]])
    by_seed = runs[..., None, None]
    assert Readings(by_seed, 0 * by_seed, searched=True).effect([0]) is None
    found = Readings(by_seed, 0 * by_seed, searched=True, seed_line=1).effect([0])
    assert found.p == pytest.approx(stats.f_oneway(*runs).pvalue)


def test_a_figure_that_some_settings_lack_is_compared_like_for_like():
    values = np.array([[1.0, 100], [2, np.nan]])[..., None, None]
    readings = Readings(values, np.ones_like(values), searched=False)
    assert readings.means([0]).tolist() == [1, 2]
    assert readings.effect([0, 1]) is None
