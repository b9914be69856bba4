"""Starting and running one Markov chain."""

from dataclasses import dataclass

import numpy as np

from samesign.merging.biclusters import Trace
from samesign.merging.bpm.gibbs import draw_blocks, draw_noise, move_columns, move_rows
from samesign.merging.bpm.labelling import propose_labels
from samesign.merging.bpm.model import Data
from samesign.merging.bpm.partition import ClusterPrior, Partition
from samesign.merging.bpm.split_merge import relabel, split, split_or_merge
from samesign.runtime.arrays import Ints
from samesign.runtime.progress import checkpoint

ATTEMPTS = 6  # splits or merges a sweep
START_STEPS, START_SWEEPS, START_PATIENCE = 20, 3, 4


@dataclass(frozen=True, slots=True, eq=False)
class Chain:
    """A finished chain."""

    last: Partition
    best: Partition  # the most probable that it visited
    trace: Trace


def labelled(data: Data, cluster: Ints, noise: float, rng: np.random.Generator) -> Partition:
    """These clusters of genes, with labels that fit them."""
    state = Partition.unlabelled(data, cluster)
    state.noise = noise
    for k, size in enumerate(state.sizes):
        labels, worth = propose_labels(state.sums[k], size, data, noise, rng)
        state.labels[k] = labels * np.repeat(np.isfinite(worth), np.diff(data.edges))
    return state


def sweep(state: Partition, data: Data, prior: ClusterPrior, rng: np.random.Generator, attempts: int) -> int:
    """One round of every move. Returns the number of splits and merges accepted."""
    accepted = sum(split_or_merge(state, data, prior, rng) for _ in range(attempts))
    for k in rng.integers(len(state.sizes), size=attempts // 2):
        relabel(state, data, k, rng)
    draw_noise(state, data, rng)
    blocks = draw_blocks(state, data, rng)
    move_columns(state, data, blocks, rng)
    move_rows(state, data, blocks, rng)
    checkpoint()
    return accepted


def _start(data: Data, prior: ClusterPrior, rng: np.random.Generator) -> Partition:
    """From one cluster, offer each a well-guided split, largest first, until they all keep refusing."""
    state = labelled(data, np.zeros(len(data.powers), np.int64), 1.0, rng)
    refusals = 0
    while refusals < START_PATIENCE and len(state.sizes) < prior.most:
        before = len(state.sizes)
        for gene in [state.genes(k)[0] for k in np.argsort(-state.sizes, kind="stable")]:
            split(state, data, prior, state.cluster[gene], START_STEPS, rng)
        refusals += len(state.sizes) == before
        for _ in range(START_SWEEPS):
            sweep(state, data, prior, rng, 0)
    return state


def run_chain(shared: tuple[Data, ClusterPrior, int], seed: int) -> Chain:
    """Start a chain and follow it for so many sweeps."""
    data, prior, sweeps = shared
    rng = np.random.default_rng(seed)
    state = _start(data, prior, rng)
    best, highest, trace = state, -np.inf, []
    for _ in range(sweeps):
        accepted = sweep(state, data, prior, rng, ATTEMPTS)
        height = state.log_posterior(data, prior)
        trace.append((height, state.count_biclusters(data), len(state.sizes), accepted))
        if height > highest:
            best, highest = state.copy(), height
    return Chain(state, best, Trace(*map(np.array, zip(*trace, strict=True))))
