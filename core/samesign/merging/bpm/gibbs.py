"""Row and column moves: Gibbs steps for each gene and sample, given the biclusters' means and variances."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesign.merging.bpm.model import (
    COUNT,
    LABEL_WEIGHT,
    LABELS,
    LEAST_VALUES,
    MEMBERS,
    PRIOR_RATE,
    PRIOR_SHAPE,
    SQUARES,
    SUM,
    Data,
    block_posterior,
    log_normal,
    too_small,
)
from samesign.merging.bpm.partition import Partition
from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.kernel import helper, kernel
from samesign.runtime.vector_math import exp

FLOOR = -600.0  # of a log probability, so that `exp` stays in its range
GENES_AT_ONCE = 1024  # of a row move, so that their values are still in the cache when they move


class Blocks(NamedTuple):
    """Each is clusters x studies x labels."""

    mean: Floats
    variance: Floats
    members: Floats  # samples


@kernel
def _posteriors(totals: Floats) -> Floats:
    result = np.empty((3, *totals.shape[:3]))
    for k in range(totals.shape[0]):
        for study in range(totals.shape[1]):
            for label in range(LABELS):
                block = totals[k, study, label]
                mean, shape, rate = block_posterior(label, block[COUNT], block[SUM], block[SQUARES])
                result[0, k, study, label] = mean
                result[1, k, study, label] = shape
                result[2, k, study, label] = rate
    return result


def draw_noise(state: Partition, data: Data, rng: np.random.Generator) -> None:
    """Draw the variance of C0 from its posterior."""
    quiet = state.totals(data)[:, :, 0].sum(axis=(0, 1))
    state.noise = (PRIOR_RATE + quiet[SQUARES] / 2) / rng.standard_gamma(PRIOR_SHAPE + quiet[COUNT] / 2)


def draw_blocks(state: Partition, data: Data, rng: np.random.Generator) -> Blocks:
    """Draw each bicluster's mean and variance from its posterior, which for an empty one is the prior."""
    totals = state.totals(data)
    mean, shape, rate = _posteriors(totals)
    variance = rate / rng.standard_gamma(shape)
    mean = mean + rng.standard_normal(mean.shape) * np.sqrt(variance / (totals[..., COUNT] + 1))
    mean[..., 0], variance[..., 0] = 0.0, state.noise
    return Blocks(mean, variance, totals[..., MEMBERS].copy())


@helper
def pick(odds: Floats, uniform: float) -> int:
    """An index with probability in proportion to `odds`."""
    left = 0.0
    for index in range(odds.size):
        left += odds[index]
    left *= uniform
    for index in range(odds.size - 1):
        left -= odds[index]
        if left < 0:
            return index
    return odds.size - 1


@helper
def _pick_weighted(log_density: Floats, prior: Floats, uniform: float) -> int:
    """An index with probability in proportion to prior * density. Overwrites `log_density`."""
    top = -math.inf
    for index in range(prior.size):
        if prior[index] > 0:
            top = max(top, log_density[index])
    for index in range(prior.size):
        log_density[index] = prior[index] * exp(min(max(log_density[index] - top, FLOOR), 0.0))
    return pick(log_density, uniform)


@kernel
def _move_columns(
    labels: Ints, sums: Floats, sizes: Ints, edges: Ints, weights: Floats, blocks: Blocks, uniforms: Floats
) -> None:
    density, prior = np.empty(LABELS), np.empty(LABELS)
    for k in range(sizes.size):
        for study in range(edges.size - 1):
            mean, variance = blocks.mean[k, study], blocks.variance[k, study]
            members = blocks.members[k, study]
            for sample in range(edges[study], edges[study + 1]):
                now = labels[k, sample]
                if now and too_small(members[now] - 1, sizes[k]):
                    continue
                members[now] -= 1
                total, squares = sums[k, sample], sums[k, weights.size + sample]
                for label in range(LABELS):
                    fit = log_normal(sizes[k], total, squares, mean[label], variance[label])
                    density[label] = weights[sample] * fit
                    barred = label > 0 and too_small(members[label] + 1, sizes[k])
                    prior[label] = 0.0 if barred else members[label] + LABEL_WEIGHT[label]
                labels[k, sample] = _pick_weighted(density, prior, uniforms[k, sample])
                members[labels[k, sample]] += 1


def move_columns(state: Partition, data: Data, blocks: Blocks, rng: np.random.Generator) -> None:
    """Let every sample choose its label afresh in every cluster. Keeps `blocks.members` up to date."""
    uniforms = rng.random(state.labels.shape)
    _move_columns(state.labels, state.sums, state.sizes, data.edges, data.weights, blocks, uniforms)


@kernel
def _row_terms(
    labels: Ints, edges: Ints, weights: Floats, blocks: Blocks
) -> tuple[NDArray[np.float32], Floats]:
    """A gene's log density in each cluster is its powers times the first result, plus the second."""
    slopes, constant = np.empty((len(labels), 2 * weights.size), np.float32), np.zeros(len(labels))
    for k in range(len(labels)):
        for study in range(edges.size - 1):
            for label in range(LABELS):
                mean, variance = blocks.mean[k, study, label], blocks.variance[k, study, label]
                at_zero = log_normal(1.0, 0.0, 0.0, mean, variance)
                for sample in range(edges[study], edges[study + 1]):
                    if labels[k, sample] == label:
                        slopes[k, sample] = weights[sample] * mean / variance
                        slopes[k, weights.size + sample] = -weights[sample] / (2 * variance)
                        constant[k] += weights[sample] * at_zero
    return slopes, constant


@kernel
def _move_rows(
    cluster: Ints,
    sizes: Ints,
    sums: Floats,
    powers: NDArray[np.float32],
    products: NDArray[np.float32],
    constant: Floats,
    least: Floats,
    uniforms: Floats,
) -> None:
    density, prior = np.empty(sizes.size), np.empty(sizes.size)
    for gene in range(cluster.size):
        old = cluster[gene]
        if sizes[old] - 1 < least[old]:
            continue
        sizes[old] -= 1
        for k in range(sizes.size):
            density[k], prior[k] = products[gene, k] + constant[k], sizes[k]
        new = cluster[gene] = _pick_weighted(density, prior, uniforms[gene])
        sizes[new] += 1
        if new != old:
            for column in range(powers.shape[1]):
                sums[old, column] -= powers[gene, column]
            for column in range(powers.shape[1]):
                sums[new, column] += powers[gene, column]


def move_rows(state: Partition, data: Data, blocks: Blocks, rng: np.random.Generator) -> None:
    """Let every gene choose its cluster afresh, unless that empties it or leaves a bicluster too small."""
    slopes, constant = _row_terms(state.labels, data.edges, data.weights, blocks)
    members = blocks.members[..., 1:]
    least = LEAST_VALUES / members.min(axis=(1, 2), where=members > 0, initial=LEAST_VALUES)
    uniforms = rng.random(state.cluster.size)
    for start in range(0, uniforms.size, GENES_AT_ONCE):
        genes = slice(start, start + GENES_AT_ONCE)
        powers = data.powers[genes]
        products = powers @ slopes.T
        _move_rows(
            state.cluster[genes], state.sizes, state.sums, powers, products, constant, least, uniforms[genes]
        )
