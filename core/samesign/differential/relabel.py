"""A study's z-scores under shuffled labels, at the cost of one matrix multiply."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from samesign.differential.design import ALIASED, Design, centred
from samesign.differential.linear import residuals
from samesign.differential.prior import Prior, fit_prior
from samesign.differential.ranks import aligned_ranks
from samesign.differential.score import Model
from samesign.runtime.arrays import Floats, Ints


class LabelTest:
    """Filters, normalises and fits the variance prior once, then scores any labelling.

    Subjects and covariates are taken out of both the values and the labels (Winkler et al. 2014), and z is a
    rising function of the correlation between what is left. It is close to the z of `score_study`, but not
    equal: a gene has one voom weight for all samples, a missing value sits on the null model's fit, Welch's
    test pools its variances, and the order-restricted test is that for trend. So compare `permuted_z` with
    `observed_z` only.
    """

    def __init__(self, model: Model) -> None:
        self._group = model.study.group
        self._null = model.design.without_tested()
        self._by_ranks = model.test == "wilcoxon"
        prepare = partial(null_residuals, model.design, self._by_ranks)
        left, total = model.expression.map(prepare, len(model.design.basis))

        fit = model.fit
        prior = fit_prior(fit.rss, fit.df) if model.test in ("moderated", "ordered") else Prior(0.0, 0.0)
        prior_df = min(prior.df, fit.df.sum())
        self._df = float(fit.df.max(initial=1) + prior_df)
        total = total + prior_df * prior.variance
        varies = (fit.rss > 0) | ((np.abs(fit.effect) > 0) & (self._by_ranks or prior_df > 0))
        left /= np.sqrt(np.where(varies & ~np.isnan(fit.effect) & (total > 0), total, np.nan))
        self._scaled = left  # samples x the genes that pass the filter
        self._genes, self._width = model.expression.genes, len(model.study.genes)

    def labellings(self, seeds: Sequence[int]) -> Ints:
        """seeds x labelled samples: each sample's group."""
        return shuffled(self._group, self._null, seeds)

    def permuted_z(self, seeds: Sequence[int]) -> np.ndarray:
        """seeds x all the study's genes, in single precision, NaN for those that are not tested."""
        return self._z(self.labellings(seeds))

    def observed_z(self) -> np.ndarray:
        return self._z(self._group[None])[0]

    def _z(self, labels: Ints) -> np.ndarray:
        z = (directions(labels, self._null)[0] @ self._scaled).astype(np.float32)
        for row in z:  # correlations so far; one row at a time stays in the cache
            row[:] = row * (self._df + 1) ** 0.5 if self._by_ranks else _z_from_correlation(row, self._df)
        if len(self._genes) == self._width:
            return z
        whole = np.full((len(z), self._width), np.nan, z.dtype)
        whole[:, self._genes] = z
        return whole


def shuffled(group: Ints, design: Design, seeds: Sequence[int]) -> Ints:
    """seeds x samples: the groups shuffled, within each subject if the study is paired."""
    keys = np.array([np.random.default_rng(seed).random(len(group)) for seed in seeds]).reshape(
        -1, len(group)
    )
    if design.subjects is None:
        return group[np.argsort(keys, axis=1)]
    labels = np.empty(keys.shape, dtype=np.int64)
    labels[:, design.subjects.order] = group[np.argsort(design.subjects.of_sample + keys, axis=1)]
    return labels


def directions(labels: Ints, null: Design) -> tuple[Floats, Floats]:
    """What the null model leaves of each labelling: a unit vector, or 0 if nothing, and its length."""
    x = centred(labels.astype(np.float64), null.subjects)
    x -= x @ null.basis.T @ null.basis
    length = np.linalg.norm(x, axis=1, keepdims=True)
    return x / np.where(length > ALIASED, length, np.inf), length


def _z_from_correlation(correlation: np.ndarray, df: float) -> np.ndarray:
    """The first two terms of Hill's (1970) series, with 1 + t² / df = 1 / (1 - correlation²)."""
    y = (0.5 - df) * np.log1p(-np.minimum(correlation * correlation, 1 - 1e-7))
    return np.copysign(np.sqrt(y) * (1 + (y + 3) / (48 * (df - 0.5) ** 2)), correlation)


def null_residuals(
    design: Design, by_ranks: bool, values: Floats, weights: Floats | None
) -> tuple[Floats, ...]:
    """samples x genes, and each gene's sum of squares."""
    left = residuals(design.without_tested(), aligned_ranks(design, values) if by_ranks else values)
    seen = ~np.isnan(left)
    weight = left.shape[1] / np.maximum(seen.sum(axis=1), 1)  # as if no value were missing
    if weights is not None:
        weight /= (1 / weights).mean(axis=1, where=seen)
    left = np.where(seen, left, 0) * np.sqrt(weight)[:, None]
    return left.T, np.einsum("gs,gs->g", left, left)
