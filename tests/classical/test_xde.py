from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from classical.simulated import xde_studies
from samesign.classical.xde import xde
from samesign.classical.xde_chain import GENES_AT_ONCE, Chain
from samesign.classical.xde_genes import draw_means, draw_variances
from samesign.classical.xde_shared import draw_powers, draw_precision
from samesign.classical.xde_summary import Summary, summarise
from samesign.differential.score import score_study
from samesign.runtime.notes import InputError
from samesign.runtime.parallel import using_threads
from samesign.runtime.progress import Cancelled, watching


def test_it_recovers_the_truth_with_calibrated_probabilities():
    studies, effect = xde_studies(0, genes=5000)
    table = xde(studies, iterations=600, seed=0)
    fitted, table = table.attrs["fitted"], table.loc[studies[0].genes]
    assert fitted["share_differential"] == pytest.approx(0.2, abs=0.025)
    assert_allclose(fitted["effect_sd"], 1, atol=0.12)
    assert_allclose(fitted["effect_correlation"], 0.7 + 0.3 * np.eye(3), atol=0.1)
    assert min(fitted["effect_power"]) > 0.7

    truth = np.concatenate([(effect > 0).all(axis=1), (effect < 0).all(axis=1)])
    score, calls = (
        np.concatenate([table.score_up, table.score_down]),
        np.concatenate([table.call == "up", table.call == "down"]),
    )
    for low, high in [(0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)]:
        within = (score >= low) & (score <= high)
        doubt = (score * (1 - score))[within].sum()
        shared_error = 0.05 * doubt  # ξ is known to about 5%, and moves every gene's odds at once
        assert abs((truth - score)[within].sum()) < 3 * np.hypot(np.sqrt(doubt), shared_error)
    assert calls.sum() > 0.5 * truth.sum()
    assert 1 - truth[calls].mean() < 0.08


def test_blocks_of_genes_give_the_same_chain_on_any_threads():
    studies, tables = xde_studies(0, genes=2 * GENES_AT_ONCE + 5)[0], []
    for threads in (1, 3):
        with using_threads(threads):
            tables.append(xde(studies, iterations=30, seed=0))
    assert tables[0].equals(tables[1])


def test_null_studies_give_no_call():
    assert set(xde(xde_studies(1, genes=500, share=0)[0], iterations=300, seed=0).call) == {"none"}


def test_gene_updates_match_importance_sampling():
    """Many copies of one gene, with the shared parameters held, against draws from its prior."""
    rng, copies, draws = np.random.default_rng(0), 4000, 400_000
    one = np.array([[[-0.4, 0.1], [1.0, 0.9]], [[3, 2], [2, 4]], [[1.5, 2.0], [0.4, 2.5]], [[3, 2], [2, 4]]])
    covariance, power = (
        np.array([[[1, 0.5], [0.5, 1]], [[0.5, 0.3], [0.3, 0.4]]]),
        np.array([[0.3, 1], [0.8, 0.2]]),
    )

    variance, ratio = rng.gamma(3, 1 / 3, (draws, 2)), rng.gamma(5, 1 / 5, (draws, 2))
    level, effect = (
        rng.multivariate_normal([0, 0], c, draws) * variance ** (a / 2)
        for c, a in zip(covariance, power, strict=True)
    )
    effect *= rng.random((draws, 1)) < 0.5
    log_weight = 0
    for sign, (mean, size, squares, _) in zip((-1, 1), one.swapaxes(0, 1), strict=True):
        spread = variance / ratio**sign
        log_weight -= (
            size * np.log(spread) + (squares + size * (mean - level - sign * effect) ** 2) / spread
        ) / 2
    weights = np.exp(log_weight.sum(axis=1))
    expected = np.average(
        np.hstack([level, effect, np.log(variance), np.log(ratio), effect[:, :1] != 0]), 0, weights
    )

    chain = Chain(Summary(*np.repeat(one[:, :, None], copies, axis=2)), 0)
    chain.latent_power, precision = power, np.linalg.inv(covariance)
    chain.scale = np.exp(power[:, None] / 2 * chain.logs[0])
    gamma, shape, seen = np.repeat([3.0, 5.0], 4).reshape(2, 2, 2), chain.logs.shape, []
    for _ in range(120):
        threshold = rng.logistic(size=copies) - np.linalg.slogdet(precision[1])[1] / 2
        draw_means(
            0,
            chain.data[0],
            chain.weight,
            chain.scale,
            precision,
            threshold,
            rng.normal(size=shape),
            chain.standard,
            chain.active,
        )
        noise = rng.normal(size=shape), rng.exponential(size=shape)
        draw_variances(
            0,
            chain.data,
            gamma,
            power,
            precision,
            chain.active,
            *noise,
            chain.logs,
            chain.scale,
            chain.standard,
            chain.weight,
        )
        seen.append(
            np.hstack([*(chain.standard * chain.scale), *chain.logs, chain.active[:, None]]).mean(axis=0)
        )
    assert_allclose(np.mean(seen[30:], axis=0), expected, atol=0.012)


def test_without_data_the_shared_parameters_follow_their_priors():
    rng, none = np.random.default_rng(0), np.empty((0, 2))
    precision, latent, draws = np.eye(2), np.full(2, 0.5), []
    for _ in range(8000):
        precision = draw_precision(rng, precision, none, 50)
        latent = draw_powers(rng, latent, precision, none, none)
        covariance = np.linalg.inv(precision)
        size = np.sqrt(np.diag(covariance).prod())
        draws.append([covariance[0, 1] / size, size, latent[0] <= 0, latent[0] >= 1])
    correlation, size, *ends = np.transpose(draws)
    assert stats.kstest(correlation, "uniform", (-1, 2)).statistic < 0.05
    assert stats.kstest(size, "uniform", (0, 50)).statistic < 0.05
    assert_allclose(np.mean(ends, axis=1), 0.1, atol=0.025)


def test_pairs_and_covariates_reach_the_summary():
    study, rng = xde_studies(2, genes=60, sizes=[(6, 6)])[0][0], np.random.default_rng(0)
    study = replace(study, pair=np.arange(12) % 6, covariates=rng.standard_normal((12, 1)))
    genes, summary = summarise([study], 1)
    assert_allclose(summary.z()[genes.get_indexer(study.genes), 0], score_study(study, "student").statistic)


def test_a_seed_repeats_and_a_run_can_be_cancelled():
    studies = xde_studies(3, genes=100)[0]
    assert xde(studies, iterations=30, seed=5).equals(xde(studies, iterations=30, seed=5))

    def stop(stage, done, _):
        if stage == "Sampling XDE" and done == 10:
            raise Cancelled

    with watching(stop), pytest.raises(Cancelled):
        xde(studies, iterations=10**6, seed=0)


def test_too_few_genes_are_refused():
    with pytest.raises(InputError, match="needs 50; 20 are usable"):
        xde(xde_studies(4, genes=20)[0], iterations=30, seed=0)
