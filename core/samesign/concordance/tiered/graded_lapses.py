"""A graded gene may lapse: be exactly unchanged in one study, as where a tissue does not express it.

A lapse swaps that study's density for the one of no change. Where controls are shared, the swap is made as
if the study stood alone.
"""

from typing import NamedTuple

import numpy as np

from samesign.concordance.tiered.graded import Graded
from samesign.concordance.tiered.layout import BLOCK, in_blocks
from samesign.runtime.arrays import Floats
from samesign.runtime.kernel import helper, kernel
from samesign.runtime.vector_math import exp

LOG_RANGE = 300.0  # of the odds, so that their sum stays finite


class Lapses(NamedTuple):
    """For one spread, the log odds of a lapse are `base` + (`value` − `power` x level)² x `curve`.

    All but the power are [block, study, gene of the block]. An unmeasured study cannot lapse.
    """

    base: Floats
    value: Floats
    curve: Floats
    power: Floats


def lapses_at(graded: Graded, own_variance: Floats) -> Lapses:
    unchanged, changed = graded.noise + graded.doubt, graded.noise + own_variance
    base = (np.log(changed / unchanged) - (graded.values + graded.offset) ** 2 / unchanged) / 2
    return Lapses(
        in_blocks(np.nan_to_num(base, nan=-1e6), -1e6),
        in_blocks(np.nan_to_num(graded.values), 0.0),
        in_blocks(0.5 / changed, 0.0),
        graded.power,
    )


def log_lapse_ratios(graded: Graded) -> Floats:
    """[cell, gene]: the log of the density with a lapse in a random study, over that with none."""
    genes, levels = len(graded.values), len(graded.levels)
    ratios = np.ones((len(graded.own_variances) * levels + 1, genes))  # an unchanged gene stays so
    for own, cells in zip(
        graded.own_variances, np.split(ratios[:-1], len(graded.own_variances)), strict=True
    ):
        sums = _summed_odds(lapses_at(graded, own), graded.levels)
        cells[:] = sums.reshape(levels, -1)[:, :genes] / np.count_nonzero(~np.isnan(graded.values), axis=1)
    return np.log(ratios, out=ratios)


@helper
def fill_odds(lapses: Lapses, block: int, level: float, odds: Floats, total: Floats) -> None:
    """Each study's odds of a lapse, as [study, gene], and their sum."""
    for g in range(BLOCK):
        total[g] = 0.0
    for k in range(len(odds)):
        mean = lapses.power[k] * level
        for g in range(BLOCK):
            gap = lapses.value[block, k, g] - mean
            log = lapses.base[block, k, g] + gap * gap * lapses.curve[block, k, g]
            log = LOG_RANGE if log > LOG_RANGE else log
            odds[k, g] = exp(-LOG_RANGE if log < -LOG_RANGE else log)
        for g in range(BLOCK):
            total[g] += odds[k, g]


@kernel
def _summed_odds(lapses: Lapses, levels: Floats) -> Floats:
    blocks, studies, _ = lapses.base.shape
    sums, odds = np.empty((len(levels), blocks, BLOCK)), np.empty((studies, BLOCK))
    for block in range(blocks):
        for place in range(len(levels)):
            fill_odds(lapses, block, levels[place], odds, sums[place, block])
    return sums
