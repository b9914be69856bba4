"""The compiled search for each gene's nearest genes within one block."""

import math

import numpy as np

from samesign.merging.impute import NEIGHBOURS
from samesign.merging.kmeans import Singles
from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.kernel import helper, kernel


def fill_block(shared: tuple[Floats, Floats], block: tuple[Ints, Bools]) -> Floats:
    """The block's wanted genes, filled from their neighbours in it."""
    (values, with_means), (genes, wanted) = shared, block
    rows, missing = with_means[genes], np.isnan(values[genes])
    zeroed = (rows - rows.mean()) * ~missing
    squares, present = np.ascontiguousarray(zeroed.T**2), np.ascontiguousarray(~missing.T, np.float32)
    halves = zeroed @ zeroed.T
    _to_halves(halves, squares, squares.sum(axis=0), missing)
    _fill(rows, missing, np.flatnonzero(wanted), halves, present, present.sum(axis=0))
    return rows[wanted]


@helper
def _take_away(sums: np.ndarray, by_sample: np.ndarray, lacking: Bools) -> None:
    """Take out of every gene's sum the samples that one gene lacks."""
    for sample in range(lacking.size):
        if lacking[sample]:
            for b in range(sums.size):
                sums[b] -= by_sample[sample, b]


@kernel
def _to_halves(products: Floats, squares: Floats, totals: Floats, missing: Bools) -> None:
    """Afterwards [a, b] + [b, a] is the two genes' squared distance over the samples that both have."""
    for a in range(totals.size):
        for b in range(totals.size):
            products[a, b] = totals[b] - products[a, b]
        _take_away(products[a], squares, missing[a])


@kernel
def _fill(
    rows: Floats,
    missing: Bools,
    wanted: Ints,
    halves: Floats,
    present: Singles,
    sizes: Singles,
) -> None:
    """A value that none of the neighbours has is left as it is."""
    genes, samples = rows.shape
    distance, counts = np.empty(genes), np.empty(genes, np.float32)
    nearest, reach = np.empty(NEIGHBOURS, np.int64), np.empty(NEIGHBOURS)
    for a in wanted:
        for b in range(genes):
            distance[b], counts[b] = halves[b, a], sizes[b]
        _take_away(counts, present, missing[a])
        for b in range(genes):
            distance[b] = (distance[b] + halves[a, b]) / counts[b] if counts[b] > 0 else math.inf
        distance[a] = math.inf
        for place in range(NEIGHBOURS):
            nearest[place], reach[place] = a, math.inf
        for b in range(genes):
            if distance[b] < reach[NEIGHBOURS - 1]:
                place = NEIGHBOURS - 1
                while place and distance[b] < reach[place - 1]:
                    nearest[place], reach[place] = nearest[place - 1], reach[place - 1]
                    place -= 1
                nearest[place], reach[place] = b, distance[b]
        for sample in range(samples):
            if missing[a, sample]:
                total, count = 0.0, 0.0
                for near in nearest:
                    if not missing[near, sample]:
                        total += rows[near, sample]
                        count += 1
                if count:
                    rows[a, sample] = total / count
