from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, stats

from merging.simulated import as_studies, two_platforms
from samesign.evaluation.contenders import by_test
from samesign.evaluation.curves import single_rankings
from samesign.merging.group_tests import compare_groups
from samesign.merging.merged import Settings
from samesign.merging.methods import map_studies, merge_studies
from samesign.merging.mixes import find_landmarks, recentre
from samesign.merging.prepare import prepare, sample_codes
from samesign.merging.standardize import standard_rows

QUICK = Settings(bootstraps=2, sweeps=10)  # the default matrix does not use the bootstraps


def test_one_study_gives_scipys_welch():
    values, group = np.random.default_rng(0).normal(size=(20, 15)), np.array([0] * 9 + [1] * 5 + [-1])
    test = compare_groups(values, np.zeros(15, int), group)
    expected = stats.ttest_ind(values[:, group == 1], values[:, group == 0], axis=1, equal_var=False)
    np.testing.assert_allclose([test.statistic, test.p], [expected.statistic, expected.pvalue])


def test_anova_is_least_squares_with_an_empty_cell():
    values = np.random.default_rng(0).normal(size=(20, 21))
    study, group = np.repeat([0, 1], [13, 8]), np.repeat([0, 1, 2, 0, 2], [3, 4, 6, 5, 3])
    small, large = (
        np.linalg.lstsq(design, values.T)[1]
        for design in (np.eye(2)[study], np.c_[np.eye(2)[study], np.eye(3)[group][:, 1:]])
    )
    f = (small - large) / 2 / (large / 17)
    test = compare_groups(values, study, group)
    np.testing.assert_allclose([test.statistic, test.p], [f, stats.f.sf(f, 2, 17)])


def with_designs(groups):
    """A paired study and one with a covariate, their values, and the columns that stand for both."""
    rng = np.random.default_rng(0)
    group, pair, age = (
        np.tile(np.arange(groups), 5),
        np.repeat(np.arange(5), groups),
        rng.random((5 * groups, 1)),
    )
    one, other = as_studies(list(rng.normal(size=(2, 20, group.size))), [group] * 2, "xyz"[:groups])
    nuisance = linalg.block_diag(np.eye(5)[pair], np.c_[age, age**0])
    return [replace(one, pair=pair), replace(other, covariates=age)], nuisance


def test_one_paired_study_gives_scipys_paired_t():
    study = with_designs(2)[0][0]
    test = compare_groups(study.values, *sample_codes([study]), [study])
    expected = stats.ttest_rel(study.values[:, 1::2], study.values[:, ::2], axis=1)
    np.testing.assert_allclose([test.statistic, test.p], [expected.statistic, expected.pvalue])


def test_anova_with_pairs_and_covariates_is_least_squares():
    studies, nuisance = with_designs(3)
    values, (study, group) = np.hstack([each.values for each in studies]), sample_codes(studies)
    small, large = (
        np.linalg.lstsq(x, values.T)[1] for x in (nuisance, np.c_[nuisance, np.eye(3)[group][:, 1:]])
    )
    f = (small - large) / 2 / (large / 21)
    test = compare_groups(values, study, group, studies)
    np.testing.assert_allclose([test.statistic, test.p], [f, stats.f.sf(f, 2, 21)])


@given(st.integers(0, 1000), st.integers(2, 4))
def test_shifting_a_study_changes_nothing(seed, groups):
    rng = np.random.default_rng(seed)
    values, study, group = rng.normal(size=(5, 60)), rng.integers(3, size=60), rng.integers(groups, size=60)
    shifted = values + rng.normal(0, 10, (5, 3))[:, study]
    np.testing.assert_allclose(
        compare_groups(shifted, study, group).p, compare_groups(values, study, group).p
    )


def test_groups_that_are_studies_cannot_be_compared_and_flat_genes_are_not_called():
    halves = np.repeat([0, 1], 4)
    assert compare_groups(np.ones((3, 8)), halves, halves) is None
    assert (compare_groups(np.full((3, 8), 0.1), np.zeros(8, int), halves).p == 1).all()


@pytest.mark.parametrize("groups", [2, 3])
def test_a_perfect_binary_marker_is_called_only_with_enough_samples(groups):
    def p(size):
        group = np.repeat(np.arange(groups), size)
        return compare_groups((group[None] == 1) * 1.0, np.zeros_like(group), group).p[0]

    assert p(20) < 1e-6 < 0.05 < p(2)


@pytest.mark.parametrize("effect", [0.3, 1.0])
def test_the_papers_simulation(effect):
    found = false = 0
    for seed in range(3):
        studies = as_studies(*two_platforms(seed, effect))
        order, fdr = by_test(merge_studies(studies, QUICK).values, *sample_codes(studies))
        assert all(
            (order[:500] < 500).sum() > (one.order[:500] < 500).sum()
            for one in single_rankings(studies).values()
        )
        found, false = found + (fdr <= 0.05).sum(), false + (fdr[500:] <= 0.05).sum()
    assert found > 100
    assert false <= 0.07 * found


def test_null_data_with_gaps_and_unequal_mixes_gives_nothing():
    matrices, groups = two_platforms(0, 0.0, 2000, sizes=[(80, 20), (20, 80)])
    matrices[0][np.random.default_rng(0).random(matrices[0].shape) < 0.05] = np.nan
    studies = prepare(as_studies(matrices, groups)).studies
    assert by_test(merge_studies(studies, QUICK).values, *sample_codes(studies)).fdr.min() > 0.05


@pytest.mark.parametrize(("centre", "cured"), [("auto", True), ("controls", True), ("mean", False)])
def test_controls_of_studies_with_opposite_mixes_line_up(centre, cured):
    studies = as_studies(*two_platforms(0, 1.5, 600, 200, [(80, 20), (20, 80), (18, 72)]))
    settings = Settings(centre=centre, bootstraps=2, sweeps=10)
    merged = merge_studies(studies[:2], settings)
    values = np.hstack([merged.values, map_studies(merged.learnt, studies[2:], settings).values])
    study, group = sample_codes(studies)
    controls = np.array([values[:200:2, (study == n) & (group == 0)].mean() for n in range(3)])
    assert np.ptp(controls) < 0.15 if cured else np.ptp(controls) > 0.7


def test_a_study_is_moved_only_along_its_classes():
    """Ten clusters follow two classes. Thirty follow none, and their midpoints differ by chance."""
    rng, cluster = np.random.default_rng(0), np.repeat(np.arange(40), 10)

    def study(cases):
        profiles = rng.normal(size=(40, 60))
        profiles[:10] = profiles[:10] / 2 + 3 * (np.arange(60) < cases)
        return standard_rows(profiles[cluster] + rng.normal(size=(400, 60)) / 2)

    one, other = study(12), study(48)
    assert recentre(other, cluster, find_landmarks(one, cluster))[1]
    apart = one[:, 12:].mean(axis=1) - other[:, 48:].mean(axis=1)
    assert np.abs(apart[:100]).mean() < 0.3  # about 2 before
    assert np.abs(other[100:].mean(axis=1)).mean() < 0.2


def test_equal_mixes_are_left_at_their_means():
    merged = merge_studies(as_studies(*two_platforms(0, 1.5, 600, 200, [(80, 20)] * 2)), QUICK)
    assert merged.recentred == (False, False)
    np.testing.assert_allclose(merged.values[:, 100:].mean(axis=1), 0, atol=1e-12)
