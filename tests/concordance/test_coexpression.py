"""Clearing z-scores of chance imbalances, against simulated truth and in real cohorts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from concordance import cohorts
from differential.simulated import study_of
from samesign.concordance.coexpression.axes import _falling, find_axes
from samesign.concordance.coexpression.imbalance import clear
from samesign.concordance.coexpression.steady import steady_from_z
from samesign.concordance.coexpression.variances import with_borrowed_variances
from samesign.differential.score import score_study
from samesign.differential.tails import z_from_t

GENES, N = 2000, 10


def scored(rng, loadings, effect=0.0, sd=1.0):
    """A study of N against N, whose genes have a variance of `sd` squared."""
    alone = np.sqrt(1 - (loadings**2).sum(axis=1, keepdims=True))
    values = loadings @ rng.normal(size=(loadings.shape[1], 2 * N)) + alone * rng.normal(size=(GENES, 2 * N))
    group = np.arange(2 * N) % 2
    return score_study(study_of((values + np.reshape(effect, (-1, 1)) * group) * sd, group), residuals=True)


def three_studies(seed, on_axes=0.0):
    """Z-scores, residuals, and the true effects in units of z."""
    rng = np.random.default_rng(seed)
    loadings = rng.uniform(-0.55, 0.55, (GENES, 3))
    effects = on_axes * (loadings @ (rng.normal(size=(3, 1)) + 0.5 * rng.normal(size=(3, 3))))
    studies = [scored(rng, loadings, effect) for effect in effects.T]
    return np.column_stack([s.z for s in studies]), [s.residuals for s in studies], effects * np.sqrt(N / 2)


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("tables", [0, 2])
def test_chance_imbalances_are_taken_out_even_of_tables_and_past_gaps(tables, gaps):
    before, after = [], []
    for seed in range(6):
        z, residuals, _ = three_studies(seed)
        z[: GENES // 2 * gaps, 0] = np.nan
        cleared = clear(z, [None] * tables + residuals[tables:], ())
        before.append(np.nanmean(z**2))
        after.append(np.nanmean(cleared.steady**2))
        np.testing.assert_array_equal(np.isnan(cleared.steady), np.isnan(z))
    assert np.mean(after) < 0.85 * np.mean(before)  # the axes hold 30% of the noise


def test_the_stated_variance_covers_the_error_where_real_effects_lie_along_the_axes():
    ratios = []
    for seed in range(20):
        z, residuals, truth = three_studies(seed, on_axes=0.7)
        cleared = clear(z, residuals, ())
        ratios.append(np.mean((cleared.steady - truth) ** 2) / np.mean(cleared.noise + cleared.doubt))
    assert np.mean(ratios) == pytest.approx(1, abs=0.15)  # 20 draws of three axes are few


def test_independent_genes_have_next_to_no_noise_on_any_axis():
    rng = np.random.default_rng(0)
    residuals = [scored(rng, np.zeros((GENES, 1))).residuals for _ in range(3)]
    assert find_axes(residuals, np.ones((GENES, 3), bool)).leftover.mean() > 0.99


def test_borrowed_variances_are_nearer_the_truth_and_keep_the_null():
    rng = np.random.default_rng(0)
    sd = rng.lognormal(0, 0.5, (GENES, 1))
    studies = [scored(rng, np.zeros((GENES, 1)), sd=sd) for _ in range(3)]
    z, borrowed = with_borrowed_variances(
        np.column_stack([s.z for s in studies]), [s.residuals for s in studies], ()
    )
    own, new = (
        np.log(each.moderated_variance / sd[:, 0] ** 2).std() for each in (studies[0].residuals, borrowed[0])
    )
    assert new < 0.7 * own
    assert z.std() == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("effect", [0, 3, 8])
def test_the_steady_scale_has_one_variance_for_every_effect(effect):
    rng = np.random.default_rng(0)
    t = rng.normal(effect, 1, 20_000) / np.sqrt(rng.chisquare(14, 20_000) / 14)
    assert steady_from_z(z_from_t(t, 14.0), 14.0).var() == pytest.approx(1, abs=0.1)


@given(st.lists(st.floats(0, 100), min_size=1, max_size=30))
def test_the_falling_fit_is_isotonic_regression(values):
    np.testing.assert_allclose(
        _falling(np.array(values)), isotonic_regression(values, increasing=False).x, atol=1e-9
    )


@pytest.mark.parametrize(
    ("design", "name", "n", "fewest"),
    [
        ("resampled", "tcga_paired", 15, 500),
        ("planted", "tcga_paired", 10, 300),
        ("planted", "leukemia", 10, 100),
    ],
)
def test_the_stated_fdr_holds_in_real_cohorts(shared, design, name, n, fewest):
    collection = cohorts.load(shared / "data" / name)
    draws = (cohorts.DESIGNS[design](collection, 3, n, seed) for seed in range(500, 512))
    true, false_share = np.mean(
        [cohorts.judged(design, cohorts.calls_from_samples(d), t) for d, t in draws], axis=0
    )
    assert true > fewest and false_share <= 0.07
