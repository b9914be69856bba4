"""Where each study's null lies, and how far from N(0, 1) the fit may take its shape."""

import numpy as np

from samesign.runtime.arrays import Floats

FEW_GENES = 30  # a centre shrinks to 0 where quiet genes are this few: a panel of selected genes has none
SAME_READING = 0.5  # medians of z that lie closer than this
LOPSIDED = 0.3  # real effects alone can move a centre about this far
WITHIN_ONE = 0.6827  # of N(0, 1)
WIDEST_ON_REQUEST = 3.0
OUTLIERS_BY_WIDTH = 0.3


def null_centres(z: Floats) -> Floats:
    """Each study's median over the genes that are quiet in the other studies. z is genes x studies.

    A failed normalisation moves all of a study's z-scores, which would otherwise pass for agreement.
    """
    filled, excess = np.nan_to_num(z), np.nan_to_num(z**2 - 1)
    lean, loudness = filled.sum(axis=1), excess.sum(axis=1)
    centres = np.zeros(z.shape[1])
    for study, column in enumerate(z.T):
        measured = ~np.isnan(column)
        quiet = column[measured & (loudness < excess[:, study])]
        trust = _trust(quiet.size)
        centres[study] = trust * _shrunk_median(quiet)
        if trust < 0.99:
            others = lean - filled[:, study]
            up, down = column[measured & (others > 0)], column[measured & (others < 0)]
            centres[study] += (1 - trust) * _indifferent_centre(up, down)
    return centres


def surely_shifted(centres: Floats) -> Floats:
    """The part of each centre that is an error even where most genes change, and more of them one way."""
    return centres**3 / (centres**2 + LOPSIDED**2)


def _indifferent_centre(up: Floats, down: Floats) -> float:
    """With no quiet genes, a study shows its centre only by reading the same whichever way the others go."""
    high, low = _shrunk_median(up), _shrunk_median(down)
    return _trust(min(up.size, down.size)) * (high + low) / 2 / (1 + ((high - low) / SAME_READING) ** 4)


def _trust(genes: int) -> float:
    return genes**2 / (genes**2 + FEW_GENES**2)


def _shrunk_median(values: Floats) -> float:
    """The median, drawn to 0 as far as chance could explain it."""
    if not values.size:
        return 0.0
    median, sampling_variance = float(np.median(values)), np.pi / 2 / values.size
    return median**3 / (median**2 + sampling_variance)


def null_limits(z: Floats, free_width: bool) -> tuple[Floats, Floats]:
    """Each study's greatest null width and share of outliers.

    A wide null cannot be told from real effects unless most genes are null (Efron 2004). So the width may
    reach twice the share of genes that look null, and where under half do, the null stays N(0, 1).
    """
    null_share = np.sum(np.abs(z) < 1, axis=0) / np.maximum(np.sum(~np.isnan(z), axis=0), 1) / WITHIN_ONE
    widest = np.clip(2 * null_share, 1.0, 2.0)
    return np.full_like(widest, WIDEST_ON_REQUEST) if free_width else widest, OUTLIERS_BY_WIDTH * (widest - 1)
