"""k-means under correlation distance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from samesign.runtime.arrays import Ints
from samesign.runtime.kernel import kernel

Singles = NDArray[np.float32]
STEPS = 30


def unit_rows(rows: NDArray[np.floating]) -> Singles:
    """Rows centred and of length one, so that their products are correlations."""
    centred = np.subtract(rows, rows.mean(axis=1, keepdims=True), dtype=np.float32, order="C")
    centred /= np.maximum(np.sqrt(np.einsum("ij,ij->i", centred, centred)), 1e-20)[:, None]
    return centred


@kernel
def _reassign(rows: Singles, products: Singles, cluster: Ints, sums: Singles) -> bool:
    """Move each row to the centre of its largest product, and keep `sums` true. Returns whether any moved."""
    moved = False
    for row in range(len(rows)):
        old, new, best = cluster[row], 0, products[0, row]
        for k in range(1, len(products)):
            new, best = (k, products[k, row]) if products[k, row] > best else (new, best)
        if new != old:
            cluster[row], moved = new, True
            for column in range(rows.shape[1]):
                sums[new, column] += rows[row, column]
            for column in range(rows.shape[1] * (old >= 0)):
                sums[old, column] -= rows[row, column]
    return moved


def correlation_kmeans(
    rows: Singles, count: int, rngs: Sequence[np.random.Generator]
) -> tuple[Ints, Singles]:
    """For one random start a generator: the cluster of each of `unit_rows`, and the centres as unit rows.

    The starts step together, since one pass over the rows serves them all in little more time than one.
    """
    centres = rows[np.array([rng.choice(len(rows), count, replace=count > len(rows)) for rng in rngs])]
    cluster, sums = np.full((len(rngs), len(rows)), -1), np.zeros_like(centres)
    moving = list(range(len(rngs)))
    for _ in range(STEPS):
        products = (centres[moving].reshape(-1, rows.shape[1]) @ rows.T).reshape(len(moving), count, -1)
        moving = [n for at, n in enumerate(moving) if _reassign(rows, products[at], cluster[n], sums[n])]
        if not moving:
            break
        for n in moving:
            centres[n] = unit_rows(sums[n])
    return cluster, centres
