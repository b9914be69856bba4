"""z-scores from a published table of results."""

from typing import NamedTuple

import numpy as np

from samesign.differential.scores import StudyScores
from samesign.differential.tails import two_sided_p, z_from_log_p, z_from_t
from samesign.differential.untested import record_untested
from samesign.runtime.arrays import Bools, Floats
from samesign.runtime.notes import Note, counted
from samesign.studies.origin import origin_of
from samesign.studies.study import ReportedStudy

CANDIDATE_DF = (np.inf, *np.geomspace(1, 10_000, 97))


class Reading(NamedTuple):
    """What a table's statistic is: t or its square F, which are z and chi² if `df` is infinite."""

    squared: bool
    df: float

    def t(self, statistic: Floats) -> Floats:
        return np.sqrt(np.abs(statistic)) if self.squared else np.abs(statistic)

    def z(self, statistic: Floats) -> Floats:
        return z_from_t(self.t(statistic), self.df)


def score_reported(study: ReportedStudy) -> StudyScores:
    """z from the p-values, or the statistic itself if there are none. A gene with no p-value is missing."""
    se = np.where(np.isfinite(study.se) & (study.se > 0), study.se, np.nan)
    statistic = study.effect / se if np.isnan(study.statistic).all() else study.statistic
    unsigned = bool((study.effect[statistic > 0] < 0).any() and not (statistic < 0).any())
    sign = np.sign(study.effect)
    if not unsigned:
        sign = np.where((np.abs(sign) > 0) | np.isnan(statistic), sign, np.sign(statistic))

    from_p = not np.isnan(study.p).all()
    reading: Reading | None
    if from_p:
        size = z_from_log_p(np.log(np.where(study.p > 0, study.p, np.nan)))
        reading = _reading(statistic, size)
        beyond = study.p == 0
    else:
        reading = Reading(unsigned, np.inf)
        beyond = np.isinf(statistic)
        size = reading.z(np.where(beyond, np.nan, statistic))
    statistic_or_nan = np.where(np.isinf(statistic), np.nan, statistic)
    size[beyond] = _beyond(size, beyond, statistic, study.effect)
    if reading:
        size[beyond] = np.fmax(size[beyond], reading.z(statistic_or_nan[beyond]))
    z = sign * size

    t = size if reading is None else np.where(statistic_or_nan**2 > 0, reading.t(statistic_or_nan), size)
    recovered = np.abs(study.effect) / np.where((t > 0) & (study.effect != 0), t, np.nan)
    source = "p-value" if from_p else "statistic"
    origin, notes = record_untested(
        origin_of(study, f"as published, from the {source}"),
        {f"no {source}": np.isnan(size).sum(), "no direction": (np.isnan(sign) & ~np.isnan(size)).sum()},
    )
    columns = (
        study.effect,
        np.where(np.isnan(se), recovered, se),
        np.where(np.isnan(statistic_or_nan), z, sign * np.abs(statistic_or_nan)),
        np.full(len(z), np.nan),
        study.p if from_p else two_sided_p(z),
        z,
        *np.full((2, len(z)), np.nan),  # a table does not give the spread between samples
    )
    effect, se, statistic, df, p, z, g, g_se = (np.where(np.isnan(z), np.nan, column) for column in columns)
    notes += _remarks(study.name, int(beyond.sum()))
    return StudyScores(origin, study.genes, effect, se, statistic, df, p, z, g, g_se, notes)


def _reading(statistic: Floats, size: Floats) -> Reading | None:
    """The distribution that turns the statistic into the table's own strongest p-values, if one does."""
    known = np.flatnonzero(np.isfinite(statistic) & (size > 0))
    if not len(known):
        return None
    strongest = known[np.argsort(size[known])[-200:]]
    readings = [Reading(squared, df) for squared in (False, True) for df in CANDIDATE_DF]
    misses = [np.median(np.abs(one.z(statistic[strongest]) / size[strongest] - 1)) for one in readings]
    return readings[np.argmin(misses)] if min(misses) < 0.1 else None


def _beyond(size: Floats, beyond: Bools, statistic: Floats, effect: Floats) -> Floats:
    """Sizes of z for p-values of 0: within 1 above all others, by the statistic and then the effect."""
    keys = np.fmax(np.abs(np.column_stack([statistic[beyond], effect[beyond]])), 0)
    distinct, rank = np.unique(keys, axis=0, return_inverse=True)
    return np.fmax.reduce(size, initial=3.0) + (rank.ravel() + 1) / max(len(distinct), 1)


def _remarks(study: str, zeros: int) -> tuple[Note, ...]:
    cause = f"{counted(zeros, 'gene')} with a p-value of 0 ranked above all others, with a finite z-score."
    return (Note(cause, level="info", study=study),) if zeros else ()
