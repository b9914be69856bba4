"""The shares of the genes in the graded model's cells, by maximum likelihood."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesign.concordance.tiered.graded import Graded, log_densities
from samesign.runtime.arrays import Floats
from samesign.runtime.progress import checkpoint

# The likelihood is nearly flat, and its very top is spiky. A fixed number of EM passes from even shares
# stops short of that, and keeps the shares smooth.
PASSES, KNOT_PASSES = 25, 15
KNOTS = 5
KNOT_GENES = 100.0  # imagined at each knot, in the shares of all genes together
CELL_GENES = 0.01  # imagined in each cell


class GradedFit(NamedTuple):
    knots: Floats  # levels of the co-expressed genes
    shares: Floats  # [knot, cell]; between two knots they follow a straight line
    posterior: NDArray[np.float32]  # [cell, gene]
    log_likelihood: float


def fit_graded(graded: Graded) -> GradedFit:
    """Let the shares depend on the level of each gene's co-expressed genes, where that is known."""
    logs = log_densities(graded).reshape(-1, len(graded.values))
    top = logs.max(axis=0)
    density = np.exp((logs - top).clip(-40.0), dtype=np.float32)
    del logs
    nearness = np.ones((1, len(top)), np.float32)
    shares = _climb(np.full((1, len(density)), 1 / len(density)), density, nearness, CELL_GENES, PASSES)
    low, high = np.quantile(graded.neighbours, [0.01, 0.99])
    knots = np.unique(np.linspace(low, high, KNOTS))
    if len(knots) > 1:
        nearness = np.array(
            [np.interp(graded.neighbours, knots, row) for row in np.eye(len(knots))], np.float32
        )
        shares = _climb(
            shares.repeat(len(knots), axis=0), density, nearness, KNOT_GENES * shares, KNOT_PASSES
        )
    density *= shares.T.astype(np.float32) @ nearness
    total = density.sum(axis=0, dtype=np.float64)
    density /= total
    constant = 0.5 * np.log(2 * np.pi) * np.count_nonzero(~np.isnan(graded.values))
    return GradedFit(knots, shares, density, float(np.sum(top + np.log(total)) - constant))


def _climb(
    shares: Floats,
    density: NDArray[np.float32],
    nearness: NDArray[np.float32],
    imagined: Floats | float,
    passes: int,
) -> Floats:
    """EM for shares [knot, cell], given each gene's density in each cell and its nearness to each knot."""
    for _ in range(passes):
        checkpoint()
        total = ((shares.astype(np.float32) @ density) * nearness).sum(axis=0)
        counts = shares * ((nearness / total) @ density.T) + imagined
        shares = counts / counts.sum(axis=1, keepdims=True)
    return shares
