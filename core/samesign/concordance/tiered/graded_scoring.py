"""The graded genes' posterior, shared out by the number of studies that pass the floor."""

import numpy as np

from samesign.concordance.tiered.graded import Graded, posteriors
from samesign.concordance.tiered.layout import BLOCK, in_blocks
from samesign.concordance.tiered.tally import Tally, add_study
from samesign.runtime.arrays import Floats
from samesign.runtime.kernel import kernel
from samesign.runtime.vector_math import normal_cdf

LEAST_SCORED = 1e-4  # a cell is passed over where its posterior in a whole block is less than this many genes


def add_graded_scores(graded: Graded, weight: np.ndarray, floor: Floats, tally: Tally) -> None:
    """`weight` is each cell's posterior, as [cell, gene]."""
    by_spread = weight.reshape(-1, len(graded.levels), weight.shape[1])
    for posterior, weights in zip(posteriors(graded), by_spread, strict=True):
        centre = in_blocks(np.where(np.isnan(graded.values), np.nan, posterior.centre), np.nan)
        slope, sharpness = in_blocks(posterior.slope, 0.0), in_blocks(1 / posterior.sd, 1.0)
        _score_levels(centre, slope, sharpness, graded.levels, in_blocks(weights.T, 0.0), floor, tally)


@kernel
def _score_levels(
    centre: Floats,
    slope: Floats,
    sharpness: Floats,
    levels: Floats,
    weight: Floats,
    floor: Floats,
    tally: Tally,
) -> None:
    blocks, studies, _ = centre.shape
    counts, passes = np.empty((studies + 1, BLOCK)), np.empty(BLOCK)
    for block in range(blocks):
        for place in range(len(levels)):
            posterior, mass = weight[block, place], 0.0
            for g in range(BLOCK):
                mass += posterior[g]
            for side in range(2 if mass > LEAST_SCORED else 0):
                sign = 1.0 - 2.0 * side
                for g in range(BLOCK):
                    counts[0, g] = posterior[g]
                for k in range(studies):
                    for g in range(BLOCK):
                        mean = centre[block, k, g] + slope[block, k, g] * levels[place]
                        margin = (sign * mean - floor[k]) * sharpness[block, k, g]
                        passes[g] = normal_cdf(margin if mean == mean else np.inf)
                    for g in range(BLOCK):
                        tally.passing[block, side, k, g] += posterior[g] * passes[g]
                    add_study(counts, k, passes)
                for r in range(studies):
                    for g in range(BLOCK):
                        tally.exactly[block, side, r, g] += counts[r + 1, g]
