"""Concordance among the studies that may count, and what leaving each one out would change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from samesign.concordance.coexpression.axes import draws_wanted
from samesign.concordance.fit import LEAST_CHANGE, Fit
from samesign.concordance.models import fit_model
from samesign.differential.residuals import Residuals
from samesign.differential.scores import StudyScores
from samesign.runtime.arrays import Bools, Floats
from samesign.runtime.parallel import map_items
from samesign.studies.origin import SharedControl

MOST_FULL_REFITS = 6


@dataclass(frozen=True, eq=False)
class Fitting:
    """How to fit a set of z-scores."""

    model: str
    seed: int = 0
    shared_controls: Sequence[SharedControl] = ()
    estimate_null_width: bool = False
    residuals: Sequence[Residuals | None] = ()  # each study's, on the genes to be fitted
    floors: Floats | None = None  # each study's z-score for the least change that counts

    def informed_by(self, studies: Sequence[StudyScores], genes: pd.Index) -> "Fitting":
        """Add what is known of the samples behind these studies' z-scores, if the model can use it."""
        if self.model != "tiered":
            return self
        most = draws_wanted(sum(study.residuals is not None for study in studies))
        return replace(
            self,
            residuals=tuple(study.residuals_on(genes, most) for study in studies),
            floors=LEAST_CHANGE * np.array([study.z_for_one_sd for study in studies]),
        )

    def among(self, z: Floats, counted: Bools, warm: Fit | None = None, *, rough: bool = False) -> Fit:
        """Fit only the `counted` studies. No gene can then move in more studies than those."""
        scores = np.zeros((2, z.shape[1], len(z)))
        measured = (~np.isnan(z[:, counted])).sum(axis=1)
        rows = measured >= 2
        if not rows.any():
            return Fit(self.model, scores, np.nan, 0, 0, True, {})
        fit = fit_model(
            np.ascontiguousarray(z if counted.all() and rows.all() else z[rows][:, counted]),
            self.model,
            residuals=[
                each and each.take(np.flatnonzero(rows)) for each in compress(self.residuals, counted)
            ],
            floors=None if self.floors is None else self.floors[counted],
            seed=self.seed,
            shared_controls=_among(self.shared_controls, counted),
            warm=warm,
            rough=rough,
            estimate_null_width=self.estimate_null_width,
        )
        if counted.all() and rows.all():
            return fit
        scores[:, : counted.sum(), rows] = fit.scores
        # A study that measured the gene, but does not count, cannot be passed over as if it lacked it.
        scores[:, (np.arange(z.shape[1])[:, None] >= measured) & (measured < (~np.isnan(z)).sum(axis=1))] = 0
        without_each = None
        if fit.without_each is not None and counted.all():
            without_each = np.zeros((z.shape[1], 2, len(z)))
            without_each[:, :, rows] = fit.without_each
        return replace(fit, scores=scores, without_each=without_each)


def scores_without_each(fitting: Fitting, z: Floats, counted: Bools, fit: Fit) -> Floats:
    """[study, UP or DOWN, gene]: the scores for moving in all the other studies.

    They come from the fit itself if the model gives them, and otherwise from a refit without each study.
    """
    if fit.without_each is not None:
        return fit.without_each
    studies = z.shape[1]
    scores = np.zeros((studies, 2, len(z)))
    if studies > 2 and counted.all():
        scores[:] = map_items(
            _refit_without, (fitting, z), range(studies), stage="Leaving out each study", portable=True
        )
    elif (~counted).sum() == 1:
        scores[~counted] = fit.scores[:, -2]
    return scores


def _refit_without(shared: tuple[Fitting, Floats], study: int) -> Floats:
    fitting, z = shared
    return fitting.among(z, np.arange(z.shape[1]) != study, rough=z.shape[1] > MOST_FULL_REFITS).scores[:, -2]


def _among(blocks: Sequence[SharedControl], counted: Bools) -> list[SharedControl]:
    place = np.cumsum(counted) - 1
    kept = [
        [(int(place[k]), loading) for k, loading in zip(*block, strict=True) if counted[k]]
        for block in blocks
    ]
    return [SharedControl(*zip(*pairs, strict=True)) for pairs in kept if len(pairs) > 1]
