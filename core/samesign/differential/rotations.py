"""What chance alone would show in a study, from random rotations of its samples (Langsrud 2005).

If no gene changes, a study's statistics are just one more draw of its noise, and any rotation of them with
the other draws is as likely as they are. Unlike shuffles of the labels, rotations never run out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesign.differential.residuals import SEED, Residuals
from samesign.runtime.arrays import Floats, Ints

SIGNAL_ROTATIONS = 199
ROTATIONS_AT_ONCE = 8  # few enough to stay in the processor's cache
Z_LIMIT = 8.0


class OwnSignal(NamedTuple):
    """All that is stored of a study's noise. Two numbers cannot give its samples away."""

    p: float  # how often chance shows as much change as the study does
    chance_correlation: float  # the root mean square correlation, over genes, of two draws of its noise


def rotations(count: int, dimensions: int) -> NDArray[np.float32]:
    """Rows of length 1: first the one that leaves the study as it is, and then `count` random ones."""
    drawn = np.random.default_rng(SEED).standard_normal((count, dimensions))
    drawn /= np.linalg.norm(drawn, axis=1, keepdims=True)
    return np.vstack([np.eye(1, dimensions), drawn], dtype=np.float32)


def rotatable(residuals: Residuals) -> NDArray[np.float32]:
    """The statistics and then the draws, as [row, gene], in a unit that no rotation changes.

    Any rotation of the rows is the genes' correlation with the design, times the root of their df.
    """
    unit = np.sqrt(residuals.total_df / (residuals.t**2 + residuals.total_df).clip(1e-300))
    return np.vstack([residuals.t, residuals.draws], dtype=np.float32) * unit.astype(np.float32)


def top_sizes(genes: int) -> Ints:
    """A few strong genes or many weak ones: each test looks at the top 10, 40, 160, ... and at all."""
    return np.unique(np.minimum(10 * 4 ** np.arange(10), genes))


def p_of_first(statistics: np.ndarray) -> float:
    """The share of rows whose most unusual statistic is as unusual as the first row's."""
    best = ((statistics - statistics.mean(axis=0)) / statistics.std(axis=0).clip(1e-9)).max(axis=1)
    return float((best >= best[0]).mean())


def own_signal(residuals: Residuals) -> OwnSignal:
    """Test the sum of the largest squared z-scores against its rotations."""
    tested = residuals.take(np.flatnonzero(residuals.total_df > 0))
    df = tested.total_df.astype(np.float32)
    rows, turns = rotatable(tested) / np.sqrt(df), rotations(SIGNAL_ROTATIONS, len(tested.draws) + 1)
    largest = []
    for start in range(0, len(turns), ROTATIONS_AT_ONCE):
        correlation = turns[start : start + ROTATIONS_AT_ONCE] @ rows
        squares = (0.5 - df) * np.log1p(-np.minimum(correlation**2, np.float32(1 - 1e-7)))
        largest.append(largest_squares(np.copysign(np.sqrt(squares), correlation)))
    return OwnSignal(p_of_first(np.vstack(largest)), chance_correlation(tested.draws))


def largest_squares(z: np.ndarray) -> Floats:
    """For each row of z and each of `top_sizes`, the sum of its largest squares.

    A shift of every gene is no signal, and is taken out first.
    """
    tops, squares = top_sizes(z.shape[1]), z.clip(-Z_LIMIT, Z_LIMIT)
    squares -= squares.mean(axis=1, keepdims=True)
    squares *= squares
    sums = np.empty((len(z), len(tops)))
    for place, top in reversed(list(enumerate(tops))):
        squares.partition(-top, axis=1)
        squares = squares[:, -top:]
        sums[:, place] = squares.sum(axis=1)
    return sums


def chance_correlation(draws: np.ndarray) -> float:
    """From independent draws of noise, as [draw, gene]. One draw cannot tell, and gives 0."""
    centred = draws - draws.mean(axis=1, keepdims=True)
    products = (centred @ centred.T).astype(np.float64)
    between = products[np.triu_indices(len(draws), 1)]
    return (
        float(np.sqrt(np.mean(between**2)) / max(np.diag(products).mean(), 1e-300)) if between.size else 0.0
    )
