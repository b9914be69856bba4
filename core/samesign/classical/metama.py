"""metaMA's two ways to combine moderated t statistics (Marot et al. 2009)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from samesign.classical.effects import pooled_effects
from samesign.classical.p_values import stouffer
from samesign.concordance.evidence import Evidence
from samesign.differential.design import trend
from samesign.differential.score import hedges_factor, score_study
from samesign.differential.scores import StudyScores
from samesign.runtime.notes import InputError, Note, listed
from samesign.studies.study import Study

VARIANTS = ("effect-size", "p-value")


def metama(
    studies: Sequence[Study], variant: str, *, fdr: float = 0.05, min_measured: int = 1
) -> pd.DataFrame:
    """One row a gene, best first.

    "effect-size" pools moderated standardised differences by DerSimonian and Laird's random effects;
    "p-value" is Stouffer's method with each study weighted by the root of its number of samples.
    """
    if variant not in VARIANTS:
        raise InputError(Note(f"metaMA has no variant {variant!r}.", f"Choose from {listed(VARIANTS)}."))
    evidence = Evidence(tuple(_moderated_effects(study, score_study(study)) for study in studies))
    if variant == "p-value":
        z = evidence.z[evidence.z.count(axis=1) >= min_measured]
        return stouffer(z, fdr, np.sqrt([np.count_nonzero(study.group >= 0) for study in studies]))
    effect, se = evidence.wide("standardised"), evidence.wide("standardised_se")
    kept = se.count(axis=1) >= min_measured
    return pooled_effects(effect[kept], se[kept], "dl", fdr)


def _moderated_effects(study: Study, scores: StudyScores) -> StudyScores:
    """The scores with metaMA's unbiased effect size and its standard error in place of Hedges' g."""
    seen, x = ~np.isnan(study.values) & (study.group >= 0), trend(study)
    count, total, square = np.vander(x, 3, increasing=True).T @ seen.T
    size = np.where(np.isnan(scores.z), np.nan, square - total**2 / np.maximum(count, 1))  # n1 n2 / (n1 + n2)
    df = np.where(scores.df > 2, scores.df, np.nan)
    factor = hedges_factor(df)
    effect = factor * scores.statistic / np.sqrt(size)
    spread = factor**2 * df / (df - 2)
    return replace(
        scores, standardised=effect, standardised_se=np.sqrt(spread / size + effect**2 * (spread - 1))
    )
