"""One study's test results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samesign.differential.residuals import Residuals
from samesign.differential.rotations import OwnSignal
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import Note
from samesign.studies.origin import Origin


@dataclass(frozen=True, slots=True, eq=False)
class StudyScores:
    """One value a gene, NaN where the gene was not tested. Positive is higher in the case group."""

    origin: Origin
    genes: pd.Index
    effect: Floats  # case minus control: log2, except under the scale `as-is`
    se: Floats
    statistic: Floats
    df: Floats
    p: Floats  # two-sided
    z: Floats  # always finite where tested
    standardised: Floats  # Hedges' g, for pooling when the effects share no scale
    standardised_se: Floats
    notes: tuple[Note, ...] = ()
    residuals: Residuals | None = None  # only if asked for, and only while the samples are at hand
    own_signal: OwnSignal | None = None

    def residuals_on(self, genes: pd.Index, most_draws: int) -> Residuals | None:
        if self.residuals is None:
            return None
        return self.residuals._replace(draws=self.residuals.draws[:most_draws]).take(
            self.genes.get_indexer(genes)
        )

    @property
    def z_for_one_sd(self) -> float:
        """The z-score that a small change gives for each standard deviation; NaN without sample sizes."""
        errors = self.standardised_se[(np.abs(self.z) < 1) & (self.standardised_se > 0)]
        if not errors.size:  # every gene of a panel may have changed
            errors = self.standardised_se[self.standardised_se > 0]
        return float(1 / np.median(errors)) if errors.size else np.nan
