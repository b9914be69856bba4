"""The biclusters that the chains found, and how far the chains agree."""

from collections.abc import Sequence

import numpy as np

from samesign.merging.biclusters import Bicluster, Biclustering
from samesign.merging.bpm.chain import Chain
from samesign.merging.bpm.membership import Replicate, memberships
from samesign.merging.bpm.model import COUNT, MEMBERS, SQUARES, SUM, Data
from samesign.merging.bpm.partition import Partition
from samesign.runtime.arrays import Floats, Ints

COMPARED_GENES = 300


def summarise(
    data: Data, best: Partition, chains: Sequence[Chain], replicates: Sequence[Replicate]
) -> Biclustering:
    """Replicate n continues chain n modulo the number of chains."""
    order, totals, found = np.argsort(-best.sizes, kind="stable"), best.totals(data), []
    for rank, study, side in np.argwhere(totals[order][:, :, 1:, MEMBERS] > 0).tolist():
        block, first = totals[order[rank], study, side + 1], data.edges[study]
        samples = first + np.flatnonzero(best.labels[order[rank], first : data.edges[study + 1]] == side + 1)
        mean = block[SUM] / block[COUNT]
        found.append(
            Bicluster(rank, study, samples, mean, np.sqrt(max(block[SQUARES] / block[COUNT] - mean**2, 0)))
        )
    genes = np.unique(np.linspace(0, best.cluster.size - 1, COMPARED_GENES).astype(np.int64))
    one, other = (memberships(data, replicates[n :: len(chains)], genes)[0] for n in range(2))
    heights = np.array([chain.trace.log_posterior for chain in chains])
    return Biclustering(
        np.argsort(order)[best.cluster],
        tuple(found),
        best.noise,
        tuple(chain.trace for chain in chains),
        split_r_hat(heights[:, heights.shape[1] // 2 :]),
        adjusted_rand(chains[0].best.cluster, chains[1].best.cluster),
        float(np.abs(one - other).mean()),
    )


def split_r_hat(traces: Floats) -> float:
    """Gelman and Rubin's statistic on the halves of each trace (chains x sweeps). It is 1 at convergence."""
    length = traces.shape[1] // 2
    halves = np.vstack([traces[:, :length], traces[:, -length:]])
    within = max(halves.var(axis=1, ddof=1).mean(), 1e-300)
    return float(np.sqrt((length - 1) / length + halves.mean(axis=1).var(ddof=1) / within))


def adjusted_rand(one: Ints, other: Ints) -> float:
    """1 for the same partition, and about 0 for unrelated ones (Hubert and Arabie 1985)."""

    def pairs(labels: Ints) -> float:
        counts = np.bincount(labels)
        return float(counts @ (counts - 1)) / 2

    both, first, second = pairs(one * (other.max() + 1) + other), pairs(one), pairs(other)
    expected, most = first * second / pairs(np.zeros_like(one)), (first + second) / 2
    return 1.0 if most == expected else (both - expected) / (most - expected)
