"""The priors. Those on shares are given as genes imagined on top of the genes seen."""

from typing import NamedTuple

import numpy as np

from samesign.concordance.tiered.parameters import Parameters
from samesign.runtime.arrays import Floats

NULL_GENES, CLASS_GENES = 10.0, 0.01
LAPSE_GENES = np.array([2.0, 0.2])  # silent, opposite
EVEN_LAPSES = 20.0  # a study: draws the studies' lapses together without changing their total
USUAL_SPREAD = 0.35


class Pulls(NamedTuple):
    """The priors that follow the size of the data, so as to steady a large fit and not swamp a small one."""

    motif: Floats  # genes, for each of a study's same, silent and opposite
    no_lapse: float  # genes
    spread: float  # the precision of its log, about that of USUAL_SPREAD
    width: float  # the precision of its log, about 0


def pulls_for(genes: int, studies: int, free_width: bool, *, sizes_known: bool = False) -> Pulls:
    """Bare z-scores are taken at their word, as standard normal noise.

    Real samples' noise is less regular, so where their sizes are known the priors leave more to the data.
    """
    no_lapse, spread, width = (0.0, 0.001, 0.002) if sizes_known else (0.015, 0.008, 0.02)
    return Pulls(
        motif=np.array([0.5, 0.5, 0.1]) * min(1, 12 / studies),
        no_lapse=1 + no_lapse * genes,
        spread=spread * genes,
        width=1.0 if free_width else 50 + width * genes,
    )


def log_prior(p: Parameters, pulls: Pulls) -> float:
    lapses = p.lapse[:-1].reshape(-1, 2)
    total = lapses.sum(axis=0)
    return float(
        NULL_GENES * np.log(p.share[-1])
        + CLASS_GENES * (np.log(p.share[:-1]).sum() + np.log(p.tier).sum())
        + (np.log(p.motif) @ pulls.motif).sum()
        + np.log(total) @ LAPSE_GENES
        + EVEN_LAPSES * np.log(lapses / total).sum()
        + pulls.no_lapse * np.log(p.lapse[-1])
        - 0.5 * pulls.spread * (np.log(p.spread / USUAL_SPREAD) ** 2).sum()
        - 0.5 * pulls.width * (np.log(p.width) ** 2).sum()
    )
