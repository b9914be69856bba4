"""The draws of a study's noise, their rotations, and shuffled labels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from differential.simulated import noise, read_counts, study_of
from samesign.differential.design import make_design
from samesign.differential.relabel import shuffled
from samesign.differential.rotations import chance_correlation, own_signal
from samesign.differential.score import score_study


@pytest.mark.parametrize("paired", [False, True])
def test_the_draws_have_the_covariance_of_the_least_squares_residuals(paired):
    rng = np.random.default_rng(0)
    values, order, age = noise(rng, 100, 24), rng.permutation(24), rng.standard_normal(24)
    study = study_of(values, order % 2, pair=order // 2 if paired else None, covariates=age)
    scores = score_study(study, residuals=True)
    design = np.column_stack([np.eye(12)[order // 2] if paired else np.ones(24), age, order % 2])
    left = values - (design @ np.linalg.lstsq(design, values.T)[0]).T
    draws = scores.residuals.draws * np.sqrt(scores.residuals.moderated_variance)
    assert len(draws) == 24 - design.shape[1]
    assert_allclose(draws.T @ draws, left @ left.T, atol=1e-3)
    assert_allclose(scores.residuals.t, scores.statistic)


def test_genes_that_were_not_tested_have_no_noise_and_gaps_spread_nowhere():
    rng = np.random.default_rng(1)
    counts = read_counts(rng, 1000, 12, np.zeros((1000, 12)))
    counts[rng.random(counts.shape) < 0.01], counts[:5] = np.nan, 0
    scores = score_study(study_of(counts, np.arange(12) % 2, scale="counts"), residuals=True)
    assert_array_equal(scores.residuals.draws.any(axis=0), ~np.isnan(scores.z))
    assert np.var(scores.residuals.draws[:, ~np.isnan(scores.z)]) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("samples", [4, 6, 70])
def test_the_p_value_of_signal_is_uniform_in_co_expressed_noise(samples):
    rng = np.random.default_rng(2)
    loadings, found = rng.normal(size=(300, 3)), []
    for _ in range(100):
        values = loadings @ rng.normal(size=(3, samples)) + rng.normal(size=(300, samples))
        found.append(
            own_signal(score_study(study_of(values, np.arange(samples) % 2), residuals=True).residuals).p
        )
    assert stats.kstest(found, "uniform").pvalue > 0.01


def test_the_chance_correlation_of_one_axis_is_its_share_of_the_variance():
    rng = np.random.default_rng(3)
    draws = np.outer(rng.choice([-1, 1], 40), rng.normal(0, 0.5, 5000)) + rng.normal(size=(40, 5000))
    assert chance_correlation(draws) == pytest.approx(0.25 / 1.25, abs=0.02)


def test_a_labelling_depends_on_its_own_seed_alone_and_keeps_pairs():
    group, values = np.arange(10) % 2, noise(np.random.default_rng(2), 20, 10)
    design = make_design(study_of(values, group))
    assert_array_equal(shuffled(group, design, [7, 8, 9])[1], shuffled(group, design, [8])[0])
    assert len(np.unique(shuffled(group, design, range(3000)), axis=0)) == 252
    paired = shuffled(group, make_design(study_of(values, group, pair=np.arange(10) // 2)), range(300))
    assert len(np.unique(paired, axis=0)) == 32 and (paired[:, ::2] + paired[:, 1::2] == 1).all()
