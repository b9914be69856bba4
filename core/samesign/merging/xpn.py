"""Cross-platform normalisation (Shabalin et al. 2008), for any number of studies.

In each study, value = slope * level + mean + spread * noise. The level belongs to a cluster of genes and a
cluster of samples, and the rest to the gene. Each value is rebuilt from its own noise and the parameters
averaged over studies, and the result is averaged over many clusterings, the restarts. Every array of
clusters or parameters has the restarts along its first axis, and the genes along its last.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samesign.merging.kmeans import Singles, correlation_kmeans, unit_rows
from samesign.merging.merged import Learnt, Merged, Settings
from samesign.merging.standardize import centre_rows, row_blocks, side_by_side
from samesign.runtime.arrays import Floats, Ints
from samesign.runtime.kernel import kernel
from samesign.runtime.parallel import map_items, spawn_seeds
from samesign.studies.study import Study

GENE_CLUSTERS, SAMPLE_CLUSTERS, RESTARTS = 10, 4, 30
RESTARTS_AT_ONCE = 5  # they share each pass over the matrix
TRIES = 5  # for sample clusters that each hold every study
MOST_STEPS, TOLERANCE = 50, 1e-4
LEAST_NOISE = 1e-3  # as a share of a gene's variance


class Fitted(NamedTuple):
    """One study under every clustering."""

    centred: Floats  # its values, genes x samples
    mean: Floats
    variance: Floats
    member: Floats  # restarts x sample clusters x samples
    levels: Floats  # restarts x sample clusters x gene clusters
    slope: Floats

    def noise(self, genes: slice = slice(None)) -> Floats:
        return np.maximum(
            self.variance[genes] - self.slope[:, genes] ** 2, LEAST_NOISE * self.variance[genes]
        )


def fit(studies: Sequence[Study], settings: Settings) -> Merged:
    sizes = np.array([len(study.samples) for study in studies])
    gene_cluster, sample_cluster, centres = _clusterings(studies, sizes, settings.seed)
    whole, parts = side_by_side(studies)
    items = zip(studies, np.split(sample_cluster, np.cumsum(sizes)[:-1], axis=1), parts, strict=True)
    fitted = map_items(fit_study, gene_cluster, items, stage="Fitting each study")

    counts = np.array([each.member.sum(axis=2, keepdims=True) for each in fitted])
    levels = (counts * [each.levels for each in fitted]).sum(axis=0) / counts.sum(axis=0).clip(1)
    shares = list(zip(sizes / sizes.sum(), fitted, strict=True))
    by_gene = {
        "level": np.take_along_axis(levels, gene_cluster[:, None], axis=2),
        "slope": sum(share * each.slope for share, each in shares),
        "mean": sum(share * each.mean for share, each in shares),
        "spread": np.sqrt(sum(share * each.noise() for share, each in shares)),
        "gene_cluster": gene_cluster,
        "centres": centres,
    }
    map_items(_rebuild, Learnt(by_gene), fitted, stage="Rebuilding each study")
    return Merged(whole, Learnt(by_gene))


def extend(learnt: Learnt, study: Study, settings: Settings) -> Merged:
    """The new samples join the nearest of the saved clusters, and take the saved averages."""
    samples = unit_rows(_median_centred(study.values).T)
    clusters = np.array([(samples @ unit_rows(centres).T).argmax(axis=1) for centres in learnt["centres"]])
    fitted = fit_study(learnt["gene_cluster"], (study, clusters, np.empty(study.values.shape)))
    _rebuild(learnt, fitted)
    return Merged(fitted.centred)


def _median_centred(values: Floats) -> Singles:
    ordered, samples = np.sort(values, axis=1), values.shape[1]  # several times as fast as np.median
    median = ordered[:, [(samples - 1) // 2, samples // 2]].mean(axis=1, keepdims=True)
    return np.subtract(values, median, out=np.empty(values.shape, np.float32))


def _clusterings(studies: Sequence[Study], sizes: Ints, seed: int) -> list[np.ndarray]:
    """Each restart's clusters of the genes and of the samples, and the centres of the latter."""
    joined = np.hstack([_median_centred(study.values) for study in studies])
    shared = (unit_rows(joined), unit_rows(joined.T), np.repeat(np.arange(sizes.size), sizes))
    seeds = np.reshape(spawn_seeds(seed, RESTARTS), (-1, RESTARTS_AT_ONCE)).tolist()
    found = map_items(_cluster, shared, seeds, stage="Clustering", portable=True)
    return [np.concatenate(each) for each in zip(*found, strict=True)]


