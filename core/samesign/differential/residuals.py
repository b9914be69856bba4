"""What a study's samples say about its noise: which genes move together by chance, and how far.

These are the samples' own values in another form, so they stay in memory and are never written to a file.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesign.differential.design import Design
from samesign.differential.expression import Expression
from samesign.differential.linear import Fit, residuals
from samesign.differential.prior import moderate
from samesign.runtime.arrays import Floats, Ints

MOST_DRAWS = 48  # more would describe the noise little better
SEED = 0  # not the run's seed: the noise is a fact about the data, and no one should be able to redraw it


class Residuals(NamedTuple):
    """Genes lie along the last axis. A gene that was not tested has 0 everywhere."""

    draws: NDArray[np.float32]  # [draw, gene]: independent examples of `t`, had no gene changed
    t: Floats  # moderated, whichever test gave the study's z-scores
    total_df: Floats  # of `t`
    variance: Floats  # of the gene's own residuals
    df: Floats  # of `variance`
    moderated_variance: Floats

    def take(self, places: Ints) -> "Residuals":
        """Those of these genes, where the place -1 stands for a gene that the study lacks."""
        parts: list[np.ndarray] = [part.take(places, axis=-1) for part in self]
        for part in parts:
            part[..., places < 0] = 0
        return Residuals(*parts)


def summarise_residuals(expression: Expression, design: Design, fit: Fit) -> Residuals | None:
    """Return None if the design leaves no degree of freedom for the noise."""
    moderated, total_df = moderate(fit.rss, fit.df)
    tested = (moderated > 0) & ~np.isnan(fit.effect) & ((fit.rss > 0) | (fit.effect != 0))
    room = int(fit.df.max(initial=0))
    if not room or not tested.any():
        return None
    moderated = np.where(tested, moderated, np.inf)
    variance = fit.rss / np.maximum(fit.df, 1)
    (unit,) = expression.unweighted().map(partial(_unit_residuals, design), len(design.basis))
    draws = _contrasts(design, unit, min(room, MOST_DRAWS)) @ unit
    draws *= np.sqrt(room * variance / moderated).astype(np.float32)
    t = fit.effect / (fit.unscaled * np.sqrt(moderated))
    by_gene = (np.where(tested, part, 0.0) for part in (t, total_df, variance, fit.df, moderated))
    places = np.full(len(expression.source), -1)
    places[expression.genes] = np.arange(len(expression.genes))
    return Residuals(draws, *by_gene).take(places)


def _unit_residuals(design: Design, values: Floats, _: Floats | None) -> tuple[NDArray[np.float32]]:
    """Samples x genes, with each gene's residuals scaled to a length of 1. A missing value has 0."""
    left = residuals(design, values)
    left[np.isnan(left)] = 0
    left /= np.sqrt(np.einsum("gs,gs->g", left, left)).clip(1e-150)[:, None]
    return (left.T.astype(np.float32),)


def _contrasts(design: Design, unit: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    """Random orthonormal contrasts of the samples that the design cannot explain.

    The samples are ranked by their values, so neither their order nor their names change a contrast.
    """
    rank = np.argsort(np.argsort([np.sum(row * row * row, dtype=np.float64) for row in unit], kind="stable"))
    drawn = residuals(design, np.random.default_rng(SEED).standard_normal((count, len(unit)))[:, rank])
    return np.linalg.solve(np.linalg.cholesky(drawn @ drawn.T), drawn).astype(np.float32)
