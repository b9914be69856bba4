"""The shares of the genes in the graded model's cells, and the share that lapse, by maximum likelihood."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesign.concordance.tiered.graded import Graded, log_densities
from samesign.concordance.tiered.graded_lapses import log_lapse_ratios
from samesign.concordance.tiered.layout import pieces
from samesign.runtime.arrays import Floats
from samesign.runtime.parallel import map_items
from samesign.runtime.progress import checkpoint

# The likelihood is nearly flat, and its very top is spiky. A fixed number of EM passes from even shares
# stops short of that, and keeps the shares smooth.
PASSES, KNOT_PASSES = 25, 15
LAPSE_PASSES = 8  # in each of those, for the share that lapse, which is one number and may converge
FIRST_NULL_SHARE, FIRST_LAPSE_SHARE = 0.1, 0.05
KNOTS = 5
KNOT_GENES = 100.0  # imagined at each knot, in the shares of all genes together
CELL_GENES = 0.01  # imagined in each cell

Singles = NDArray[np.float32]


class GradedFit(NamedTuple):
    knots: Floats  # levels of the co-expressed genes
    shares: Floats  # [knot, cell]; between two knots they follow a straight line
    lapse_share: float
    posterior: Singles  # [no lapse or one, cell, gene]
    log_likelihood: float


def fit_graded(graded: Graded) -> GradedFit:
    """Let the shares depend on the level of each gene's co-expressed genes, where that is known."""
    density, log_scale = _scaled_densities(graded)
    cells, nearness = density.shape[1], np.ones((1, len(log_scale)), np.float32)
    shares = np.append(np.full(cells - 1, (1 - FIRST_NULL_SHARE) / (cells - 1)), FIRST_NULL_SHARE)[None]
    shares, lapse = _climb(shares, FIRST_LAPSE_SHARE, density, nearness, CELL_GENES, PASSES)
    low, high = np.quantile(graded.neighbours, [0.01, 0.99])
    knots = np.unique(np.linspace(low, high, KNOTS))
    if len(knots) > 1:
        nearness = np.array(
            [np.interp(graded.neighbours, knots, row) for row in np.eye(len(knots))], np.float32
        )
        at_knots = shares.repeat(len(knots), axis=0)
        shares, lapse = _climb(at_knots, lapse, density, nearness, KNOT_GENES * shares, KNOT_PASSES)
    density *= shares.T.astype(np.float32) @ nearness
    density *= np.array([1 - lapse, lapse], np.float32)[:, None, None]
    total = density.sum(axis=(0, 1), dtype=np.float64)
    density /= total
    constant = 0.5 * np.log(2 * np.pi) * np.count_nonzero(~np.isnan(graded.values))
    return GradedFit(knots, shares, lapse, density, float(np.sum(log_scale + np.log(total)) - constant))


def _scaled_densities(graded: Graded) -> tuple[Singles, Floats]:
    """[no lapse or one, cell, gene], with each gene's largest scaled to 1; and the log of that scale."""
    cells, genes = len(graded.own_variances) * len(graded.levels) + 1, len(graded.values)
    density, top = np.empty((2, cells, genes), np.float32), np.empty(genes)
    map_items(_fill_densities, (graded, density, top), pieces(genes))
    return density, top


def _fill_densities(shared: tuple[Graded, Singles, Floats], genes: slice) -> None:
    graded, density, top = shared
    whole = log_densities(graded.of(genes))
    logs = np.stack([whole, whole + log_lapse_ratios(graded.of(genes))])
    top[genes] = logs.max(axis=(0, 1))
    density[:, :, genes] = np.exp((logs - top[genes]).clip(-40.0), dtype=np.float32)


def _climb(
    shares: Floats, lapse: float, density: Singles, nearness: Singles, imagined: Floats | float, passes: int
) -> tuple[Floats, float]:
    """EM for shares [knot, cell] and the share that lapse, given each gene's nearness to each knot."""
    for _ in range(passes):
        checkpoint()
        whole, lapsed = ((shares.astype(np.float32) @ density) * nearness).sum(axis=1)
        for _ in range(LAPSE_PASSES):
            expected = np.sum(lapse * lapsed / ((1 - lapse) * whole + lapse * lapsed), dtype=np.float64)
            lapse = float((expected + 0.01) / (len(whole) + 1))
        weights = nearness / ((1 - lapse) * whole + lapse * lapsed)
        counts = shares * ((1 - lapse) * weights @ density[0].T + lapse * weights @ density[1].T) + imagined
        shares = counts / counts.sum(axis=1, keepdims=True)
    return shares, lapse
