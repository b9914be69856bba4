"""One study -> each gene's effect, standard error and z-score."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from samesign.differential.design import Design, make_design
from samesign.differential.expression import Expression, normalised, with_voom
from samesign.differential.linear import Fit
from samesign.differential.ordered import group_contrasts, ordered_z
from samesign.differential.prior import moderate
from samesign.differential.ranks import rank_z
from samesign.differential.reported import score_reported
from samesign.differential.residuals import summarise_residuals
from samesign.differential.scores import StudyScores
from samesign.differential.tails import two_sided_p, z_from_t
from samesign.differential.untested import record_untested
from samesign.differential.welch import welch_error
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import InputError, Note, listed
from samesign.studies.origin import origin_of
from samesign.studies.study import ReportedStudy, Study

TESTS = {
    "moderated": "moderated t",
    "student": "Student's t",
    "welch": "Welch's t",
    "wilcoxon": "Wilcoxon test",
    "ordered": "order-restricted test",
}


class Model(NamedTuple):
    """A study made ready for a test."""

    study: Study  # its labelled samples
    test: str  # the one that applies to this study
    design: Design
    expression: Expression
    fit: Fit


class _Outcome(NamedTuple):
    se: Floats
    statistic: Floats
    df: Floats
    z: Floats


def score_study(
    study: Study | ReportedStudy, test: str = "moderated", *, residuals: bool = False
) -> StudyScores:
    """Test every gene for a difference between the groups, or along them if there are more than two.

    `residuals` adds what the samples say about the study's noise.
    """
    if isinstance(study, ReportedStudy):
        return score_reported(study)
    model = fit_model(study, test)
    outcome = _OUTCOMES[model.test](model)
    untested = np.isnan(outcome.z)
    effect, se, statistic, df, z, g, g_se = (
        model.expression.for_all_genes(np.where(untested, np.nan, column))
        for column in (model.fit.effect, *outcome, *_hedges_g(model, outcome.se))
    )
    origin, notes = record_untested(origin_of(study, _in_words(model)), _reasons(model, untested))
    noise = summarise_residuals(model.expression, model.design, model.fit) if residuals else None
    measures = effect, se, statistic, df, two_sided_p(z), z, g, g_se
    return StudyScores(origin, study.genes, *measures, notes, noise)


def fit_model(study: Study, test: str) -> Model:
    if test not in TESTS:
        raise InputError(Note(f"There is no test {test!r}.", f"Choose from {listed(TESTS)}.", field="test"))
    if (study.group < 0).any():
        study = study.take(np.flatnonzero(study.group >= 0))
    if test == "ordered" and len(np.unique(study.group)) <= 2:
        test = "moderated"
    if test == "welch" and study.pair is not None:
        test = "student"  # differences within pairs have one variance, whatever the groups' own are
    design = make_design(study)
    expression = normalised(study) if test == "wilcoxon" else with_voom(normalised(study), design)
    return Model(study, test, design, expression, expression.fit(design))


def hedges_factor(df: Floats) -> Floats:
    """What makes a standardised difference unbiased (Hedges 1981); NaN for one degree of freedom or less."""
    half = np.where(df > 1, df, np.nan) / 2
    return np.exp(special.gammaln(half) - special.gammaln(half - 0.5)) / np.sqrt(half)


def _positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)


def _t_test(fit: Fit, se: Floats, df: Floats) -> _Outcome:
    se = np.where((fit.rss == 0) & (fit.effect == 0), np.nan, _positive(se))
    t = fit.effect / se
    return _Outcome(se, t, df, z_from_t(t, _positive(df)))


def _moderated(model: Model) -> _Outcome:
    variance, df = moderate(model.fit.rss, model.fit.df)
    return _t_test(model.fit, model.fit.unscaled * np.sqrt(variance), df)


def _student(model: Model) -> _Outcome:
    fit = model.fit
    return _t_test(fit, fit.unscaled * np.sqrt(fit.rss / _positive(fit.df)), fit.df)


def _welch(model: Model) -> _Outcome:
    error = partial(welch_error, model.design, model.study.group)
    se, df = model.expression.map(error, len(model.design.basis))
    return _t_test(model.fit, np.where(model.fit.rss > 0, se, 0), df)


def _wilcoxon(model: Model) -> _Outcome:
    (z,) = model.expression.map(partial(rank_z, model.design), len(model.design.basis))
    return _Outcome(_student(model).se, z, np.full(len(z), np.inf), z)


def _ordered(model: Model) -> _Outcome:
    _, group, counts = np.unique(model.study.group, return_inverse=True, return_counts=True)
    sizes = counts.astype(np.float64)
    design = make_design(model.study, group_contrasts(sizes)[:, group])
    trend = _moderated(model)
    if design.tested < len(sizes) - 1:  # the covariates hide a step between groups, but not the trend
        return trend
    fit = model.expression.fit(design)
    variance, df = moderate(fit.rss, fit.df)
    contrasts = fit.parts[-design.tested :] / np.sqrt(_positive(variance))
    statistic, z = ordered_z(contrasts, _positive(df), sizes)
    by_trend = np.isnan(z) | np.isnan(trend.z)  # a gene with no value in some group
    return _Outcome(*np.where(by_trend, trend, (trend.se, statistic, df, z)))


_OUTCOMES = {
    "moderated": _moderated,
    "student": _student,
    "welch": _welch,
    "wilcoxon": _wilcoxon,
    "ordered": _ordered,
}


def _hedges_g(model: Model, se: Floats) -> tuple[Floats, Floats]:
    """In units of the spread within groups, before pairs and covariates, so all designs share a scale."""
    study, plain = model.study, model.fit
    if study.pair is not None or study.covariates is not None or model.expression.voom:
        plain = model.expression.unweighted().fit(make_design(replace(study, pair=None, covariates=None)))
    sd = np.sqrt(_positive(plain.rss) / plain.df)
    factors = hedges_factor(np.arange(len(study.group) + 1.0))
    g = factors[plain.df.astype(np.int64)] * model.fit.effect / sd
    people = plain.df + 2 if study.pair is None else (plain.df + 2) / len(study.groups)
    return g, np.sqrt((se / sd) ** 2 + g * g / (2 * people))


def _reasons(model: Model, untested: np.ndarray) -> dict[str, int]:
    fit = model.fit
    flat = untested & (fit.rss == 0) & (fit.df > 0) & ~np.isnan(fit.effect)
    constant = flat & (fit.effect == 0)
    other = "too few values" if model.design.tested else "the groups cannot be told from the covariates"
    return {
        "too few reads": len(model.study.genes) - len(untested),
        "no variation": constant.sum(),
        "no variation within groups": (flat & ~constant).sum(),
        other: (untested & ~flat).sum(),
    }


def _in_words(model: Model) -> str:
    study = model.study
    parts = (
        "paired" * (study.pair is not None),
        TESTS[model.test],
        "for trend" * (len(study.groups) > 2 and model.test != "ordered"),
        ("on voom weights" if model.expression.voom else "on log2 CPM") * (study.scale == "counts"),
        "with covariates" * (study.covariates is not None),
    )
    return " ".join(filter(None, parts))
