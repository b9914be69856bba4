"""Z-scores cleared of the chance imbalance between each study's groups.

Along an axis of co-expression a study shows real signal plus that imbalance. The residuals give the
imbalance's variance, and the studies share signal but not chance, so the two can be partly told apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samesign.concordance.coexpression.axes import Axes, find_axes
from samesign.concordance.coexpression.steady import steady_from_z
from samesign.concordance.coexpression.variances import with_borrowed_variances
from samesign.concordance.selection import second_moments
from samesign.differential.residuals import Residuals
from samesign.runtime.arrays import Bools, Floats
from samesign.studies.origin import SharedControl

LOG_RATIOS = np.arange(-6.0, 4.1, 0.5)  # of signal to noise along an axis
USUAL_LOG_RATIO, LOG_RATIO_SD = -1.0, 3.0  # the prior on the axes' common ratio
BETWEEN_AXES_SD, TAIL_DF = 0.6, 5.0  # an axis's own log ratio follows Student's t about the common one
CLEAR_AXIS_NOISE = 2.0  # an axis with less is hardly more than a random direction
SIGNAL_EXPONENT = 0.8  # the signal along an axis grows with its noise, but more slowly
LEAST_SIGNAL = 0.1  # the variance of real effects, along any combination of studies
FEWEST_DF = 4.0  # for the steady scale, which below that would stretch the null's tails too far
RIDGE = 1e-3  # keeps an axis defined in a study that lacks nearly all of its genes


class Cleared(NamedTuple):
    """All but the last are genes x studies."""

    steady: Floats  # the z-scores on the steady scale, less the expected imbalance; NaN where not measured
    noise: Floats  # the variance of what is left, which is independent between genes
    doubt: Floats  # the variance of the error in the imbalance that was taken out
    expected: Floats  # the real effect that the gene's co-expressed neighbours point to
    axes: int


def clear(
    z: Floats, residuals: Sequence[Residuals | None], shared_controls: Sequence[SharedControl]
) -> Cleared:
    """Clear genes x studies z-scores. Without residuals they stay as they are."""
    measured = ~np.isnan(z)
    if any(each is not None for each in residuals):
        z, residuals = with_borrowed_variances(z, residuals, shared_controls)
        for study, each in enumerate(residuals):
            if each is not None and (known := each.total_df[each.total_df > 0]).size:
                z[:, study] = steady_from_z(z[:, study], max(float(np.median(known)), FEWEST_DF))
    axes = find_axes(_one_for_each_control(residuals, shared_controls), measured)
    if axes is None:
        nothing = np.broadcast_to(0.0, z.shape)
        return Cleared(z, np.broadcast_to(1.0, z.shape), nothing, nothing, 0)
    along, inflation = _regress(z, axes.basis)
    null = _null_correlation(z.shape[1], shared_controls)
    chance, variance = _imbalances(z, along, inflation, axes, null)
    expected = axes.basis @ (along - chance)
    return Cleared(z - axes.basis @ chance, axes.leftover, axes.basis**2 @ variance, expected, len(along))


def _one_for_each_control(
    residuals: Sequence[Residuals | None], shared_controls: Sequence[SharedControl]
) -> list[Residuals | None]:
    """Samples that several studies hold would pass for an axis, so only one of those studies is used."""
    repeats = {study for block in shared_controls for study in sorted(block.studies)[1:]}
    return [None if study in repeats else each for study, each in enumerate(residuals)]


def _regress(z: Floats, basis: Floats) -> tuple[Floats, Floats]:
    """Each study's coefficient on each axis, and how many times its missing genes widen the error."""
    along, inflation = basis.T @ np.nan_to_num(z), np.ones((basis.shape[1], z.shape[1]))
    for study in np.flatnonzero(np.isnan(z).any(axis=0)):
        lacking = basis[np.isnan(z[:, study])]
        inverse = np.linalg.inv((1 + RIDGE) * np.eye(basis.shape[1]) - lacking.T @ lacking)
        along[:, study], inflation[:, study] = inverse @ along[:, study], np.sqrt(np.diag(inverse))
    return along, inflation


def _null_correlation(studies: int, shared_controls: Sequence[SharedControl]) -> Floats:
    correlation = np.zeros((studies, studies))
    for block in shared_controls:
        correlation[np.ix_(block.studies, block.studies)] = np.outer(block.loadings, block.loadings)
    np.fill_diagonal(correlation, 1.0)
    return correlation


def _at_least(covariance: Floats, least: float) -> Floats:
    sizes, turns = np.linalg.eigh(covariance)
    return turns * np.maximum(sizes, least) @ turns.T


def _between(sds: Floats) -> Floats:
    """[axis, study] -> [axis, study, study]: the products of each two."""
    return sds[:, :, None] * sds[:, None, :]


def _imbalances(
    z: Floats, along: Floats, inflation: Floats, axes: Axes, null: Floats
) -> tuple[Floats, Floats]:
    """The posterior mean and variance of the imbalances, as [axis, study].

    On every axis the signal has the covariance between studies that the whole genome shows, times a ratio
    of its own. The ratios are summed out over a grid.
    """
    noise = null * _between(np.sqrt(axes.noise))
    scatter = _at_least(second_moments(z - axes.basis @ along), LEAST_SIGNAL) * _between(inflation)
    signal = _at_least(second_moments(z) - 0.9 * null, LEAST_SIGNAL)
    size = axes.noise.mean(axis=1)
    size = size**SIGNAL_EXPONENT * size.mean() ** (1 - SIGNAL_EXPONENT)

    # In these directions the noise has a variance of 1 and the signal is uncorrelated, whatever its ratio.
    whiten = np.linalg.inv(np.linalg.cholesky(noise + scatter))
    strengths, turns = np.linalg.eigh(whiten @ (signal / np.diag(signal).mean()) @ whiten.mT)
    directions = whiten.mT @ turns
    seen = np.einsum("jki,jk->ji", directions, along)
    kept = 1 / (
        1 + np.exp(LOG_RATIOS)[:, None, None] * (size[:, None] * strengths)
    )  # [ratio, axis, direction]
    log_likelihood = 0.5 * (np.log(kept) - kept * seen**2).sum(axis=2)
    weight = _ratio_posterior(log_likelihood, axes.noise.mean(axis=1) > CLEAR_AXIS_NOISE)

    gain = noise @ directions
    means = np.einsum("jki,aji->ajk", gain, kept * seen)
    mean = np.einsum("aj,ajk->jk", weight, means)
    learned = np.einsum("jki,ji->jk", gain**2, np.einsum("aj,aji->ji", weight, kept))
    return mean, axes.noise - learned + np.einsum("aj,ajk->jk", weight, (means - mean) ** 2)


def _ratio_posterior(log_likelihood: Floats, clear_axes: Bools) -> Floats:
    """[ratio, axis]: each axis's posterior over LOG_RATIOS, when all scatter about one unknown ratio.

    Only the `clear_axes` inform that ratio.
    """
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=0))
    gaps = (LOG_RATIOS[:, None] - LOG_RATIOS) / BETWEEN_AXES_SD  # [common, own]
    about = (1 + gaps**2 / TAIL_DF) ** -((TAIL_DF + 1) / 2)
    about /= about.sum(axis=1, keepdims=True)
    given_common = about @ likelihood
    log_common = (
        np.log(given_common) @ clear_axes - 0.5 * ((LOG_RATIOS - USUAL_LOG_RATIO) / LOG_RATIO_SD) ** 2
    )
    common = np.exp(log_common - log_common.max())
    return likelihood * (about.T @ (common[:, None] / common.sum() / given_common))