def _cluster(shared: tuple[Singles, Singles, Ints], seeds: list[int]) -> tuple[Ints, Ints, Singles]:
    genes, samples, study = shared
    rngs = [np.random.default_rng(seed) for seed in seeds]
    gene_cluster = correlation_kmeans(genes, GENE_CLUSTERS, rngs)[0]
    clusters, centres = correlation_kmeans(samples, SAMPLE_CLUSTERS, rngs)
    for _ in range(TRIES - 1):
        cells = [np.unique(study * SAMPLE_CLUSTERS + cluster).size for cluster in clusters]
        if again := [n for n, filled in enumerate(cells) if filled < (study[-1] + 1) * SAMPLE_CLUSTERS]:
            clusters[again], centres[again] = correlation_kmeans(
                samples, SAMPLE_CLUSTERS, [rngs[n] for n in again]
            )
    return gene_cluster, clusters, centres


def fit_study(gene_cluster: Ints, item: tuple[Study, Ints, Floats]) -> Fitted:
    """The item is a study, its samples' clusters, and where to put its centred values."""
    study, sample_cluster, out = item
    centred, mean, squares = centre_rows(study.values, out)
    member = (sample_cluster[:, None] == np.arange(SAMPLE_CLUSTERS)[:, None]).astype(float)
    sums = (member.reshape(-1, member.shape[2]) @ centred.T).reshape(*member.shape[:2], -1)
    variance, slope = squares / member.shape[2], np.empty(gene_cluster.shape)
    levels = np.zeros((*member.shape[:2], GENE_CLUSTERS))
    for n, counts in enumerate(member.sum(axis=2)):
        _alternate(sums[n], counts, variance, gene_cluster[n], levels[n], slope[n])
        sign = np.where(np.bincount(gene_cluster[n], slope[n], GENE_CLUSTERS) < 0, -1, 1)
        levels[n] *= sign
        slope[n] *= sign[gene_cluster[n]]
    return Fitted(centred, mean, variance, member, levels, slope)


@kernel
def _alternate(
    sums: Floats, counts: Floats, variance: Floats, cluster: Ints, levels: Floats, slope: Floats
) -> None:
    """Maximum likelihood by alternating least squares, which needs only each gene's sum in each cluster."""
    samples, totals = 0.0, np.empty((GENE_CLUSTERS, SAMPLE_CLUSTERS))
    for count in counts:
        samples += count
    change = math.inf
    for step in range(MOST_STEPS + 1):
        totals[:] = 0
        for gene in range(cluster.size):
            k, product = cluster[gene], 0.0
            for c in range(SAMPLE_CLUSTERS):
                product += levels[c, k] * sums[c, gene]
            slope[gene] = product / samples
            noise = max(variance[gene] - slope[gene] ** 2, LEAST_NOISE * variance[gene])
            weight = 1.0 if step == 0 else slope[gene] / noise if noise > 0 else 0.0
            for c in range(SAMPLE_CLUSTERS):
                totals[k, c] += weight * sums[c, gene]
        if change < TOLERANCE or step == MOST_STEPS:
            return
        change = 0.0
        for k in range(GENE_CLUSTERS):
            square = 0.0
            for c in range(SAMPLE_CLUSTERS):
                totals[k, c] /= max(counts[c], 1.0)
                square += totals[k, c] ** 2 * counts[c] / samples
            for c in range(SAMPLE_CLUSTERS):
                level = totals[k, c] / max(math.sqrt(square), 1e-150)
                change, levels[c, k] = max(change, abs(level - levels[c, k])), level


def _rebuild(common: Learnt, own: Fitted) -> None:
    """Replace the centred values by the mean of their rebuilt values over the restarts."""
    member = own.member.reshape(-1, own.member.shape[2]) / len(own.member)
    for genes in row_blocks(len(own.centred), len(member)):
        noise = own.noise(genes)
        scale = common["spread"][:, genes] / np.sqrt(np.where(noise > 0, noise, np.inf))
        level = np.take_along_axis(own.levels, common["gene_cluster"][:, None, genes], axis=2)
        offset = common["slope"][:, None, genes] * common["level"][..., genes] + common["mean"][genes]
        offset -= (scale * own.slope[:, genes])[:, None] * level
        own.centred[genes] *= scale.mean(axis=0)[:, None]
        own.centred[genes] += offset.reshape(len(member), -1).T @ member
