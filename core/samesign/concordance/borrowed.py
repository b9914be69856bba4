"""Noise borrowed from the studies that have samples."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samesign.concordance.evidence import Evidence
from samesign.differential.residuals import MOST_DRAWS, SEED
from samesign.runtime.arrays import Ints


class Borrowed(NamedTuple):
    draws: NDArray[np.float32]  # [draw, gene], with a variance of about 1
    lenders: Ints  # [draw]: the study that it came from


def borrow_noise(evidence: Evidence, genes: pd.Index) -> Borrowed | None:
    """Take draws from each study with samples in turn. Return None if no study has any.

    A gene that the lender lacks gets independent noise.
    """
    offered = [
        (turn, place)
        for place, study in enumerate(evidence.studies)
        for turn in range(len(study.residuals.draws) if study.residuals else 0)
    ]
    if not offered:
        return None
    lenders = np.array([place for _, place in sorted(offered)[:MOST_DRAWS]])
    draws = independent_draws(len(genes))[: len(lenders)]
    for place, count in enumerate(np.bincount(lenders)):
        if count and (own := evidence.studies[place].residuals_on(genes, count)):
            draws[lenders == place] = np.where(own.total_df > 0, own.draws, draws[lenders == place])
    return Borrowed(draws, lenders)


def independent_draws(genes: int) -> NDArray[np.float32]:
    """What stands in for the noise where nothing shows which genes move together."""
    return np.random.default_rng(SEED).standard_normal((MOST_DRAWS, genes), dtype=np.float32)
