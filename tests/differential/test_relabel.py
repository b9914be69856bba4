from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from differential.simulated import noise, read_counts, study_of
from samesign.differential.relabel import LabelTest
from samesign.differential.score import TESTS, fit_model, score_study


@pytest.mark.parametrize("test", ["student", "wilcoxon"])
@pytest.mark.parametrize("paired", [False, True])
def test_each_permutation_is_the_test_of_its_labelling(test, paired):
    rng = np.random.default_rng(0)
    pair = rng.permutation(24)
    study = study_of(
        noise(rng, 100, 24), pair % 2, pair=pair // 2 if paired else None, covariates=rng.standard_normal(24)
    )
    labels = LabelTest(fit_model(study, test))
    for group, z in zip(labels.labellings([1, 2, 3]), labels.permuted_z([1, 2, 3]), strict=True):
        assert group.sum() == 12
        assert not paired or (np.bincount(study.pair, group) == 1).all()
        assert_allclose(z, score_study(replace(study, group=group), test).z, rtol=2e-3, atol=1e-9)


@pytest.mark.parametrize("test", TESTS)
def test_observed_z_follows_the_real_test_on_counts_with_gaps(test):
    rng = np.random.default_rng(1)
    group = np.arange(12) % 2
    counts = read_counts(rng, 1000, 12, rng.normal(0, 0.5, (1000, 1)) * group)
    counts[rng.random(counts.shape) < 0.01] = np.nan
    study = study_of(counts, group, scale="counts")
    z, observed = score_study(study, test).z, LabelTest(fit_model(study, test)).observed_z()
    assert_array_equal(np.isnan(observed), np.isnan(z))
    assert np.nanmean((observed - z) ** 2) < 0.01 * np.nanvar(z)


def test_a_labelling_depends_on_its_own_seed_alone():
    labels = LabelTest(
        fit_model(study_of(noise(np.random.default_rng(2), 20, 10), np.arange(10) % 2), "student")
    )
    assert_array_equal(labels.labellings([7, 8, 9])[1], labels.labellings([8])[0])
    assert len(np.unique(labels.labellings(range(3000)), axis=0)) == 252
