"""The graded model's posterior, shared out by the number of studies that pass the floor."""

import numpy as np

from samesign.concordance.tiered.graded import Graded, posteriors
from samesign.concordance.tiered.graded_lapses import Lapses, fill_odds, lapses_at
from samesign.concordance.tiered.graded_shares import GradedFit
from samesign.concordance.tiered.layout import BLOCK, in_blocks, pieces
from samesign.concordance.tiered.tally import Tally, add_study
from samesign.runtime.arrays import Floats
from samesign.runtime.kernel import kernel
from samesign.runtime.parallel import map_items
from samesign.runtime.vector_math import normal_cdf

LEAST_SCORED = 1e-4  # a cell is passed over where its posterior in a whole block is less than this many genes


def add_graded_scores(graded: Graded, fitted: GradedFit, weight: float, floor: Floats, tally: Tally) -> None:
    """Add `weight` times the model's posterior to the tally. In the last cell no study passes."""
    map_items(_score_piece, (graded, fitted, weight, floor, tally), pieces(len(graded.values)))


def _score_piece(shared: tuple[Graded, GradedFit, float, Floats, Tally], genes: slice) -> None:
    graded, fitted, weight, floor, tally = shared
    graded, tally = graded.of(genes), tally.of(genes)
    by_spread = np.split(fitted.posterior[:, :-1, genes], len(graded.own_variances), axis=1)
    for own, effects, cells in zip(graded.own_variances, posteriors(graded), by_spread, strict=True):
        centre = in_blocks(np.where(np.isnan(graded.values), np.nan, effects.centre), np.nan)
        slope, sharpness = in_blocks(effects.slope, 0.0), in_blocks(1 / effects.sd, 1.0)
        whole, lapsed = (in_blocks(weight * part.T, 0.0) for part in cells)
        _score_levels(
            centre, slope, sharpness, lapses_at(graded, own), graded.levels, whole, lapsed, floor, tally
        )


@kernel
def _score_levels(
    centre: Floats,
    slope: Floats,
    sharpness: Floats,
    lapses: Lapses,
    levels: Floats,
    whole: Floats,
    lapsed: Floats,
    floor: Floats,
    tally: Tally,
) -> None:
    """`whole` and `lapsed` are the posterior of each level, with no lapse and with one."""
    blocks, studies, _ = centre.shape
    # The distribution of the number that pass: with no lapse so far, and weighted by all the posterior.
    unlapsed, counts = np.empty((studies + 1, BLOCK)), np.empty((studies + 1, BLOCK))
    lapse, total, passes = np.empty((studies, BLOCK)), np.empty(BLOCK), np.empty(BLOCK)
    for block in range(blocks):
        for place in range(len(levels)):
            mass = 0.0
            for g in range(BLOCK):
                mass += whole[block, place, g] + lapsed[block, place, g]
            if mass < LEAST_SCORED:
                continue
            fill_odds(lapses, block, levels[place], lapse, total)
            for k in range(studies):
                for g in range(BLOCK):
                    lapse[k, g] *= lapsed[block, place, g] / total[g]  # now the posterior of this lapse
            for side in range(2):
                sign = 1.0 - 2.0 * side
                for g in range(BLOCK):
                    unlapsed[0, g], counts[0, g] = 1.0, whole[block, place, g]
                for k in range(studies):
                    for g in range(BLOCK):
                        mean = centre[block, k, g] + slope[block, k, g] * levels[place]
                        margin = (sign * mean - floor[k]) * sharpness[block, k, g]
                        passes[g] = normal_cdf(margin if mean == mean else np.inf)
                    for g in range(BLOCK):
                        changed = whole[block, place, g] + lapsed[block, place, g] - lapse[k, g]
                        tally.passing[block, side, k, g] += changed * passes[g]
                    add_study(counts, k, passes)
                    for r in range(k + 1):
                        for g in range(BLOCK):
                            counts[r, g] += unlapsed[r, g] * lapse[k, g]
                    add_study(unlapsed, k, passes)
                for r in range(studies):
                    for g in range(BLOCK):
                        tally.exactly[block, side, r, g] += counts[r + 1, g]
