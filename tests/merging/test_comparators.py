from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.mixture import GaussianMixture

from merging.simulated import as_studies, two_platforms
from samesign.merging import xpn
from samesign.merging.group_tests import information_gain
from samesign.merging.impute import BLOCK, impute
from samesign.merging.merged import Settings
from samesign.merging.methods import map_studies, merge_studies
from samesign.options.merge import METHODS

GROUP = np.array([0, 0, 0, 0, 1, 1, 2, 0, 1, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2, 2, 2])


def reference(name):
    return np.genfromtxt(Path(__file__).parent / "reference" / f"{name}.tsv")


@pytest.mark.parametrize(("name", "protect"), [("combat", False), ("combat_groups", True)])
def test_combat_matches_sva(name, protect):
    studies = as_studies(
        np.split(reference("batches"), [7, 13], axis=1), np.split(GROUP, [7, 13]), tuple("abc")
    )
    merged = merge_studies(studies, Settings("combat", protect_groups=protect))
    np.testing.assert_allclose(merged.values, reference(name), atol=1e-8, rtol=0)


def test_imputation_matches_impute_knn():
    np.testing.assert_allclose(impute(reference("gaps")), reference("imputed"), atol=1e-9)


def test_imputation_in_blocks_is_nearly_the_exact_search(monkeypatch):
    rng = np.random.default_rng(0)
    whole = rng.normal(size=(20, 30))[rng.integers(20, size=2 * BLOCK + 1)] + rng.normal(
        0, 0.1, (2 * BLOCK + 1, 30)
    )
    gaps = rng.random(whole.shape) < 0.05
    filled = impute(np.where(gaps, np.nan, whole))
    assert np.array_equal(filled[~gaps], whole[~gaps])
    monkeypatch.setattr("samesign.merging.impute.BLOCK", len(whole))
    assert np.isclose(filled, impute(np.where(gaps, np.nan, whole)), atol=0.1)[gaps].mean() > 0.95
    assert np.std((filled - whole)[gaps]) < 1.05 * 0.162  # impute.knn's error on this input


def test_gmm_ig_matches_scikit_learn():
    rng = np.random.default_rng(0)
    group = (np.arange(120) < 40).astype(np.int64)
    values = rng.normal(size=(12, 120)) + np.outer(rng.uniform(3, 6, 12), group)
    binary = merge_studies(as_studies([values]), Settings("gmm-ig")).values
    for row, ours in zip(values[:, :, None], binary, strict=True):
        model = GaussianMixture(2, tol=1e-8, max_iter=500, random_state=0).fit(row)
        assert np.mean(ours == (model.predict(row) == model.means_.argmax())) > 0.98
    expected = [mutual_info_score(group[5:], row[5:]) / np.log(2) for row in binary]
    np.testing.assert_allclose(information_gain(binary, np.where(np.arange(120) < 5, -1, group)), expected)


def naive_xpn(x, sample_cluster):
    """Shabalin's iteration for one cluster of genes, on the values themselves."""
    slope, noise = np.ones(len(x)), np.ones(len(x))
    x = x - x.mean(axis=1, keepdims=True)
    for _ in range(200):
        level = np.array(
            [(slope / noise) @ x[:, sample_cluster == own].mean(axis=1) for own in sample_cluster]
        )
        level = (level - level.mean()) / level.std()
        slope = x @ level / (level @ level)
        noise = ((x - np.outer(slope, level)) ** 2).mean(axis=1)
    return np.outer(slope, level), np.sqrt(noise)


def test_xpn_fits_as_its_naive_twin():
    rng = np.random.default_rng(0)
    genes, samples = np.arange(60) % 3, np.arange(41) % 4
    values = rng.normal(size=(3, 4))[np.ix_(genes, samples)] * rng.uniform(1, 2, (60, 1)) + rng.normal(
        size=(60, 41)
    )
    model = xpn.fit_study(genes[None], (as_studies([values])[0], samples[None], np.empty_like(values)))
    level = model.levels[0][np.ix_(samples, genes)]
    for own in (genes == k for k in range(3)):
        fitted, spread = naive_xpn(values[own], samples)
        np.testing.assert_allclose((model.slope * level).T[own], fitted, atol=1e-3)
        np.testing.assert_allclose(np.sqrt(model.noise()[0, own]), spread, atol=1e-3)


def test_xpn_leaves_one_platform_alone_and_joins_two():
    values = two_platforms(0, 2.0, 200, 50, [(20, 20)])[0][0]
    np.testing.assert_allclose(merge_studies(as_studies([values]), Settings("xpn")).values, values, atol=1e-9)
    merged = merge_studies(as_studies([values, 3 * values - 5]), Settings("xpn")).values
    np.testing.assert_allclose(merged[:, :40], merged[:, 40:], atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_a_merged_study_maps_to_where_it_was_and_inputs_are_untouched(method):
    matrices, groups = two_platforms(0, 2.0, 300, 100, [(30, 30), (25, 25)])
    matrices[1][7] = 0.1  # a flat gene
    before = [values.copy() for values in matrices]
    studies, settings = as_studies(matrices, groups), Settings(method, bootstraps=10, sweeps=10)
    merged = merge_studies(studies, settings)
    mapped = map_studies(merged.learnt, studies[1:], settings)
    assert np.isfinite(merged.values).all()
    np.testing.assert_allclose(mapped.values, merged.values[:, 60:], atol=0.05 if method == "xpn" else 1e-9)
    for name, matrix in mapped.probabilities.items():
        assert np.abs(matrix - merged.probabilities[name][:, 60:]).mean() < 0.03
    assert all(map(np.array_equal, before, matrices))
