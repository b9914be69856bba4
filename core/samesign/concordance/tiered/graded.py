"""The graded model: a gene's effect is a level that all studies share, plus each study's own.

A *cell* is one pair of a level and a spread of the studies about it. Given its cell a gene is normal, so its
likelihood and the posterior of its effects have closed forms. A last cell holds the unchanged genes.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from samesign.concordance.coexpression.imbalance import Cleared
from samesign.concordance.selection import second_moments
from samesign.concordance.tiered.layout import TOP_LOADING
from samesign.runtime.arrays import Floats
from samesign.studies.origin import SharedControl

LEVELS_A_SIDE = 12
LOWEST_LEVEL, LEAST_TOP_LEVEL, TOP_QUANTILE = 0.35, 3.0, 0.999
# Real studies never agree exactly, and the data can hardly tell a small spread from none. So none is small.
SPREADS = (0.5, 0.8, 1.2, 1.8)
OWN_SHARE = 0.6  # of the effects' variance, at a spread of 1
LEAST_VARIANCE = 0.1  # of a study's effects
LEAST_POWER = 0.1
HIDDEN_IMBALANCE = 0.25  # the share of the noise taken to be a chance imbalance, where no samples show it
# The errors in the imbalances are shared between studies, and treating them as independent overstates the
# chance that one of several fails. With three or more studies, they count for this much.
DOUBT_SHARE = 0.8


class Graded(NamedTuple):
    """The grid of cells, and the data as they see it. Arrays of two axes are genes x studies."""

    levels: Floats
    power: Floats  # [study]: its effect at a level of 1
    own_variances: Floats  # [spread, study]
    values: Floats  # the cleared z-scores less `offset`; NaN where not measured
    offset: Floats  # how co-expressed genes depart from their shared level in each study
    neighbours: Floats  # [gene]: the shared level of the co-expressed genes
    noise: Floats
    doubt: Floats
    shared_controls: Sequence[SharedControl]

    def of(self, genes: slice) -> "Graded":
        by_gene: Any = {
            name: getattr(self, name)[genes] for name in ("values", "offset", "neighbours", "noise", "doubt")
        }
        return self._replace(**by_gene)


class Posterior(NamedTuple):
    """Of the true effects given one spread, as genes x studies. Their mean is centre + slope x level."""

    centre: Floats
    slope: Floats
    sd: Floats


def make_graded(cleared: Cleared, shared_controls: Sequence[SharedControl]) -> Graded:
    """Scale the grid to the data."""
    measured = ~np.isnan(cleared.steady)
    hidden = np.where(cleared.doubt.any(axis=1, keepdims=True), 0.0, HIDDEN_IMBALANCE)
    noise = cleared.noise - hidden
    doubt = (DOUBT_SHARE if measured.shape[1] > 2 else 1.0) * cleared.doubt + hidden
    power = _power(_signal(cleared.steady, noise))
    neighbours = (cleared.expected * measured) @ power / (measured @ power**2)
    offset = cleared.expected - neighbours[:, None] * power
    values = cleared.steady - offset

    signal = _signal(values, noise)
    power, variances = _power(signal), np.maximum(np.diag(signal), LEAST_VARIANCE)
    variances *= max(OWN_SHARE, 1 / variances.mean())
    top = np.quantile(np.abs(np.nan_to_num(values) @ power / (measured @ power**2)), TOP_QUANTILE)
    side = np.geomspace(LOWEST_LEVEL, max(top, LEAST_TOP_LEVEL), LEVELS_A_SIDE)
    own_variances = np.square(SPREADS)[:, None] * variances + hidden.mean()
    levels = np.concatenate([-side[::-1], [0], side])
    return Graded(levels, power, own_variances, values, offset, neighbours, noise, doubt, shared_controls)


def _signal(z: Floats, noise: Floats) -> Floats:
    """The covariance of the true effects between studies."""
    return second_moments(z) - np.diag(noise.mean(axis=0))


def _power(signal: Floats) -> Floats:
    leading = np.abs(np.linalg.eigh(signal)[1][:, -1]) + LEAST_POWER
    return leading / np.sqrt(np.mean(leading**2))


def log_densities(graded: Graded) -> Floats:
    """[cell, gene], less the normal density's constant. Cells run by spread and then by level."""
    values, levels = np.nan_to_num(graded.values), graded.levels[:, None]
    found = np.empty((len(graded.own_variances) * len(levels) + 1, len(values)))
    for own, cells in zip(graded.own_variances, np.split(found[:-1], len(graded.own_variances)), strict=True):
        precision = _Precision(graded, own)
        by_values, by_power = precision.times(values), precision.times(graded.power)
        square = np.einsum("gk,gk->g", by_values, values) + precision.log_determinant()
        cells[:] = levels * (by_values @ graded.power) - (square + levels**2 * (by_power @ graded.power)) / 2
    precision, whole = _Precision(graded, graded.doubt), values + graded.offset
    found[-1] = -(np.einsum("gk,gk->g", precision.times(whole), whole) + precision.log_determinant()) / 2
    return found


def posteriors(graded: Graded) -> Iterator[Posterior]:
    """One for each spread."""
    values = np.nan_to_num(graded.values)
    for own in graded.own_variances:
        precision = _Precision(graded, own)
        yield Posterior(
            graded.offset + own * precision.times(values),
            graded.power - own * precision.times(graded.power),
            np.sqrt(own - own**2 * precision.diagonal() + graded.doubt),
        )


class _Precision:
    """Each gene's inverse covariance between studies: a diagonal, less one term for each shared control."""

    def __init__(self, graded: Graded, own_variance: Floats) -> None:
        loadings = np.zeros(len(graded.power))
        for block in graded.shared_controls:
            loadings[list(block.studies)] = np.clip(block.loadings, -TOP_LOADING, TOP_LOADING)
        self._measured = ~np.isnan(graded.values)
        self._variance = graded.noise * (1 - loadings**2) + own_variance
        self._alone = self._measured / self._variance
        self._terms = []
        for block in graded.shared_controls:
            studies = list(block.studies)
            shared = loadings[studies] * np.sqrt(graded.noise[:, studies])
            weighted = shared * self._alone[:, studies]
            gain = 1 + (shared * weighted).sum(axis=1, keepdims=True)
            self._terms.append((studies, weighted / np.sqrt(gain), gain))

    def times(self, values: Floats) -> Floats:
        product = self._alone * values
        for studies, term, _ in self._terms:
            product[:, studies] -= term * (term * values[..., studies]).sum(axis=1, keepdims=True)
        return product

    def diagonal(self) -> Floats:
        diagonal = self._alone.copy()
        for studies, term, _ in self._terms:
            diagonal[:, studies] -= term**2
        return diagonal

    def log_determinant(self) -> Floats:
        """Of the covariance of each gene's measured values."""
        alone = np.einsum("gk,gk->g", np.log(self._variance), self._measured)
        return alone + sum(np.log(gain[:, 0]) for _, _, gain in self._terms)
